#pragma once

#include "gx/cpp/textures.hpp"

#include <map>
#include <utility>

namespace gx {

class Mirror;

namespace detail {

template <class T>
std::type_identity<T> device_element(const DeviceSpan<T>*);
template <class T>
std::type_identity<T> device_element(const HostBuffer<T>*);

template <class T>
concept OnDevice = requires(const T* object) { device_element(object); };

template <class T>
concept Pitched = requires(const T& object) { object.pitch(), object.bytes(), object.place(); };

template <class T>
concept Text = requires { typename T::traits_type; } && std::ranges::range<T>;

template <class T>
concept PlainRange = HostRange<T> && std::is_trivially_copyable_v<std::ranges::range_value_t<T>> &&
                     !OnDevice<std::ranges::range_value_t<T>>;

/// unique_ptr, shared_ptr and optional.
template <class T>
concept Nullable = requires(T& holder) { *holder, static_cast<bool>(holder), holder.reset(); };

/// A caller's own number, which may therefore stand for a pointer to one.
template <class T>
struct Variable {
    T& number;
};

/// Marks an argument that is a number which can change. `Argument` is as a template deduces it.
template <class Argument>
decltype(auto) as_output(std::remove_reference_t<Argument>& argument) {
    using T = std::remove_reference_t<Argument>;
    if constexpr (std::is_lvalue_reference_v<Argument> && !std::is_const_v<T> && Number<T>) {
        return Variable<T>{argument};
    } else {
        return argument;
    }
}

/// The same, for a copy back that comes after the caller's temporaries have gone.
template <class Argument>
decltype(auto) as_lasting_output(std::remove_reference_t<Argument>& argument) {
    if constexpr (std::is_lvalue_reference_v<Argument>) {
        return as_output<Argument>(argument);
    } else {
        static_assert(!Nullable<Argument>, "What this points to may be gone before the run ends");
        return std::as_const(argument);
    }
}

/// Turns C++ objects into the gx_value trees that the core checks and packs. The values point into
/// the objects and into this. Numbers, plain structs and buffers need no heap.
class Describer {
public:
    template <class T>
    gx_value operator()(Variable<T>& variable) {
        gx_value value = (*this)(variable.number);
        value.flags |= GX_VALUE_VARIABLE;
        return value;
    }

    /// For a module's variable, which also takes a type that gx cannot look into, by its size.
    template <class Object>
    gx_value for_variable(Object& object) {
        using T = std::remove_cv_t<Object>;
        if constexpr (PlainRange<Object>) {
            gx_value value =
                of_kind(GX_VALUE_ARRAY, std::ranges::data(object), std::ranges::size(object));
            value.type = element_type<std::ranges::range_value_t<Object>>();
            using Element = std::remove_reference_t<std::ranges::range_reference_t<Object>>;
            value.flags = std::is_const_v<Element> ? GX_VALUE_READ_ONLY : 0;
            return value;
        } else if constexpr (is_plain<T>() ||
                             (std::is_trivially_copyable_v<T> && !Described<T> && !OnDevice<T> &&
                              !Pitched<T> && !std::is_null_pointer_v<T>)) {
            gx_value value = of_kind(GX_VALUE_PLAIN, &object, 1);
            value.type = element_type<T>();
            return value;
        } else {
            return (*this)(object);
        }
    }

    template <class Object>
    gx_value operator()(Object& object) {
        using T = std::remove_cv_t<Object>;
        if constexpr (std::is_null_pointer_v<T>) {
            return {};
        } else if constexpr (std::is_pointer_v<T>) {
            return pointer(object);
        } else if constexpr (is_plain<T>() && Flat<T>::length == 0) {
            return on_host(GX_VALUE_PLAIN, &object, 1);
        } else if constexpr (OnDevice<T>) {
            using Element = typename decltype(device_element(&object))::type;
            return on_device(type_of<Element>(), object.address(), object.size());
        } else if constexpr (Pitched<T>) {
            return pitched(object);
        } else if constexpr (std::is_same_v<T, Texture> || std::is_same_v<T, Surface> ||
                             std::is_same_v<T, Mirror>) {
            return by_handle(object.handle());
        } else if constexpr (Described<T>) {
            return record(object);
        } else if constexpr (Text<T>) {
            return unsupported("a string");
        } else if constexpr (Nullable<T>) {
            return object ? (*this)(*object) : gx_value{};
        } else {
            static_assert(std::ranges::sized_range<Object>,
                          "gx cannot pass this type: describe it with GX_STRUCT(Type, fields...)");
            return range(object);
        }
    }

private:
    /// An object's address, length and type.
    using Identity = std::tuple<const void*, std::size_t, const void*>;

