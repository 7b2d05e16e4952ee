// What the classes from `gx embed` and CMake's gx_add_module take.
#pragma once

#include "gx/cpp/regions.hpp"

namespace gx {

/// A pointer inside a kernel's struct, as a buffer's device_pointer() gives it.
using DeviceAddress = const void*;

/// The generated struct, or the program's own for it. The launch compares their fields.
template <class Given, class Generated>
concept StructLike = std::is_class_v<Given> && std::is_trivially_copyable_v<Given> &&
                     sizeof(Given) == sizeof(Generated);

namespace detail {

template <class Given, class Wanted>
constexpr bool suits_as_element() {
    if constexpr (std::is_void_v<Wanted>) {
        return true;
    } else if constexpr (std::is_pointer_v<Wanted>) {
        return std::is_pointer_v<Given> || std::is_same_v<Given, gx_device_ptr>;
    } else if constexpr (Number<Given> && Number<Wanted>) {
        // `long` and `long long` are one type on the device, and an enum is its integer.
        return number_type<Given>() == number_type<Wanted>();
    } else {
        return std::is_class_v<Wanted> && StructLike<Given, Wanted>;
    }
}

template <class Element, class Given>
    requires(suits_as_element<Given, Element>())
void take_pointer(const DeviceSpan<Given>&);

template <class Element, class Given>
    requires(suits_as_element<Given, Element>())
void take_pointer(const PitchedSpan<Given>&);

template <class Element, class Given>
    requires(suits_as_element<Given, Element>())
void take_pointer(const HostBuffer<Given>&);

template <class Element>
void take_pointer(std::nullptr_t);

} // namespace detail

/// What a kernel's `Element*` takes: a buffer or a view of such elements, or nullptr.
template <class Given, class Element>
concept PointerTo = requires(const Given& given) { detail::take_pointer<Element>(given); };

} // namespace gx
