#include "random_types.hpp"

#include <cstring>
#include <deque>
#include <numeric>

namespace gx::test::random_types {

enum class Naming { same, capitals, prefixed, delphi, none, unrelated };

namespace {

struct NumberKind {
    gx_type type;
    const char* name;
    const char* vector_name;
    std::size_t size;
    void (*store)(std::byte*, int);
};

template <class T>
NumberKind number_kind(const char* name, const char* vector_name) {
    return {type_of<T>(), name, vector_name, sizeof(T), [](std::byte* to, int value) {
                const auto number = static_cast<T>(value);
                std::memcpy(to, &number, sizeof number);
            }};
}

const std::array number_kinds = {number_kind<std::uint8_t>("unsigned char", "uchar2"),
                                 number_kind<std::int16_t>("short", "short2"),
                                 number_kind<std::int32_t>("int", "int2"),
                                 number_kind<std::uint32_t>("unsigned", "uint2"),
                                 number_kind<float>("float", "float2"),
                                 number_kind<double>("double", "double2")};

const NumberKind& kind_of(gx_type type) {
    return *std::ranges::find(number_kinds, type, &NumberKind::type);
}

std::string spelled(std::string name, Naming naming) {
    if (naming == Naming::capitals || naming == Naming::delphi) {
        name[0] = static_cast<char>(name[0] - 'a' + 'A');
    }
    constexpr std::array prefixes = {"", "", "m_", "F", "", "other_"};
    return prefixes.at(static_cast<std::size_t>(naming)) + name;
}

} // namespace

struct Inventor::Draft {
    HostValue value;
    Naming naming = Naming::same;
    bool is_packed = false;
    std::size_t alignment = 1;
    std::vector<gx_field> fields;
    std::deque<std::string> names;

    std::size_t make_room(std::size_t size, std::size_t wanted_alignment) {
        const std::size_t step = is_packed ? 1 : wanted_alignment;
        const std::size_t offset = (value.bytes.size() + step - 1) / step * step;
        alignment = std::max(alignment, step);
        value.bytes.resize(offset + size, std::byte{0xA5});
        return offset;
    }

