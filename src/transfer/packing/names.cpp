#include "transfer/packing/names.hpp"

#include <algorithm>
#include <array>

namespace gx::transfer {
namespace {

bool is_capital(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

char folded(char letter) {
    return is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// "Width" of "m_Width", "mWidth", "FWidth" and "fWidth".
std::string_view without_prefix(std::string_view name) {
    const bool has_prefix =
        name.size() > 1 && ((folded(name[0]) == 'm' && name[1] == '_') ||
                            ((name[0] == 'm' || folded(name[0]) == 'f') && is_capital(name[1])));
    return has_prefix ? name.substr(1) : name;
}

bool is_identical(std::string_view a, std::string_view b) noexcept {
    return a == b;
}

bool is_same_but_for_prefix(std::string_view a, std::string_view b) noexcept {
    return is_same_name(without_prefix(a), b) || is_same_name(a, without_prefix(b)) ||
           is_same_name(without_prefix(a), without_prefix(b));
}

/// "Words_2" for "Words", as gx bind writes a name that the host's language cannot take.
bool is_numbered_form(std::string_view field, std::string_view member) {
    const std::size_t last = field.find_last_not_of("0123456789");
    return last + 1 < field.size() && last != field.npos && field[last] == '_' &&
           is_same_name(field.substr(0, last), member);
}

} // namespace

bool is_same_name(std::string_view a, std::string_view b) noexcept {
    while (true) {
        a.remove_prefix(std::min(a.find_first_not_of('_'), a.size()));
        b.remove_prefix(std::min(b.find_first_not_of('_'), b.size()));
        if (a.empty() || b.empty() || folded(a.front()) != folded(b.front())) {
            return a.empty() && b.empty();
        }
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
}

bool is_name_of_padding(std::string_view name) noexcept {
    constexpr std::array<std::string_view, 5> words{"pad", "padding", "reserved", "unused",
                                                    "filler"};
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    return std::ranges::any_of(words,
                               [&](auto word) { return is_same_name(without_prefix(stem), word); });
}

bool are_component_names(std::span<const std::string_view> names) noexcept {
    using Family = std::array<std::string_view, 4>;
    constexpr std::array families = {Family{"x", "y", "z", "w"},
                                     Family{"r", "g", "b", "a"},
                                     Family{"red", "green", "blue", "alpha"},
                                     Family{"u", "v"},
                                     Family{"re", "im"},
                                     Family{"real", "imag"},
                                     Family{"real", "imaginary"}};
    return names.size() >= 2 && names.size() <= Family().size() &&
           std::ranges::any_of(families, [&](const Family& family) {
               return !family[names.size() - 1].empty() &&
                      std::equal(names.begin(), names.end(), family.begin(),
                                 is_same_but_for_prefix);
           });
}

Names names_of(std::span<const reflect::Member> members) {
    Names names(members.size());
    std::ranges::transform(members, names.items().begin(), &reflect::Member::name);
    return names;
}

Pairing::Pairing(std::span<const std::string_view> fields, std::span<const reflect::Member> members)
    : members_(members), partners_(fields.size()), is_taken_(members.size()) {
    for (const auto is_alike : {is_identical, is_same_name, is_same_but_for_prefix}) {
        for (std::size_t field = 0; field < fields.size(); ++field) {
            // The search starts at the field's own position, where its member usually is.
            for (std::size_t step = 0; step < members.size() && member_for(field) == nullptr;
                 ++step) {
                const std::size_t member = (field + step) % members.size();
                if (is_taken_.items()[member] == 0 &&
                    is_alike(fields[field], members[member].name)) {
                    pair(field, member);
                }
            }
        }
    }
    for (std::size_t at = 0; count_ != 0 && at < std::min(fields.size(), members.size()); ++at) {
        if (member_for(at) == nullptr && is_taken_.items()[at] == 0 &&
            is_numbered_form(fields[at], members[at].name)) {
            pair(at, at);
        }
    }
    if (count_ < fields.size() && fields.size() == members.size() && are_component_names(fields) &&
        are_component_names(names_of(members).items())) {
        pair_in_order();
    }
}

Pairing::Pairing(std::span<const reflect::Member> members)
    : members_(members), partners_(members.size()), is_taken_(members.size()) {
    pair_in_order();
}

void Pairing::pair(std::size_t field, std::size_t member) {
    partners_.items()[field] = &members_[member];
    is_taken_.items()[member] = 1;
    ++count_;
}

void Pairing::pair_in_order() {
    count_ = 0;
    for (std::size_t index = 0; index < members_.size(); ++index) {
        pair(index, index);
    }
}

bool Pairing::lacks(const reflect::Member& member) const {
    const auto serves_for_it = [&](const reflect::Member* other) {
        return other != nullptr && bits_of(*other).overlaps(bits_of(member));
    };
    return is_taken_.items()[static_cast<std::size_t>(&member - members_.data())] == 0 &&
           !(member.is_overlaid && std::ranges::any_of(partners_.items(), serves_for_it));
}

} // namespace gx::transfer
