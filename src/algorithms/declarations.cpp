#include "algorithms/declarations.hpp"

#include "algorithms/elements.hpp"
#include "compiler/source/lexer.hpp"
#include "transfer/packing/host_types.hpp"

#include <array>

namespace gx::algorithms {
namespace {

constexpr std::string_view reserved_words =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t "
    "class compl const const_cast constexpr continue decltype default delete do double "
    "dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "register reinterpret_cast return short signed sizeof static static_assert static_cast struct "
    "switch template this thread_local throw true try typedef typeid typename union unsigned using "
    "virtual void volatile wchar_t while xor xor_eq NULL NAN INFINITY NDEBUG gx user";

constexpr std::array built_in_names = {
    "unsigned char",  "bool",  "char",     "signed char",       "unsigned char",      "short",
    "unsigned short", "int",   "unsigned", "long long",         "unsigned long long", "__half",
    "__nv_bfloat16",  "float", "double",   "unsigned long long"};

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/// NVRTC takes no others.
bool is_name_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// The name itself if C++ allows it and it is free, or else one as near to it as can be.
std::string claim_name(std::string_view wanted, std::set<std::string>& taken) {
    std::string name(wanted);
    std::ranges::replace_if(name, std::not_fn(is_name_letter), '_');
    if (name.empty() || is_digit(name.front())) {
        name.insert(0, "_");
    }
    while (!is_usable_name(name) || !taken.insert(name).second) {
        name += '_';
    }
    return name;
}

struct Field {
    std::string type;
    std::string name;
    std::uint64_t offset;
    std::uint64_t size;
    std::uint32_t length;
};

/// "float2" for a struct like CUDA's, whose fields may be X and Y. Otherwise nothing.
std::string vector_name(const transfer::HostType& type) {
    constexpr std::array stems = {"",          "",       "",    "char",  "uchar",
                                  "short",     "ushort", "int", "uint",  "longlong",
                                  "ulonglong", "",       "",    "float", "double"};
    const std::size_t count = type.fields.size();
    const gx_type element = count >= 2 && count <= 4 ? type.fields.front().type : GX_TYPE_UNKNOWN;
    if (element >= stems.size() || *stems.at(element) == '\0') {
        return "";
    }
    for (std::size_t index = 0; index < count; ++index) {
        const gx_field& field = type.fields[index];
        const std::string_view name = field.name != nullptr ? field.name : "";
        const bool is_named_so = name.empty() ||
                                 name == std::string_view("xyzw").substr(index, 1) ||
                                 name == std::string_view("XYZW").substr(index, 1);
        if (!is_named_so || field.type != element || field.length != 0 ||
            field.offset != index * type.layout.size / count) {
            return "";
        }
    }
    const bool is_dense = type.layout.size == count * transfer::host_type(element).layout.size;
    return is_dense ? concat(stems.at(element), count) : "";
}

/// Each field has both its spellings, and the struct converts to and from CUDA's.
std::string vector_members(const std::string& name, const std::string& vector,
                           std::vector<Field>& fields) {
    std::string text;
    std::vector<std::string> names;
    std::vector<std::string> copies;
    for (Field& field : fields) {
        const std::size_t index = names.size();
        field.name = names.emplace_back(1, "xyzw"[index]);
        copies.push_back(concat(field.name, "(from.", field.name, ')'));
        text += concat("    union { ", field.type, ' ', field.name, ", ", "XYZW"[index], "; };\n");
    }
    return concat(text, "    __device__ ", name, "(::", vector, " from) : ", join(copies, ", "),
                  " {}\n    __device__ operator ::", vector, "() const { return {",
                  join(names, ", "), "}; }\n");
}

/// Gaps are members too, so that no copy drops them. Of fields that overlap, the first stays.
std::string plain_members(std::vector<Field>& fields, std::uint64_t size) {
    std::vector<Field> by_offset = fields;
    std::ranges::stable_sort(by_offset, {}, &Field::offset);
    std::string text;
    std::uint64_t end = 0;
    const auto fill_up_to = [&](std::uint64_t offset) {
        if (offset > end) {
            text += concat("    unsigned char gx_gap", end, '[', offset - end, "];\n");
        }
    };
    for (const Field& field : by_offset) {
        if (field.offset < end) {
            std::erase_if(fields, [&](const Field& other) { return other.name == field.name; });
            continue;
        }
        fill_up_to(field.offset);
        text += concat("    ", field.type, ' ', field.name,
                       field.length != 0 ? concat('[', field.length, ']') : "", ";\n");
        end = field.offset + field.size;
    }
    fill_up_to(size);
    return text;
}

/// Takes a value for each field, of any type that converts, as in Peak{i, x}.
std::string constructors(const std::string& name, const std::vector<Field>& fields) {
    if (fields.empty() || std::ranges::any_of(fields, &Field::length)) {
        return "";
    }
    std::vector<std::string> types;
    std::vector<std::string> parameters;
    std::vector<std::string> initializers;
    for (const Field& field : fields) {
        const std::size_t index = types.size();
        types.push_back(concat("class gx_Given", index));
        parameters.push_back(concat("gx_Given", index, " gx_given", index));
        initializers.push_back(concat(field.name, "(gx_given", index, ')'));
    }
    return concat("    ", name, "() = default;\n    template <", join(types, ", "), ">\n    ",
                  fields.size() == 1 ? "explicit " : "", "__device__ ", name, '(',
                  join(parameters, ", "), ") : ", join(initializers, ", "), " {}\n");
}

/// Field by field. It is a template so that a part with no sum is an error only where one is asked.
std::string sum_operator(const std::string& name, const std::vector<Field>& fields) {
    if (fields.empty()) {
        return "";
    }
    std::string text =
        concat("    template <class gx_Self = ", name, ">\n    __device__ gx_Self ", "operator+(",
               name, " gx_other) const {\n        gx_Self gx_sum = *this;\n");
    for (const Field& field : fields) {
        const std::string part = concat(field.name, field.length != 0 ? "[gx_at]" : "");
        text += concat("        for (unsigned gx_at = 0; gx_at < ", std::max(field.length, 1U),
                       "; ++gx_at) gx_sum.", part, " = gx_sum.", part, " + gx_other.", part, ";\n");
    }
    return text + "        return gx_sum;\n    }\n";
}

} // namespace

bool is_usable_name(std::string_view name) {
    return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_name_letter) &&
           !compiler::is_one_of(name, reserved_words);
}

