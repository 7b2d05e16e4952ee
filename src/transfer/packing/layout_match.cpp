#include "transfer/packing/layout_match.hpp"

#include "base/text.hpp"
#include "transfer/packing/byte_roles.hpp"
#include "transfer/packing/numbers.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace gx::transfer {
namespace {

using reflect::Member;

const Member* find_namesake(const Type& type, const Member& wanted) {
    const Member* alike = nullptr;
    for (const Member& field : type.fields) {
        if (field.name == wanted.name) {
            return &field;
        }
        if (is_same_name(field.name, wanted.name)) {
            alike = &field;
        }
    }
    return alike;
}

bool has_moved_field(const Type& host, const Type& device) {
    return std::ranges::any_of(innermost(host).fields, [&](const Member& field) {
        const auto* namesake =
            field.name.empty() ? nullptr : find_namesake(innermost(device), field);
        return namesake != nullptr &&
               (namesake->offset != field.offset || has_moved_field(*field.type, *namesake->type));
    });
}

/// Released programs rely on what this accepts, so any further check can only raise a doubt.
bool is_accepted(const Type& host, const Type& device) {
    return have_same_numbers(host, device) && !has_moved_field(host, device);
}

/// Whether the host says no more of it than its size.
bool is_raw_bytes(const Type& type) {
    if (type.kind == Kind::array) {
        return innermost(type).number == reflect::Number::uint8;
    }
    return type.fields.size() == 1 ? is_raw_bytes(*type.fields.front().type)
                                   : type.kind == Kind::opaque && type.parts.empty();
}

Match doubted(std::string doubt, bool is_repairable = false) {
    return {true, std::move(doubt), is_repairable};
}

/// Keeps the doubt that matters more: one that can be settled.
void add_doubt(Match& whole, Match part) {
    if (whole.doubt.empty() || (part.is_repairable && !whole.is_repairable)) {
        whole = std::move(part);
    }
}

Match examine(const Type& host, const Type& device);

Match examine_bytes(const Type& host, const Type& device) {
    if (have_same_parts(host, device)) {
        return doubted("");
    }
    return doubted(is_struct(host) && is_struct(device) ? difference_text(host, device)
                                                        : "its numbers are not the kernel's");
}

Match examine_number_for_union(const Type& host, const Type& device) {
    const auto has_own_bytes = [&](const Member& part) {
        return part.bit_count == 0 && (!part.is_overlaid || !device.parts.front().is_overlaid);
    };
    if (const auto apart = std::ranges::find_if(device.parts, has_own_bytes);
        apart != device.parts.end()) {
        return doubted(concat("it has no field for the kernel's '", apart->name, "'"));
    }
    const bool has_its_member = std::ranges::any_of(device.parts, [&](const Member& part) {
        return part.bit_count != 0 ? is_integer(host.number) : is_accepted(host, *part.type);
    });
    return doubted(has_its_member ? "" : concat("no member of ", device.name, " is a ", host.name));
}

/// Whether the host's is a union, and the kernel's struct is one of its members.
bool has_view_as(const Type& host, const Type& device) {
    return is_struct(device) && std::ranges::any_of(members_of(host), [&](const Member& view) {
               return view.is_overlaid && is_struct(*view.type) && view.type->size == device.size &&
                      match_layouts(*view.type, device).is_exact();
           });
}

/// The members of a union count as one.
std::size_t count_places(const std::vector<Member>& members) {
    std::set<std::uint64_t> starts;
    for (const Member& member : members) {
        starts.insert(member.offset * 8 + member.first_bit);
    }
    return starts.size();
}

/// One integer for several bit-fields is a way to pack them. One for each is not.
bool has_field_for_each_bit_field(const std::vector<Member>& fields,
                                  const std::vector<Member>& members) {
    const auto is_bit_field = [](const Member& member) { return member.bit_count != 0; };
    const auto lies_on_one = [&](const Member& field) {
        return std::ranges::any_of(members, [&](const Member& member) {
            return is_bit_field(member) && bits_of(member).overlaps(bits_of(field));
        });
    };
    const auto count = std::ranges::count_if(members, is_bit_field);
    return count != 0 && (std::ranges::count_if(fields, lies_on_one) >= count ||
                          count_places(fields) >= count_places(members));
}

Match examine_by_position(const Type& host, const Type& device) {
    const std::vector<Member>& fields = members_of(host);
    const std::vector<Member>& members = members_of(device);
    if (Match bytes = examine_bytes(host, device); !bytes.is_exact()) {
        return bytes;
    }
    const bool is_in_step =
        std::ranges::equal(fields, members, {}, &Member::offset, &Member::offset);
    if (has_field_for_each_bit_field(fields, members)) {
        return doubted(difference_text(host, device), is_in_step);
    }
    Match match = doubted("");
    for (const Member& member : members) {
        const auto field = std::ranges::find(fields, member.offset, &Member::offset);
        if (field != fields.end() && field->type->size == member.type->size &&
            member.bit_count == 0 && !member.is_overlaid && !field->is_overlaid) {
            add_doubt(match, examine(*field->type, *member.type));
        }
    }
    match.is_repairable = match.is_repairable && is_in_step;
    return match;
}

/// Two structs whose fields have names.
class NamedComparison {
public:
    NamedComparison(const Type& host, const Type& device)
        : host_(host), device_(device), fields_(members_of(host)), members_(members_of(device)),
          pairing_(names_of(fields_).items(), members_) {}

