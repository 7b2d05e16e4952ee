#pragma once

#include "transfer/packing/numbers.hpp"

#include <cstdint>

namespace gx::transfer {

/// What a converting copy does to each number. ptx/convert.ptx does the same on the device.
struct Conversion {
    Number to = Number::none;
    Number from = Number::none;
    double scale = 1;
    double offset = -0.0; ///< Adding a positive zero would lose the sign of a negative one.

    bool changes_nothing() const { return to == from && scale == 1 && offset == 0; }
};

bool is_convertible(Number number);

/// Neither address needs to be aligned.
void convert_on_host(const Conversion& conversion, void* to, const void* from, std::uint64_t count);

} // namespace gx::transfer