    void add(const std::string& name, std::size_t offset, gx_type type, std::uint32_t length = 0) {
        const char* const text = names.emplace_back(spelled(name, naming)).c_str();
        fields.push_back({naming == Naming::none ? nullptr : text, offset, type, length});
    }
};

Member Inventor::member(const std::string& name, std::string& declaration) {
    const auto any_number = [&]() -> const NumberKind& {
        return number_kinds.at(random_() % number_kinds.size());
    };
    const NumberKind& number = any_number();
    switch (between(0, 6)) {
    case 0:
        declaration = "Level " + name;
        return {Member::Kind::enumeration, name, {{name, GX_TYPE_UINT32, 0, 3}}};
    case 1:
    case 2: {
        const int bits = between(2, 7);
        const bool is_signed = one_in(2);
        declaration = (is_signed ? "int " : "unsigned ") + name + " : " + std::to_string(bits);
        const Leaf leaf = is_signed
                              ? Leaf{name, GX_TYPE_INT32, -(1 << (bits - 1)), (1 << (bits - 1)) - 1}
                              : Leaf{name, GX_TYPE_UINT32, 0, (1 << bits) - 1};
        return {Member::Kind::bit_field, name, {leaf}};
    }
    case 3:
        declaration = number.vector_name + (' ' + name);
        return {Member::Kind::vector,
                name,
                {{name + ".x", number.type, 1, 99}, {name + ".y", number.type, 1, 99}}};
    case 4: {
        const NumberKind& other = any_number();
        declaration = std::string("union { ") + number.name + ' ' + name + "1; " + other.name +
                      ' ' + name + "2; }";
        return {Member::Kind::anonymous_union,
                name,
                {{name + '1', number.type, 1, 99}, {name + '2', other.type, 1, 99}}};
    }
    default:
        declaration = number.name + (' ' + name);
        return {Member::Kind::number, name, {{name, number.type, 1, 99}}};
    }
}

DeviceType Inventor::device_type(const std::string& name) {
    constexpr std::array names = {"width", "height", "gain", "mode", "count"};
    DeviceType type{name, {}, {}};
    std::string declarations;
    std::string reads;
    for (const char* member_name :
         std::span(names).first(static_cast<std::size_t>(between(2, names.size())))) {
        std::string declaration;
        for (const Leaf& leaf :
             type.members.emplace_back(member(member_name, declaration)).leaves) {
            reads += "*out++ = s." + leaf.name + "; ";
        }
        declarations += declaration + "; ";
    }
    type.source = "struct " + name + " { " + declarations + "};\n" + "__device__ " + name + ' ' +
                  name + "_stored;\n" + "__device__ void list(const " + name +
                  "& s, double* out) { " + reads + "}\n" + "__global__ void " + name + "_value(" +
                  name + " s, double* out) { list(s, out); }\n" + "__global__ void " + name +
                  "_pointer(const " + name + "* s, double* out) { list(*s, out); }\n" +
                  "__global__ void " + name + "_variable(double* out) { list(" + name +
                  "_stored, out); }\n";
    return type;
}

gx_type Inventor::host_number_for(Draft& draft, const Member& member, const Leaf& leaf) {
    if (leaf.least < 0 || !one_in(member.kind == Member::Kind::bit_field ? 3 : 10)) {
        return leaf.type;
    }
    draft.value.is_faithful = false;
    return number_kinds.at(random_() % number_kinds.size()).type;
}

void Inventor::add_member(Draft& draft, const Member& member,
                          std::span<HostValue::Expected> expected) {
    const auto store = [&](std::size_t leaf, const NumberKind& kind, std::size_t offset) {
        int number = between(member.leaves[leaf].least, member.leaves[leaf].most);
        if (member.kind == Member::Kind::bit_field && draft.naming != Naming::none && one_in(20)) {
            number = member.leaves[leaf].most + 1;
            draft.value.is_faithful = false;
        }
        kind.store(&draft.value.bytes[offset], number);
        expected[leaf].number = number;
    };
    const bool is_union = member.kind == Member::Kind::anonymous_union;
    // With no names, nothing could say which member of a union a lone field stands for.
    const bool has_whole_union = is_union && (draft.naming == Naming::none || one_in(2));
    const std::size_t used = is_union ? random_() % 2 : 0;
    const Leaf& leaf = member.leaves[used];
    const NumberKind& kind =
        kind_of(has_whole_union ? leaf.type : host_number_for(draft, member, leaf));

    if (member.kind == Member::Kind::vector) {
        const std::size_t offset = draft.make_room(2 * kind.size, 2 * kind.size);
        const std::array<gx_field, 2> pair{
            {{"X", 0, kind.type, 0}, {"Y", kind.size, kind.type, 0}}};
        if (one_in(2)) {
            draft.add(member.name, offset, kind.type, 2);
        } else {
            draft.add(member.name, offset,
                      detail::ask<gx_type>(gx_type_define, "Pair", 2 * kind.size, pair.data(), 2U));
        }
        store(0, kind, offset);
        store(1, kind, offset + kind.size);
    } else if (has_whole_union) {
        const std::size_t size =
            std::max(kind_of(member.leaves[0].type).size, kind_of(member.leaves[1].type).size);
        const std::size_t offset = draft.make_room(size, size);
        for (const Leaf& each : member.leaves) {
            draft.add(each.name, offset, each.type);
        }
        store(used, kind, offset);
    } else {
        const std::size_t offset = draft.make_room(kind.size, kind.size);
        draft.add(leaf.name, offset, kind.type);
        store(used, kind, offset);
    }
    if (is_union) {
        expected[1 - used].matters = false;
    }
}

HostValue Inventor::host_value(const DeviceType& device) {
    Draft draft;
    draft.naming = static_cast<Naming>(between(0, 5));
    draft.is_packed = one_in(6);
    draft.value.is_faithful = draft.naming < Naming::none;
    std::vector<std::size_t> first_leaves;
    for (const Member& member : device.members) {
        first_leaves.push_back(draft.value.expected.size());
        draft.value.expected.insert(draft.value.expected.end(), member.leaves.size(),
                                    {member.name, true, {}});
    }

    // Only names can show that a field has moved or is missing.
    std::vector<std::size_t> order(device.members.size());
    std::iota(order.begin(), order.end(), 0);
    if (draft.naming != Naming::none && one_in(2)) {
        for (std::size_t index = order.size() - 1; index > 0; --index) {
            std::swap(order[index], order[random_() % (index + 1)]);
        }
    }
    if (draft.naming != Naming::none && one_in(8)) {
        order.pop_back();
        draft.value.is_faithful = false;
    }
    for (const std::size_t index : order) {
        add_member(draft, device.members[index],
                   std::span(draft.value.expected).subspan(first_leaves[index]));
    }
    draft.make_room(0, draft.alignment);

    const std::string name = "Host" + std::to_string(++host_types_);
    draft.value.type =
        detail::ask<gx_type>(gx_type_define, name.c_str(), draft.value.bytes.size(),
                             draft.fields.data(), static_cast<std::uint32_t>(draft.fields.size()));
    return std::move(draft.value);
}

} // namespace gx::test::random_types
