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

    Item child(const gx_value& part, std::string_view name, std::uint64_t position) const {
        return {part,     this,      name,
                position, depth + 1, is_read_only || (part.flags & GX_VALUE_READ_ONLY) != 0};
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

/// "a buffer of double", "2.5 (double)"
std::string value_text(const gx_value& value);

/// Throws Status::mismatch: "saxpy(...): argument 3 'x' " and then `problem`.
[[noreturn]] void refuse_argument(const reflect::Signature& signature, std::uint64_t argument,
                                  std::string_view path, std::string_view problem);

} // namespace gx::transfer
