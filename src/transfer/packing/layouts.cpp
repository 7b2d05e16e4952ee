#include "transfer/packing/layouts.hpp"

#include "base/text.hpp"
#include "transfer/packing/numbers.hpp"

#include <algorithm>
#include <mutex>
#include <span>
#include <vector>

namespace gx::transfer {
namespace {

/// What one byte of a struct is. The first byte of a number is that Number.
enum class Role : std::uint8_t { padding = 0, address = 32, continuation, anything };

constexpr Role role_of(Number number) {
    return static_cast<Role>(number);
}

void assign_role(Role& byte, Role role) {
    // Fields that overlap are a union, whose bytes have no one meaning.
    byte = byte == Role::padding ? role : Role::anything;
}

void assign_roles(std::span<Role> bytes, const Type& type) {
    if (type.kind == Kind::record) {
        for (const reflect::Member& field : type.fields) {
            assign_roles(bytes.subspan(field.offset, field.type->size), *field.type);
        }
    } else if (type.kind == Kind::array) {
        const std::uint64_t step = type.element->size;
        for (std::uint64_t at = 0; step != 0 && at + step <= bytes.size(); at += step) {
            assign_roles(bytes.subspan(at, step), *type.element);
        }
    } else if (type.kind == Kind::opaque || type.kind == Kind::bits) {
        std::ranges::fill(bytes, Role::anything);
    } else if (!bytes.empty()) {
        assign_role(bytes[0], type.kind == Kind::number ? role_of(type.number) : Role::address);
        for (Role& byte : bytes.subspan(1)) {
            assign_role(byte, Role::continuation);
        }
    }
}

std::vector<Role> roles_of(const Type& type) {
    std::vector<Role> roles(type.size);
    assign_roles(roles, type);
    return roles;
}

bool is_signless_match(Role a, Role b) {
    return a == role_of(Number::character) &&
           (b == role_of(Number::int8) || b == role_of(Number::uint8));
}

bool serves_as(Role host, Role device) {
    if (host == device || device == Role::padding || device == Role::anything ||
        host == Role::anything) {
        return true;
    }
    if (device == Role::address) {
        return host == role_of(Number::int64) || host == role_of(Number::uint64);
    }
    if (host == Role::address) {
        return device == role_of(Number::int64) || device == role_of(Number::uint64);
    }
    return is_signless_match(host, device) || is_signless_match(device, host);
}

const reflect::Member* find_namesake(const Type& type, const reflect::Member& wanted) {
    const reflect::Member* alike = nullptr;
    for (const reflect::Member& field : type.fields) {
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
    return std::ranges::any_of(innermost(host).fields, [&](const reflect::Member& field) {
        const auto* namesake =
            field.name.empty() ? nullptr : find_namesake(innermost(device), field);
        return namesake != nullptr &&
               (namesake->offset != field.offset || has_moved_field(*field.type, *namesake->type));
    });
}

bool is_alike_at_top(const Type& a, const Type& b) {
    return a.kind == b.kind && a.number == b.number && a.size == b.size &&
           std::ranges::equal(a.fields, b.fields, [](const auto& x, const auto& y) {
               return x.offset == y.offset && x.name == y.name;
           });
}

char folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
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

bool is_same_layout(const Type& host, const Type& device) {
    if (host.size != device.size) {
        return false;
    }
    if (host.kind == Kind::number && device.kind == Kind::number) {
        return serves_as(role_of(host.number), role_of(device.number));
    }
    return std::ranges::equal(roles_of(host), roles_of(device), serves_as) &&
           !has_moved_field(host, device);
}

bool is_same_device_type(const Type& a, const Type& b) {
    if (&a == &b) {
        return true;
    }
    using Pair = std::pair<const Type*, const Type*>;
    std::set<Pair> seen;
    std::vector<Pair> pending = {{&a, &b}};
    while (!pending.empty()) {
        const auto [x, y] = pending.back();
        pending.pop_back();
        const bool is_unknown = x == nullptr || y == nullptr || x->size == 0 || y->size == 0;
        if (is_unknown || !seen.emplace(x, y).second) {
            continue;
        }
        if (!is_alike_at_top(*x, *y)) {
            return false;
        }
        pending.emplace_back(x->element, y->element);
        for (std::size_t i = 0; i < x->fields.size(); ++i) {
            pending.emplace_back(x->fields[i].type, y->fields[i].type);
        }
    }
    return true;
}

bool LayoutMatches::are_same(const Type& host, const Type& device) {
    if (host.kind == Kind::number && device.kind == Kind::number) {
        return is_same_layout(host, device);
    }
    if (const std::scoped_lock guard(lock_); same_.contains({&host, &device})) {
        return true;
    }
    if (!is_same_layout(host, device)) {
        return false;
    }
    const std::scoped_lock guard(lock_);
    same_.emplace(&host, &device);
    return true;
}

const Type& innermost(const Type& type) noexcept {
    return type.kind == Kind::array ? innermost(*type.element) : type;
}

void for_each_pointer(const Type& type, std::uint64_t offset,
                      FunctionRef<void(const Type& pointer, std::uint64_t offset)> visit) {
    if (type.kind == Kind::pointer) {
        visit(type, offset);
    } else if (type.kind == Kind::array && innermost(type).kind != Kind::number) {
        const std::uint64_t step = type.element->size;
        for (std::uint64_t at = 0; step != 0 && at + step <= type.size; at += step) {
            for_each_pointer(*type.element, offset + at, visit);
        }
    } else {
        for (const reflect::Member& field : type.fields) {
            for_each_pointer(*field.type, offset + field.offset, visit);
        }
    }
}

std::string path_within(const Type& type, std::uint64_t offset) {
    if (type.kind == Kind::array && type.element->size != 0) {
        const std::uint64_t step = type.element->size;
        return concat('[', offset / step, ']', path_within(*type.element, offset % step));
    }
    for (const reflect::Member& field : type.fields) {
        if (offset >= field.offset && offset - field.offset < field.type->size) {
            return concat('.', field.name, path_within(*field.type, offset - field.offset));
        }
    }
    return "";
}

std::string layout_text(const Type& type) {
    std::string text = type.name;
    if (type.kind == Kind::record) {
        text += " {";
        for (const reflect::Member& field : type.fields) {
            text += concat(' ', field.type->name, field.name.empty() ? "" : " ", field.name, " at ",
                           field.offset, ';');
        }
        text += " }";
    }
    return concat(text, " in ", ByteSize{type.size});
}

} // namespace gx::transfer
