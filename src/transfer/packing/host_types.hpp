#pragma once

#include "gx/gx.h"
#include "reflect/type.hpp"

#include <deque>
#include <span>
#include <string_view>

namespace gx::transfer {

/// A type of the caller's, in the same terms as a kernel's, so that the two can be compared.
struct HostType {
    reflect::Type layout;
    std::vector<gx_field> fields;     ///< As they were described, in the order of the layout's.
    std::deque<reflect::Type> arrays; ///< The types of the fields that are inline arrays.
    unsigned depth = 0;
};

/// Takes no lock. GX_TYPE_UNKNOWN is one opaque byte. Throws for a type that was never defined.
const HostType& host_type(gx_type type);

gx_type define_host_type(std::string_view name, std::uint64_t size,
                         std::span<const gx_field> fields);

} // namespace gx::transfer
