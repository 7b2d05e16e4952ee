#pragma once

#include "handles.hpp"
#include "parameters.hpp"

#include "core/buffers/buffer.hpp"

namespace gx::capi {

inline core::View read_view(const gx_buffer* given, const char* name = "buffer") {
    return core::View(read_options(required(given, name), name));
}

inline core::Buffer read_buffer(const gx_buffer* given, const char* name = "buffer") {
    const core::View view = read_view(given, name);
    const gx_buffer& raw = view.raw();
    const bool is_on_device = raw.address != 0 || raw.array != nullptr;
    return {view, is_on_device ? object(raw.context) : object_or_null(raw.context),
            object_or_null(raw.array)};
}

inline std::optional<core::Buffer> read_optional_buffer(const gx_buffer* given, const char* name) {
    return given != nullptr ? std::optional(read_buffer(given, name)) : std::nullopt;
}

template <class T>
const T* or_null(const std::optional<T>& value) {
    return value ? &*value : nullptr;
}

} // namespace gx::capi