std::string Declarations::name_of(gx_type type) {
    if (type < built_in_names.size()) {
        has_short_floats_ |= type == GX_TYPE_FLOAT16 || type == GX_TYPE_BFLOAT16;
        return built_in_names.at(type);
    }
    if (!names_.contains(type)) {
        names_.emplace(type, "user::" + declare_struct(type));
    }
    return names_.at(type);
}

std::string Declarations::operand_name_of(gx_type type) {
    const std::string name = name_of(type);
    return type == GX_TYPE_FLOAT16 || type == GX_TYPE_BFLOAT16 ? "float" : name;
}

std::string Declarations::includes() const {
    return has_short_floats_ ? "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n" : "";
}

std::string Declarations::declare_struct(gx_type type) {
    const transfer::HostType& described = transfer::host_type(type);
    std::set<std::string> member_names;
    std::vector<Field> fields;
    for (const reflect::Member& member : reflect::members_of(described.layout)) {
        const gx_field& field = described.fields[fields.size()];
        const std::string wanted =
            member.name.empty() ? concat("field", fields.size()) : member.name;
        fields.push_back({name_of(field.type), claim_name(wanted, member_names), field.offset,
                          member.type->size, field.length});
    }
    std::string name = claim_name(described.layout.name, taken_);
    while (member_names.contains(name)) {
        name = claim_name(name, taken_);
    }

    const std::string vector = vector_name(described);
    std::string members = vector.empty() ? plain_members(fields, described.layout.size)
                                         : vector_members(name, vector, fields);
    members += constructors(name, fields) + sum_operator(name, fields);
    structs_ += concat("#pragma pack(push, ", alignment_of(type), ")\nstruct ", name, " {\n",
                       members, "};\n#pragma pack(pop)\nstatic_assert(sizeof(", name,
                       ") == ", described.layout.size, ");\n");
    return name;
}

} // namespace gx::algorithms
