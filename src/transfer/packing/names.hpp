#pragma once

#include "base/small_buffer.hpp"
#include "reflect/type.hpp"

#include <span>
#include <string_view>

// Which of a kernel's members a host's field stands for, by their names.

namespace gx::transfer {

/// Whether two fields' names are the same but for case and underscores.
bool is_same_name(std::string_view a, std::string_view b) noexcept;

/// Whether a name says that its field only fills a gap: "pad0", "_reserved".
bool is_name_of_padding(std::string_view name) noexcept;

/// Whether the names are the usual ones of a vector's or a complex number's parts, in order.
bool are_component_names(std::span<const std::string_view> names) noexcept;

using Names = SmallBuffer<std::string_view, 16>;

Names names_of(std::span<const reflect::Member> members);

/// For each of the host's fields, the member that it stands for. No two have the same.
class Pairing {
public:
    /// By name: an exact one first, then but for case and underscores, and then but for a prefix
    /// such as m_ or Delphi's F, or in its own place for a suffix such as _2. The components of two
    /// vectors pair up in order.
    Pairing(std::span<const std::string_view> fields, std::span<const reflect::Member> members);

    /// In order.
    explicit Pairing(std::span<const reflect::Member> members);

    /// Null if it has none.
    const reflect::Member* member_for(std::size_t field) const { return partners_.items()[field]; }

    std::span<const reflect::Member> members() const noexcept { return members_; }
    bool is_empty() const noexcept { return count_ == 0; }

    /// Whether the member needs a field and has none. One member of a union serves for the rest.
    bool lacks(const reflect::Member& member) const;

private:
    void pair(std::size_t field, std::size_t member);
    void pair_in_order();

    std::span<const reflect::Member> members_;
    SmallBuffer<const reflect::Member*, 32> partners_;
    SmallBuffer<std::uint8_t, 64> is_taken_;
    std::size_t count_ = 0;
};

} // namespace gx::transfer
