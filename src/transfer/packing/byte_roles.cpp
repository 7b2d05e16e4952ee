#include "transfer/packing/byte_roles.hpp"

#include "transfer/packing/numbers.hpp"

#include <algorithm>
#include <span>

namespace gx::transfer {
namespace {

using reflect::Kind;

/// What one byte of a struct is.
struct Role {
    enum class Use : std::uint8_t {
        padding,
        number,
        enumeration,
        address,
        continuation,
        bits,
        anything
    };

    Use use = Use::padding;
    Number number = Number::none; ///< That which starts here.

    bool operator==(const Role&) const = default;
};

using Use = Role::Use;

class RoleMap {
public:
    RoleMap(const reflect::Type& type, bool sees_parts)
        : roles(type.size), sees_parts_(sees_parts) {
        assign(roles, type);
    }

    std::vector<Role> roles;

private:
    void assign(std::span<Role> bytes, const reflect::Type& type) const {
        const std::vector<reflect::Member>& members = sees_parts_ ? members_of(type) : type.fields;
        if (type.kind == Kind::record || !members.empty()) {
            for (const reflect::Member& member : members) {
                assign_member(bytes, member);
            }
        } else if (type.kind == Kind::opaque || type.kind == Kind::bits ||
                   (type.kind == Kind::array && sees_parts_ &&
                    type.element->number == Number::uint8)) {
            std::ranges::fill(bytes, Role{Use::anything});
        } else if (type.kind == Kind::array) {
            const std::uint64_t step = type.element->size;
            for (std::uint64_t at = 0; step != 0 && at + step <= bytes.size(); at += step) {
                assign(bytes.subspan(at, step), *type.element);
            }
        } else if (!bytes.empty()) {
            std::ranges::fill(bytes, Role{Use::continuation});
            bytes[0] = type.kind != Kind::number
                           ? Role{Use::address}
                           : Role{type.is_enum ? Use::enumeration : Use::number, type.number};
        }
    }

    void assign_member(std::span<Role> owner, const reflect::Member& member) const {
        const auto bytes =
            owner.subspan(member.offset, (bits_of(member).end + 7) / 8 - member.offset);
        if (member.is_overlaid || member.bit_count != 0) {
            std::ranges::fill(bytes, Role{member.is_overlaid ? Use::anything : Use::bits});
        } else {
            assign(bytes, *member.type);
        }
    }

    bool sees_parts_;
};

bool is_address_sized(Role role) {
    return role.number == Number::int64 || role.number == Number::uint64;
}

bool serves_as(Role host, Role device) {
    if (host == device || device.use == Use::padding || device.use == Use::anything ||
        host.use == Use::anything) {
        return true;
    }
    if (device.use == Use::bits) {
        return host.use == Use::continuation || (host.use == Use::number && !is_float(host.number));
    }
    if (device.use == Use::address || host.use == Use::address) {
        return is_address_sized(host) || is_address_sized(device);
    }
    return is_same_number(host.number, device.number, device.use == Use::enumeration);
}

/// Among bit-fields, a number where the kernel has nothing was surely meant for one of them.
bool is_astray(Role host, Role device) {
    return device.use == Use::padding && host.use == Use::number;
}

} // namespace

bool have_same_numbers(const reflect::Type& host, const reflect::Type& device) {
    if (host.kind == Kind::number && device.kind == Kind::number) {
        return is_same_number(host.number, device.number, device.is_enum);
    }
    return host.size == device.size &&
           std::ranges::equal(RoleMap(host, false).roles, RoleMap(device, false).roles, serves_as);
}

bool have_same_parts(const reflect::Type& host, const reflect::Type& device) {
    const std::vector<Role> wanted = RoleMap(device, true).roles;
    const bool has_bit_fields = std::ranges::find(wanted, Role{Use::bits}) != wanted.end();
    return std::ranges::equal(RoleMap(host, true).roles, wanted, [&](Role given, Role role) {
        return serves_as(given, role) && !(has_bit_fields && is_astray(given, role));
    });
}

} // namespace gx::transfer