    template <class T>
    static inline char type_tag = 0;

    static gx_value of_kind(std::uint32_t kind, const void* data, std::uint64_t count) {
        gx_value value{};
        value.kind = kind;
        value.data = const_cast<void*>(data);
        value.count = count;
        return value;
    }

    static gx_value unsupported(const char* what) { return of_kind(GX_VALUE_UNSUPPORTED, what, 0); }

    static gx_value by_handle(const void* handle) {
        gx_value value = of_kind(GX_VALUE_HANDLE, nullptr, 0);
        value.bits = reinterpret_cast<std::uintptr_t>(handle);
        return value;
    }

    static gx_value on_device(gx_type type, gx_device_ptr address, std::uint64_t count) {
        gx_value value = of_kind(GX_VALUE_DEVICE, nullptr, count);
        value.type = type;
        value.bits = address;
        return value;
    }

    template <class T>
    static gx_value on_host(std::uint32_t kind, T* first, std::uint64_t count) {
        gx_value value = of_kind(kind, first, count);
        value.type = type_of<T>();
        value.flags = std::is_const_v<T> ? GX_VALUE_READ_ONLY : 0;
        return value;
    }

    template <class T>
    static gx_value pointer(T* address) {
        gx_type type = GX_TYPE_UNKNOWN;
        if constexpr (Number<std::remove_cv_t<std::conditional_t<std::is_void_v<T>, void*, T>>>) {
            type = type_of<T>();
        }
        return on_device(type, reinterpret_cast<gx_device_ptr>(address), 0);
    }

    template <template <class> class Rows, class T>
    static gx_value pitched(const Rows<T>& buffer) {
        gx_value value = ask<gx_value>(gx_buffer_get_value, &buffer.raw());
        value.type = type_of<T>();
        value.count = buffer.bytes().size() / sizeof(T);
        return value;
    }

    template <class Object>
    gx_value record(Object& object) {
        const auto fields = description_of<std::remove_cv_t<Object>>().fields;
        constexpr std::size_t count = std::tuple_size_v<decltype(fields)>;
        return composite(GX_VALUE_RECORD, {&object, count, &type_tag<Object>}, [&](gx_value* next) {
            const auto add = [&](auto field) {
                *next = (*this)(object.*field.member);
                next++->name = field.name;
            };
            std::apply([&](auto... each) { (add(each), ...); }, fields);
        });
    }

    template <class Range>
    gx_value range(Range& items) {
        using Item = std::ranges::range_value_t<Range>;
        const std::size_t count = std::ranges::size(items);
        if constexpr (std::ranges::contiguous_range<Range> && is_plain<Item>()) {
            return on_host(GX_VALUE_ARRAY, std::ranges::data(items), count);
        } else {
            static_assert(
                std::is_lvalue_reference_v<std::ranges::range_reference_t<Range>>,
                "gx needs the elements in memory, which std::vector<bool> does not offer");
            const void* const first = count != 0 ? &*std::ranges::begin(items) : nullptr;
            return composite(GX_VALUE_LIST, {first, count, &type_tag<Range>}, [&](gx_value* next) {
                for (auto& item : items) {
                    *next++ = (*this)(item);
                }
            });
        }
    }

    /// Describes each object once, so that one that is shared stays one, and a cycle ends.
    template <class Fill>
    gx_value composite(std::uint32_t kind, const Identity& identity, Fill fill) {
        constexpr int deeper_than_the_core_goes = 256;
        if (depth_ == deeper_than_the_core_goes) {
            return unsupported("nested too deeply");
        }
        const std::size_t count = std::get<1>(identity);
        const auto [entry, is_new] = parts_.try_emplace(identity, count);
        gx_value* const parts = entry->second.data();
        if (is_new) {
            ++depth_;
            fill(parts);
            --depth_;
        }
        return of_kind(kind, parts, count);
    }

    std::map<Identity, std::vector<gx_value>> parts_;
    int depth_ = 0;
};

/// Calls `call(values, count)` with the arguments described.
template <class Call, class... Arguments>
void with_values(Call call, Arguments&&... arguments) {
    [[maybe_unused]] Describer describe;
    const std::array<gx_value, sizeof...(Arguments)> values = {describe(arguments)...};
    check(call(values.data(), static_cast<std::uint32_t>(values.size())));
}

} // namespace detail
} // namespace gx
