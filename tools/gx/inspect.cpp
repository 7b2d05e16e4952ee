#include "inspect.hpp"

#include "json.hpp"
#include "names.hpp"

#include <array>
#include <iomanip>
#include <set>
#include <sstream>
#include <unordered_map>

namespace gx::command {
namespace {

// In the order of GX_SIGNATURE_, GX_LAYOUT_ and GX_TYPE_.
constexpr std::array level_words = {"none", "sizes", "kinds", "full"};
constexpr std::array kind_words = {"opaque", "number",  "pointer", "array",
                                   "struct", "texture", "surface", "bits"};
constexpr std::array number_words = {"",       "bool",    "char",     "int8",    "uint8",
                                     "int16",  "uint16",  "int32",    "uint32",  "int64",
                                     "uint64", "float16", "bfloat16", "float32", "float64"};

/// Every type that the kernels reach, numbered, since types may point to themselves.
class TypeList {
public:
    explicit TypeList(Kernels kernels) {
        for (const gx_signature* kernel : kernels) {
            add(parameters_of(*kernel));
        }
        for (std::size_t next = 0; next < types_.size(); ++next) {
            add(types_[next]->element);
            add(fields_of(*types_[next]));
            for (const gx_part& part : parts_of(*types_[next])) {
                add(part.layout);
            }
        }
    }

    const std::vector<const gx_layout*>& all() const { return types_; }
    std::size_t index_of(const gx_layout* type) const { return indices_.at(type); }

private:
    void add(const gx_layout* type) {
        if (type != nullptr && indices_.emplace(type, types_.size()).second) {
            types_.push_back(type);
        }
    }

    void add(Members members) {
        for (const gx_member& member : members) {
            add(member.layout);
        }
    }

