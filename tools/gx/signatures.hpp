#pragma once

#include "gx/gx.h"

#include <span>

namespace gx::command {

using Kernels = std::span<const gx_signature* const>;
using Variables = std::span<const gx_variable* const>;
using Members = std::span<const gx_member>;

inline Members parameters_of(const gx_signature& kernel) {
    return {kernel.parameters, kernel.parameter_count};
}

inline Members fields_of(const gx_layout& layout) {
    return {layout.fields, layout.field_count};
}

inline std::span<const gx_part> parts_of(const gx_layout& layout) {
    return {layout.parts, layout.part_count};
}

inline std::span<const gx_enumerator> enumerators_of(const gx_layout& layout) {
    return {layout.enumerators, layout.enumerator_count};
}

} // namespace gx::command
