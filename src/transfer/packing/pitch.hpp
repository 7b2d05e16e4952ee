#pragma once

#include "gx/gx.h"

#include <span>

namespace gx::transfer {

/// The row pitch of a buffer whose rows have gaps between them, or else 0.
inline std::uint64_t pitch_of(const gx_value& value) noexcept {
    const bool is_padded = value.kind == GX_VALUE_DEVICE && (value.flags & GX_VALUE_PADDED) != 0;
    return is_padded ? reinterpret_cast<std::uintptr_t>(value.data) : 0;
}

/// Whether an integer among `values` is the buffer's pitch: in bytes, in its own elements, or in
/// the kernel's, which have `element_size` bytes. Only the start of a long array is searched.
bool holds_pitch(std::span<const gx_value> values, const gx_value& buffer,
                 std::uint64_t element_size);

} // namespace gx::transfer