    std::vector<const gx_layout*> types_;
    std::unordered_map<const gx_layout*, std::size_t> indices_;
};

struct Row {
    std::string slot;
    std::string offset;
    std::string size;
    std::string content;
};

void print_row(const Row& row, std::ostream& out) {
    out << "  " << std::left << std::setw(row.slot.empty() ? 0 : 11) << row.slot << std::right
        << std::setw(6) << row.offset << std::setw(6) << row.size << "  " << row.content << '\n';
}

std::string declaration_of(const gx_member& member) {
    const std::string name = member.name;
    return printable(member.layout->name + (name.empty() ? "" : " " + name));
}

/// A kernel's parameters also show their slots in the array that gx_launch takes.
void print_members(Members members, std::uint64_t size, bool with_slots, std::ostream& out) {
    const std::string no_slot = with_slots ? " " : "";
    std::uint64_t end = 0;
    const auto pad_to = [&](std::uint64_t offset) {
        if (offset > end) {
            print_row({no_slot, std::to_string(end), std::to_string(offset - end), "(padding)"},
                      out);
        }
    };
    print_row({no_slot, "offset", "size", with_slots ? "the slot points to" : "field"}, out);
    for (std::size_t i = 0; i < members.size(); ++i) {
        const gx_member& member = members[i];
        const bool is_address = with_slots && member.layout->kind == GX_LAYOUT_POINTER;
        pad_to(member.offset);
        print_row({with_slots ? "params[" + std::to_string(i) + "]" : "",
                   std::to_string(member.offset), std::to_string(member.layout->size),
                   declaration_of(member) + (is_address ? " (a device address)" : "")},
                  out);
        end = member.offset + member.layout->size;
    }
    pad_to(size);
}

void print_kernel(const gx_signature& kernel, std::ostream& out) {
    out << printable(kernel.text) << "\n  symbol " << printable(kernel.symbol) << '\n';
    if (kernel.level != GX_SIGNATURE_FULL) {
        out << "  This file does not tell names or types. Source and .gxm files do.\n";
    }
    if (kernel.parameter_count != 0) {
        print_members(parameters_of(kernel), 0, true, out);
    }
}

/// A bit-field's offset is its byte and its first bit there.
void print_parts(const gx_layout& type, std::ostream& out) {
    print_row({"", "offset", "size", "field"}, out);
    for (const auto& [name, offset, layout, first_bit, bit_count] : parts_of(type)) {
        Row row{"", std::to_string(offset), std::to_string(layout->size),
                declaration_of({name, offset, layout})};
        if (bit_count != 0) {
            row.offset += '.' + std::to_string(first_bit);
            row.size = "";
            row.content += " : " + std::to_string(bit_count);
        }
        print_row(row, out);
    }
}

/// Empty for a type that its name says enough of.
std::string drawing_of(const gx_layout& type) {
    std::ostringstream out;
    if (type.enumerator_count != 0) {
        out << "enum " << printable(type.name) << ": " << number_words.at(type.number) << '\n';
        for (const auto& [name, value] : enumerators_of(type)) {
            out << "  " << printable(name) << " = " << value << '\n';
        }
    } else if (type.kind == GX_LAYOUT_STRUCT || type.part_count != 0) {
        out << "struct " << printable(type.name) << ": " << type.size << " bytes, aligned to "
            << type.alignment << '\n';
        if (type.part_count != 0) {
            print_parts(type, out);
        } else {
            print_members(fields_of(type), type.size, false, out);
        }
    }
    return out.str();
}

Json member_json(const gx_member& member, const TypeList& types) {
    return {{"name", member.name},
            {"offset", member.offset},
            {"size", member.layout->size},
            {"type_name", member.layout->name},
            {"type", types.index_of(member.layout)}};
}

Json members_json(Members members, const TypeList& types) {
    Json list = Json::array();
    for (const gx_member& member : members) {
        list.push_back(member_json(member, types));
    }
    return list;
}

Json type_json(const gx_layout& type, const TypeList& types) {
    Json object = {{"name", type.name},
                   {"kind", kind_words.at(type.kind)},
                   {"size", type.size},
                   {"alignment", type.alignment}};
    if (type.kind == GX_LAYOUT_NUMBER) {
        object["number"] = number_words.at(type.number);
    } else if (type.kind == GX_LAYOUT_POINTER) {
        object["element"] = types.index_of(type.element);
        object["element_is_const"] = type.element_is_const != 0;
    } else if (type.kind == GX_LAYOUT_ARRAY) {
        object["element"] = types.index_of(type.element);
        object["length"] = type.length;
    } else if (type.kind == GX_LAYOUT_STRUCT) {
        object["fields"] = members_json(fields_of(type), types);
    }
    for (const auto& [name, offset, layout, first_bit, bit_count] : parts_of(type)) {
        Json& part = object["parts"].emplace_back(member_json({name, offset, layout}, types));
        part["first_bit"] = first_bit;
        part["bit_count"] = bit_count;
    }
    for (const auto& [name, value] : enumerators_of(type)) {
        object["enumerators"][name] = value;
    }
    return object;
}

} // namespace

void print_kernels(Kernels kernels, std::ostream& out) {
    if (kernels.empty()) {
        out << "No kernels are known. A template kernel needs --instantiate, as in "
               "'scale<float>'.\n";
    }
    for (const gx_signature* kernel : kernels) {
        out << (kernel == kernels.front() ? "" : "\n");
        print_kernel(*kernel, out);
    }
    const TypeList types(kernels);
    std::set<std::string> drawn = {""};
    for (const gx_layout* type : types.all()) {
        if (const auto [drawing, is_new] = drawn.insert(drawing_of(*type)); is_new) {
            out << '\n' << *drawing;
        }
    }
}

void print_kernels_json(Kernels kernels, std::ostream& out) {
    const TypeList types(kernels);
    Json document = {{"kernels", Json::array()}, {"types", Json::array()}};
    for (const gx_signature* kernel : kernels) {
        document["kernels"].push_back(
            {{"name", kernel->name},
             {"symbol", kernel->symbol},
             {"signature", kernel->text},
             {"level", level_words.at(kernel->level)},
             {"parameters", members_json(parameters_of(*kernel), types)}});
    }
    for (const gx_layout* type : types.all()) {
        document["types"].push_back(type_json(*type, types));
    }
    print_json(document, out);
}

} // namespace gx::command