    Match examine_all() const {
        const auto is_left_out = [&](const Member& member) { return is_missing(member); };
        const auto is_stray = [&](const Member& field) { return is_extra(field); };
        const auto extra = std::ranges::find_if(fields_, is_stray);
        const auto missing = std::ranges::find_if(members_, is_left_out);
        if (extra != fields_.end()) {
            return doubted(concat("its '", extra->name, "' has no namesake in the kernel's ",
                                  device_.name, ", so its fields go by position"));
        }
        if (missing != members_.end()) {
            return doubted(concat("it has no field for the kernel's '", missing->name, "'"));
        }
        Match match = doubted("");
        for (const Member& field : fields_) {
            if (const Member* member = member_for(field)) {
                add_doubt(match, examine_pair(field, *member));
            }
        }
        match.is_repairable = match.is_repairable && can_be_laid_out();
        return match;
    }

private:
    const Member* member_for(const Member& field) const {
        return pairing_.member_for(static_cast<std::size_t>(&field - fields_.data()));
    }

    /// Whether it only fills a gap, or is another view of a field that has its member.
    bool is_spare(const Member& field) const {
        return is_name_of_padding(field.name) ||
               (field.is_overlaid && std::ranges::any_of(fields_, [&](const Member& other) {
                    return member_for(other) != nullptr && bits_of(other).overlaps(bits_of(field));
                }));
    }

    bool is_extra(const Member& field) const {
        return member_for(field) == nullptr && !is_spare(field) && !is_raw_bytes(*field.type);
    }

    bool is_missing(const Member& member) const {
        return pairing_.lacks(member) && std::ranges::none_of(fields_, [&](const Member& field) {
                   return member_for(field) == nullptr && is_raw_bytes(*field.type) &&
                          bits_of(field).overlaps(bits_of(member));
               });
    }

    Match examine_pair(const Member& field, const Member& member) const {
        const bool is_seen_afresh = !host_.parts.empty() || !device_.parts.empty();
        if (member.bit_count != 0 || field.offset != member.offset ||
            (is_seen_afresh && !is_accepted(*field.type, *member.type))) {
            return doubted(concat("its '", field.name,
                                  "' does not have the place and type of the "
                                  "kernel's '",
                                  member.name, "'"),
                           true);
        }
        return field.type->size == member.type->size ? examine(*field.type, *member.type)
                                                     : doubted("");
    }

    bool can_be_laid_out() const {
        const auto has_room = [&](const Member& field) {
            const Member* member = member_for(field);
            return member != nullptr ? !clashes(field, *member) : is_spare(field);
        };
        return std::ranges::all_of(fields_, has_room) &&
               std::ranges::none_of(members_,
                                    [&](const Member& each) { return pairing_.lacks(each); });
    }

    /// Whether a field that is apart from another on the host would share its place in a union.
    bool clashes(const Member& field, const Member& member) const {
        return member.is_overlaid && std::ranges::any_of(fields_, [&](const Member& other) {
                   const Member* rival = member_for(other);
                   return rival != nullptr && bits_of(*rival).overlaps(bits_of(member)) &&
                          !bits_of(other).overlaps(bits_of(field));
               });
    }

    const Type& host_;
    const Type& device_;
    const std::vector<Member>& fields_;
    const std::vector<Member>& members_;
    Pairing pairing_;
};

/// Such a number may be meant for just one of them, so its name counts.
bool is_named_for_bit_fields(const Member& field, const Type& device) {
    return !field.name.empty() && field.type->kind == Kind::number &&
           std::ranges::any_of(device.parts,
                               [](const Member& part) { return part.bit_count != 0; });
}

/// For two types of one size, whose bytes are accepted.
Match examine(const Type& host, const Type& device) {
    if (is_raw_bytes(host) || has_view_as(host, device)) {
        return doubted("");
    }
    const Names field_names = names_of(members_of(host));
    if (const Member* inner = wrapped_member(host, names_of(members_of(device)).items());
        inner != nullptr && !is_named_for_bit_fields(*inner, device)) {
        return examine(*inner->type, device);
    }
    if (const Member* inner = wrapped_member(device, field_names.items())) {
        return examine(host, *inner->type);
    }
    if (host.kind == Kind::array || device.kind == Kind::array) {
        const bool are_in_step = innermost(host).size == innermost(device).size;
        return are_in_step ? examine(innermost(host), innermost(device))
                           : examine_bytes(host, device);
    }
    if (host.kind == Kind::number && !device.parts.empty()) {
        return examine_number_for_union(host, device);
    }
    if (!is_struct(host) || !is_struct(device)) {
        return examine_bytes(host, device);
    }
    return std::ranges::any_of(field_names.items(), &std::string_view::empty)
               ? examine_by_position(host, device)
               : NamedComparison(host, device).examine_all();
}

} // namespace

Match match_layouts(const Type& host, const Type& device) {
    return is_accepted(host, device) ? examine(host, device) : Match();
}

const Member* wrapped_member(const Type& wrapper, std::span<const std::string_view> other) {
    const std::vector<Member>& members = members_of(wrapper);
    if (members.size() != 1 || members.front().type->size != wrapper.size ||
        members.front().bit_count != 0) {
        return nullptr;
    }
    const bool has_counterpart = other.size() == 1 || !Pairing(other, members).is_empty();
    return has_counterpart ? nullptr : &members.front();
}

const Match& LayoutMatches::of(const Type& host, const Type& device) {
    if (host.kind == Kind::number && device.kind == Kind::number) {
        return have_same_numbers(host, device) ? same_number_ : other_number_;
    }
    const std::pair types(&host, &device);
    {
        const std::scoped_lock guard(lock_);
        if (const auto found = known_.find(types); found != known_.end()) {
            return found->second;
        }
    }
    Match match = match_layouts(host, device);
    const std::scoped_lock guard(lock_);
    return known_.try_emplace(types, std::move(match)).first->second;
}

} // namespace gx::transfer
