#pragma once

#include "gx/gx.h"
#include "reflect/signature.hpp"

#include <span>
#include <string>
#include <string_view>

namespace gx::transfer {

/// A value, and the way to it from the argument that holds it.
struct Item {
    const gx_value& value;
    const Item* parent = nullptr;
    std::string_view field;  ///< Its name in the parent, or the parameter's.
    std::uint64_t index = 0; ///< Its index, where it has no name. For an argument, always.
    unsigned depth = 0;
    bool is_read_only = (value.flags & GX_VALUE_READ_ONLY) != 0;
    bool is_unsure = false; ///< A bad address in it is only warned of. See PointerVisitor.

    Item child(const gx_value& part, std::string_view name, std::uint64_t position) const {
        return {part,     this,      name,
                position, depth + 1, is_read_only || (part.flags & GX_VALUE_READ_ONLY) != 0,
                is_unsure};
    }

    /// A record's fields, or a list's items.
    std::span<const gx_value> parts() const {
        return {static_cast<const gx_value*>(value.data), value.count};
    }

    /// Whether it lies within itself.
    bool closes_cycle() const;

    std::uint64_t argument() const { return parent != nullptr ? parent->argument() : index; }

    /// "world.meshes[1].points"
    std::string path() const;
};

/// What values are given to: a kernel's parameters, or a module's variable.
class Receiver {
public:
    Receiver(const reflect::Signature& kernel) noexcept : kernel_(&kernel) {}
    Receiver(const reflect::Variable& variable) noexcept : variable_(&variable) {}

    bool is_variable() const noexcept { return variable_ != nullptr; }
    const std::string& symbol() const noexcept;

    /// The parameter's, or the variable's.
    const std::string& name_of(std::uint64_t argument) const noexcept;

    /// "saxpy(...): argument 3 'x' " and then `problem`.
    std::string message(std::uint64_t argument, std::string_view path,
                        std::string_view problem) const;

private:
    const reflect::Signature* kernel_ = nullptr;
    const reflect::Variable* variable_ = nullptr;
};

/// Where a plain value's bytes are.
inline const void* bytes_of(const gx_value& value) {
    return value.data != nullptr ? value.data : &value.bits;
}

/// The size of a plain value, a buffer or a host array.
std::uint64_t size_of(const gx_value& value);

/// "a buffer of double", "2.5 (double)"
std::string value_text(const gx_value& value);

/// Throws Status::mismatch, with the receiver's message.
[[noreturn]] void refuse_argument(Receiver receiver, std::uint64_t argument, std::string_view path,
                                  std::string_view problem);

} // namespace gx::transfer
