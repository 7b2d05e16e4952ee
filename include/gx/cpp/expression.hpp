#pragma once

#include "gx/cpp/buffers.hpp"

#include <cstring>

namespace gx {

namespace detail {

/// A buffer of gx's, of any shape.
template <class T>
concept RawBuffer = requires(const T& buffer) {
    { buffer.raw() } -> std::convertible_to<gx_buffer>;
};

/// Describes a buffer of gx's, or a range in host memory.
template <class Elements>
gx_buffer describe_buffer(Elements&& elements) {
    if constexpr (RawBuffer<std::remove_cvref_t<Elements>>) {
        return elements.raw();
    } else {
        return host_buffer(elements);
    }
}

} // namespace detail

/// CUDA C++ for an algorithm, and the values that it knows by name:
/// Expression("x > limit").with("limit", 0.5f). They are the kernel's arguments, and never its
/// text.
class Expression {
public:
    // A string stands for one. NOLINTBEGIN(google-explicit-constructor)
    Expression(const char* text) : text_(text) {}
    Expression(std::string text) : text_(std::move(text)) {}
    // NOLINTEND(google-explicit-constructor)

    /// A number or a plain struct is copied. A buffer or a host range becomes a pointer to const,
    /// and must live until the algorithm has been called.
    template <class T>
    Expression with(std::string name, const T& value) const {
        Expression more = *this;
        Named& added = more.values_.emplace_back(Named{std::move(name), {}, {}});
        if constexpr (detail::RawBuffer<T> || HostRange<T>) {
            const gx_buffer buffer = detail::describe_buffer(value);
            added.value = detail::ask<gx_value>(gx_buffer_get_value, &buffer);
        } else {
            added.value.kind = GX_VALUE_PLAIN;
            added.value.type = type_of<T>();
            added.bytes.resize(sizeof value);
            std::memcpy(added.bytes.data(), &value, sizeof value);
        }
        return more;
    }

    /// Checks what `call(const gx_expression*)` returns.
    template <class Call>
    void pass_to(Call call) const {
        std::vector<gx_value> values;
        for (const Named& named : values_) {
            gx_value& value = values.emplace_back(named.value);
            value.name = named.name.c_str();
            value.data = named.bytes.empty() ? value.data : const_cast<char*>(named.bytes.data());
        }
        const gx_expression raw{sizeof raw, static_cast<std::uint32_t>(values.size()),
                                text_.c_str(), values.data()};
        check(call(&raw));
    }

private:
    struct Named {
        std::string name;
        gx_value value;
        std::string bytes;
    };

    std::string text_;
    std::vector<Named> values_;
};

} // namespace gx
