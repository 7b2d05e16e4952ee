#pragma once

#include "gx/cpp/handle.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <source_location>
#include <string_view>
#include <tuple>
#include <vector>

/// Describes a struct to gx, in the struct's own namespace: GX_STRUCT(World, count, x, y).
/// Fields may be numbers, arrays, vectors, spans, buffers and other such structs, and are matched
/// with the kernel's by name. With no fields, only the struct's size is checked.
#define GX_STRUCT(Type, ...)                                                                       \
    [[maybe_unused]] inline auto gx_describe(const Type*) {                                        \
        return ::gx::detail::describe_struct(                                                      \
            #Type __VA_OPT__(GX_DETAIL_RESCAN(GX_DETAIL_FIELDS(Type, __VA_ARGS__))));              \
    }                                                                                              \
    static_assert(true)

// Each rescan expands one more field, up to 85.
#define GX_DETAIL_FIELDS(Type, field, ...)                                                         \
    , ::gx::detail::Field{#field, &Type::field} __VA_OPT__(                                        \
          GX_DETAIL_MORE_FIELDS GX_DETAIL_PARENTHESES(Type, __VA_ARGS__))
#define GX_DETAIL_MORE_FIELDS() GX_DETAIL_FIELDS
#define GX_DETAIL_PARENTHESES ()
#define GX_DETAIL_RESCAN(...) GX_DETAIL_21(GX_DETAIL_21(GX_DETAIL_21(GX_DETAIL_21(__VA_ARGS__))))
#define GX_DETAIL_21(...) GX_DETAIL_5(GX_DETAIL_5(GX_DETAIL_5(GX_DETAIL_5(__VA_ARGS__))))
#define GX_DETAIL_5(...) GX_DETAIL_1(GX_DETAIL_1(GX_DETAIL_1(GX_DETAIL_1(__VA_ARGS__))))
#define GX_DETAIL_1(...) __VA_ARGS__

namespace gx {

/// The bits of a kernel's __half, and of its __nv_bfloat16.
struct Half {
    std::uint16_t bits;
};

struct BFloat16 {
    std::uint16_t bits;
};

namespace detail {

template <class Struct, class T>
struct Field {
    using Type = T;

    constexpr Field(const char* field_name, T Struct::* field) : name(field_name), member(field) {}

    const char* name;
    T Struct::* member;
};

template <class... Fields>
struct Description {
    const char* name;
    std::tuple<Fields...> fields;
};

template <class... Fields>
auto describe_struct(const char* name, Fields... fields) {
    return Description<Fields...>{name, {fields...}};
}

template <class T>
concept Described = requires(const T* object) { gx_describe(object); };

template <class T>
auto description_of() {
    return gx_describe(static_cast<const T*>(nullptr));
}

template <class T>
concept Number = (std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_enum_v<T> ||
                 std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;

/// An inline array of any rank, as its innermost type and their number.
template <class T>
struct Flat {
    using Element = T;
    static constexpr std::size_t length = 0;
};

template <class T, std::size_t Length>
struct Flat<T[Length]> {
    using Element = typename Flat<std::remove_cv_t<T>>::Element;
    static constexpr std::size_t length = sizeof(T[Length]) / sizeof(Element);
};

template <class T, std::size_t Length>
struct Flat<std::array<T, Length>> : Flat<T[Length]> {};

template <class T>
constexpr std::size_t count_components() {
    if constexpr (requires(T vector) { vector.x, vector.y, vector.z, vector.w; }) {
        return 4;
    } else if constexpr (requires(T vector) { vector.x, vector.y, vector.z; }) {
        return 3;
    } else {
        return requires(T vector) { vector.x, vector.y; } ? 2 : 0;
    }
}

/// float2, uchar4 and the like, which need no description.
template <class T>
concept Vector = count_components<T>() != 0 && Number<decltype(T::x)> &&
                 std::is_same_v<decltype(T::x), decltype(T::y)> &&
                 sizeof(T) == count_components<T>() * sizeof(T::x);

/// std::complex and the like.
template <class T>
concept Complex = requires(const T number) { number.real(), number.imag(); } &&
                  Number<typename T::value_type> && sizeof(T) == 2 * sizeof(typename T::value_type);

/// The type as its user spells it, for messages.
template <class T>
std::string type_name(const char* otherwise) {
    // GCC and Clang end this with "[with T = name; ...]" or "[T = name]", and MSVC has "<name>(".
    const std::string_view function = std::source_location::current().function_name();
    constexpr std::array<std::array<std::string_view, 2>, 3> frames = {
        {{"[with T = ", ";"}, {"[T = ", "]"}, {"type_name<", ">("}}};
    for (const auto& [opening, closing] : frames) {
        if (const std::size_t start = function.find(opening); start != function.npos) {
            const std::string_view rest = function.substr(start + opening.size());
            return std::string(
                rest.substr(0, closing == ";" ? rest.find(closing) : rest.rfind(closing)));
        }
    }
    return otherwise;
}

template <class T>
constexpr bool is_plain();

template <class... Fields>
constexpr bool are_plain(const Description<Fields...>*) {
    return (is_plain<std::remove_cv_t<typename Fields::Type>>() && ...);
}

/// Whether its bytes are all there is to it. A pointer counts as a device address.
template <class T>
constexpr bool is_plain() {
    if constexpr (Flat<T>::length != 0) {
        return is_plain<typename Flat<T>::Element>();
    } else if constexpr (Described<T> && std::is_trivially_copyable_v<T>) {
        return are_plain(static_cast<decltype(description_of<T>())*>(nullptr));
    } else {
        return Number<T> || Vector<T> || Complex<T> || std::is_pointer_v<T>;
    }
}

template <Number T>
constexpr gx_type number_type() {
    if constexpr (std::is_enum_v<T>) {
        return number_type<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, char>) {
        return std::is_same_v<T, bool> ? GX_TYPE_BOOL : GX_TYPE_CHAR;
    } else if constexpr (std::is_integral_v<T>) {
        return GX_TYPE_INT8 + 2 * std::countr_zero(sizeof(T)) + (std::is_unsigned_v<T> ? 1 : 0);
    } else if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == sizeof(float) ? GX_TYPE_FLOAT32 : GX_TYPE_FLOAT64;
    } else {
        return std::is_same_v<T, Half> ? GX_TYPE_FLOAT16 : GX_TYPE_BFLOAT16;
    }
}

template <class T>
gx_type define_type();

} // namespace detail

/// The gx_type of a number, a pointer, an inline array or a plain struct.
template <class Qualified>
gx_type type_of() {
    using T = std::remove_cv_t<Qualified>;
    static_assert(
        detail::is_plain<T>(),
        "gx does not know this type's layout: describe it with GX_STRUCT(Type, fields...)");
    if constexpr (detail::Number<T>) {
        return detail::number_type<T>();
    } else if constexpr (std::is_pointer_v<T>) {
        return GX_TYPE_POINTER;
    } else {
        static const gx_type type = detail::define_type<T>();
        return type;
    }
}

namespace detail {

template <class T>
gx_field field_at(const char* name, std::uint64_t offset) {
    using Array = Flat<std::remove_cv_t<T>>;
    return {name, offset, type_of<typename Array::Element>(), Array::length};
}

template <class Struct, class Base, class T>
gx_field field_of(Field<Base, T> field) {
    alignas(Struct) static const std::byte storage[sizeof(Struct)] = {};
    const void* const member = &(reinterpret_cast<const Struct*>(storage)->*field.member);
    return field_at<T>(field.name, static_cast<const std::byte*>(member) - storage);
}

template <class T>
gx_type define_type() {
    std::string name = type_name<T>(Flat<T>::length != 0 ? "array" : "vector");
    std::vector<gx_field> fields;
    if constexpr (Described<T>) {
        const auto description = description_of<T>();
        name = description.name;
        std::apply([&](auto... each) { fields = {field_of<T>(each)...}; }, description.fields);
    } else if constexpr (Vector<T>) {
        fields = {field_of<T>(Field{"x", &T::x}), field_of<T>(Field{"y", &T::y})};
        if constexpr (count_components<T>() >= 3) {
            fields.push_back(field_of<T>(Field{"z", &T::z}));
        }
        if constexpr (count_components<T>() == 4) {
            fields.push_back(field_of<T>(Field{"w", &T::w}));
        }
    } else if constexpr (Complex<T>) {
        using Part = typename T::value_type;
        fields = {field_at<Part>("real", 0), field_at<Part>("imag", sizeof(Part))};
    } else {
        fields = {field_at<T>(nullptr, 0)};
    }
    return ask<gx_type>(gx_type_define, name.c_str(), sizeof(T), fields.data(),
                        static_cast<std::uint32_t>(fields.size()));
}

} // namespace detail
} // namespace gx
