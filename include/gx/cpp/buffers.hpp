#pragma once

#include "gx/cpp/types.hpp"

#include <ranges>

// The C ABI's typed buffers, on which the classes of memory stand.

namespace gx {

/// A vector, an array, a span or the like.
template <class Range>
concept HostRange = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range>;

/// Makes each number value * scale + offset as it is copied.
struct Scaling {
    double scale = 1;
    double offset = 0;
};

namespace detail {

/// Any type may be copied, also one that no launch could check.
template <class T>
gx_type element_type() {
    if constexpr (is_plain<std::remove_cv_t<T>>()) {
        return type_of<T>();
    } else {
        static const auto type =
            ask<gx_type>(gx_type_define, type_name<T>("struct").c_str(), sizeof(T), nullptr, 0U);
        return type;
    }
}

/// Elements that lie nowhere yet.
template <class T>
gx_buffer buffer_of(std::uint64_t length) {
    gx_buffer buffer{};
    buffer.struct_size = sizeof buffer;
    buffer.type = element_type<T>();
    buffer.length = length;
    return buffer;
}

template <HostRange Range>
gx_buffer host_buffer(Range& elements) {
    using T = std::ranges::range_value_t<Range>;
    gx_buffer buffer = buffer_of<T>(std::ranges::size(elements));
    buffer.host = buffer.length != 0 ? const_cast<T*>(std::ranges::data(elements)) : nullptr;
    return buffer;
}

template <class T>
std::uint64_t bytes_of(std::uint64_t length) {
    const gx_buffer buffer = buffer_of<T>(length);
    return ask<std::uint64_t>(gx_buffer_get_bytes, &buffer);
}

/// With a null stream, these are plain calls.
inline void copy(const gx_buffer& to, const gx_buffer& from, gx_stream stream = nullptr) {
    check(gx_buffer_copy(&to, &from, stream));
}

inline void convert(const gx_buffer& to, const gx_buffer& from, Scaling scaling,
                    gx_stream stream = nullptr) {
    check(gx_buffer_convert(&to, &from, scaling.scale, scaling.offset, stream));
}

inline void fill(const gx_buffer& to, const void* value, gx_stream stream = nullptr) {
    check(gx_buffer_fill(&to, value, stream));
}

} // namespace detail

} // namespace gx
