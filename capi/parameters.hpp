#pragma once

#include "barrier.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

// Reading what C callers pass, and writing what they get back.

namespace gx::capi {

template <class T>
T* required(T* pointer, const char* name) {
    if (pointer == nullptr) [[unlikely]] {
        misuse('`', name, "` is null.");
    }
    return pointer;
}

inline void require_flags(std::uint32_t flags, std::uint32_t known) {
    if ((flags & ~known) != 0) [[unlikely]] {
        misuse("`flags` is ", flags, ", which has bits that this function does not know.");
    }
}

/// Clears an output first, so that it holds no garbage after an error.
template <class T>
T& output(T* pointer, const char* name = "out") {
    return *required(pointer, name) = T{};
}

/// Guards a function whose one output is what `compute` returns.
template <class T, class Compute>
gx_status answer(T* out, Compute compute,
                 std::source_location function = std::source_location::current()) noexcept {
    const auto body = [&] {
        T& result = output(out);
        result = compute();
    };
    return guarded(body, function);
}

template <class T>
std::span<T> items(T* first, std::uint64_t count, const char* name) {
    if (count >= beyond_any_memory / sizeof(T)) [[unlikely]] {
        misuse('`', name, "` is given the size ", count, ", which no memory has.");
    }
    return {count != 0 ? required(first, name) : first, count};
}

/// The size that a caller's struct states, which must end between two fields.
template <class T>
std::size_t stated_size(const T& given, const char* name, std::size_t least) {
    constexpr std::size_t most = 4096;
    const std::size_t size = given.struct_size;
    const bool ends_at_field =
        size >= sizeof(T) || size == sizeof(std::uint32_t) || size % alignof(T) == 0;
    if (size < least || size > most || !ends_at_field) [[unlikely]] {
        misuse("the struct_size of `", name, "` is ", size, ". Set it to the struct's size.");
    }
    return size;
}

/// Reads an option struct of any release. Null gives all defaults.
template <class T>
T read_options(const T* given, const char* name, std::size_t least = sizeof(std::uint32_t)) {
    T options{};
    if (given == nullptr) {
        return options;
    }
    const std::span bytes(reinterpret_cast<const std::byte*>(given),
                          stated_size(*given, name, least));
    bool has_unknown_fields = false;
    if (bytes.size() >= sizeof(T)) {
        options = *given;
        has_unknown_fields = std::ranges::any_of(
            bytes.subspan(sizeof(T)), [](std::byte byte) { return byte != std::byte{}; });
    } else {
        std::memcpy(&options, given, bytes.size());
    }
    if constexpr (requires { options.reserved; }) {
        has_unknown_fields = has_unknown_fields || options.reserved != 0;
    }
    if (has_unknown_fields) [[unlikely]] {
        misuse('`', name,
               "` sets fields that this release of gx does not know. Zero the struct "
               "before filling it in, or update gx.");
    }
    return options;
}

/// Guards a function that fills in a struct of any release with what `describe` returns.
template <class T, class Describe>
gx_status answer_struct(T* out, Describe describe,
                        std::source_location function = std::source_location::current()) noexcept {
    const auto body = [&] {
        const std::size_t size = stated_size(*required(out, "out"), "out", sizeof(std::uint32_t));
        T known = describe();
        known.struct_size = out->struct_size;
        std::memset(out, 0, size);
        std::memcpy(out, &known, std::min(size, sizeof(T)));
    };
    return guarded(body, function);
}

} // namespace gx::capi
