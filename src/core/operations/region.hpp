#pragma once

#include "core/images/array.hpp"

namespace gx::core {

/// One side of a 2D or 3D copy, with its array's handle resolved.
struct Place {
    gx_place request;
    std::shared_ptr<Array> array;
};

struct Extent {
    std::uint64_t row_bytes;
    std::uint64_t rows;
    std::uint64_t slices;
};

/// Returns once host memory may be reused or read.
void copy_region(Context& context, const Place& to, const Place& from, Extent extent);

void queue_region(const WorkTarget& target, const Place& to, const Place& from, Extent extent);

} // namespace gx::core
