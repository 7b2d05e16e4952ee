#pragma once

#include "reflect/dwarf.hpp"
#include "reflect/signature.hpp"

#include <unordered_map>

namespace gx::reflect {

/// What NVRTC's DWARF leaves out about a type.
enum class Doubt : std::uint8_t {
    layout,    ///< A struct whose members the code never uses has none.
    alignment, ///< alignas and packing leave no trace, unless they moved something.
    sign,      ///< An enum has a size, but no underlying type.
};

using Doubts = std::unordered_map<const Type*, Doubt>;

/// What is known of a struct or an enum from elsewhere. Having one at all settles its doubt.
struct TypeHint {
    std::uint64_t alignment = 0;
    const dwarf::Entry* underlying = nullptr;
};

using TypeHints = std::unordered_map<const dwarf::Entry*, TypeHint>;

/// `entry` without its typedefs and qualifiers.
const dwarf::Entry* bare_type(const dwarf::Entry* entry);

/// Whether the type is const, or an array of const.
bool is_const(const dwarf::Entry* entry);

/// Turns DWARF entries into Types, which `owner` keeps. Throws Status::compile past the limits.
class DebugTypes {
public:
    DebugTypes(Signatures& owner, TypeHints hints) : owner_(owner), hints_(std::move(hints)) {}

    /// The type, complete with all that it points to.
    const Type& convert(const dwarf::Entry* entry);

    const Doubts& doubts() const { return doubts_; }

private:
    const Type& type_of(const dwarf::Entry* entry, unsigned depth);
    const Type& make(const dwarf::Entry& entry, unsigned depth);
    const Type& make_alias(const dwarf::Entry& entry, unsigned depth);
    const Type& make_pointer(const dwarf::Entry& entry, std::string name);
    const Type& make_enumeration(const dwarf::Entry& entry);
    const Type& make_array(const dwarf::Entry& entry, unsigned depth);
    const Type& make_record(const dwarf::Entry& entry, unsigned depth);
    bool add_member(Type& record, const dwarf::Entry& member, unsigned depth);
    void add_parts(Type& record, const dwarf::Entry& member, unsigned depth);
    void count_fields(std::size_t count);

    Signatures& owner_;
    TypeHints hints_;
    Doubts doubts_;
    std::unordered_map<const dwarf::Entry*, const Type*> made_;
    /// Pointees wait here, so that neither a cycle nor a long chain of structs recurses.
    std::vector<std::pair<Type*, const dwarf::Entry*>> open_pointers_;
    std::size_t field_count_ = 0;
};

} // namespace gx::reflect
