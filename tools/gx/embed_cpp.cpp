#include "embed.hpp"
#include "names.hpp"

#include <algorithm>
#include <sstream>

namespace gx::command {
namespace cpp {
namespace {

/// GX_STRUCT takes no more.
constexpr std::size_t most_described_fields = 80;

std::string as_it_is(const std::string& identifier) {
    return identifier;
}

// The names come from C++, so only the words that are joined here could make a keyword.
Dialect dialect_for(const BindingNames& names) {
    return {.ignores_case = false,
            .reserved = "gx std kernels_ module_ " + names.module,
            .escape = as_it_is,
            .numbers = {"", "bool", "char", "std::int8_t", "std::uint8_t", "std::int16_t",
                        "std::uint16_t", "std::int32_t", "std::uint32_t", "std::int64_t",
                        "std::uint64_t", "gx::Half", "gx::BFloat16", "float", "double",
                        "gx::DeviceAddress"},
            .declares_padding = false,
            .is_cpp = true,
            .reserved_members = "module co_await co_return co_yield const_cast dynamic_cast "
                                "reinterpret_cast static_assert static_cast thread_local"};
}

std::string scoped(const std::string& dotted_name) {
    std::string name;
    for (const std::string& part : split(dotted_name, ".")) {
        name += (name.empty() ? "" : "::") + part;
    }
    return name;
}

std::string parts_namespace(const BindingNames& names) {
    return scoped(names.space + "." + names.module + "_parts");
}

std::uint64_t alignment_of(const Slot& field) {
    return field.is_bytes ? 1 : std::max<std::uint64_t>(field.layout->alignment, 1);
}

/// Bit-fields with no name take no initialiser, so the struct's braces list only its own fields.
void print_padding(std::uint64_t from, std::uint64_t to, std::uint64_t alignment,
                   std::ostream& out) {
    if ((from + alignment - 1) / alignment * alignment != to) {
        for (; from < to; ++from) {
            out << "    std::uint8_t : 8;\n";
        }
    }
}

void print_struct(const Declaration& type, std::ostream& out) {
    const std::uint64_t alignment = std::max<std::uint64_t>(type.alignment, 1);
    const bool is_packed = std::ranges::any_of(type.fields, [&](const Slot& field) {
        return field.offset % alignment_of(field) != 0 || alignment_of(field) > alignment;
    });
    out << (is_packed ? "#pragma pack(push, 1)\n" : "") << "/// " << type.comment << ".\n"
        << "struct alignas(" << alignment << ") " << type.name << " {\n";
    std::uint64_t end = 0;
    for (const Slot& field : type.fields) {
        print_padding(end, field.offset, is_packed ? 1 : alignment_of(field), out);
        out << "    " << field.type << ' ' << field.name << ";\n";
        end = field.offset + field.layout->size;
    }
    print_padding(end, type.size, alignment, out);
    out << "};\n"
        << (is_packed ? "#pragma pack(pop)\n" : "") << "static_assert(sizeof(" << type.name
        << ") == " << type.size << ");\nGX_STRUCT(" << type.name;
    if (type.fields.size() <= most_described_fields && !type.fields.front().is_bytes) {
        for (const Slot& field : type.fields) {
            out << ", " << field.name;
        }
    }
    out << ");\n";
}

void print_type(const Declaration& type, std::ostream& out) {
    out << '\n';
    if (type.element.empty()) {
        print_struct(type, out);
    } else {
        out << "using " << type.name << " = std::array<" << type.element << ", " << type.length
            << ">;\n";
    }
}

bool is_struct(const Slot& parameter) {
    return parameter.layout->kind == GX_LAYOUT_STRUCT || parameter.layout->kind == GX_LAYOUT_OPAQUE;
}

std::string parameter_type(const Slot& parameter) {
    const gx_layout& layout = *parameter.layout;
    switch (layout.kind) {
    case GX_LAYOUT_POINTER:
        return "const gx::PointerTo<" + (parameter.type.empty() ? "void" : parameter.type) +
               "> auto&";
    case GX_LAYOUT_TEXTURE: return "const gx::Texture&";
    case GX_LAYOUT_SURFACE: return "const gx::Surface&";
    default:
        const bool is_half = layout.number == GX_TYPE_FLOAT16 || layout.number == GX_TYPE_BFLOAT16;
        return is_half ? "float" : parameter.type;
    }
}

/// A struct's parameter is a template's, so that it takes the type from the kernel's own header
/// too.
void print_method(const Method& method, std::size_t index, std::ostream& out) {
    std::ostringstream templates;
    std::string parameters = "const gx::Grid& grid";
    std::string arguments = "grid";
    for (const Slot& parameter : method.parameters) {
        std::string type = parameter_type(parameter);
        if (is_struct(parameter)) {
            const std::string name = "GxStructAt" + std::to_string(parameter.offset);
            templates << (templates.view().empty() ? "    template <" : ", ") << "gx::StructLike<"
                      << type << "> " << name << " = " << type;
            type = "const " + name + "&";
        }
        parameters += ", " + type + " " + parameter.name;
        arguments += ", " + parameter.name;
    }
    out << "\n    /// " << method.comment << ".\n"
        << templates.view() << (templates.view().empty() ? "" : ">\n");
    out << "    void " << method.name << '(' << parameters << ") const {\n"
        << "        kernels_[" << index << "].launch(" << arguments << ");\n    }\n";
}

void print_variable(const Variable& variable, std::ostream& out) {
    const std::string& type = variable.type;
    const std::string symbol = '"' + variable.symbol + '"';
    out << "\n    /// " << variable.comment << ".\n";
    if (variable.is_array) {
        out << "    gx::DeviceSpan<" << type << "> " << variable.name
            << "() const { return module_.symbol<" << type << ">(" << symbol << "); }\n";
        return;
    }
    out << "    " << type << ' ' << variable.name << "() const { return module_.read<" << type
        << ">(" << symbol << "); }\n";
    if (!variable.is_const) {
        out << "    void " << variable.setter << "(const " << type
            << "& value) const { module_.write(" << symbol << ", value); }\n";
    }
}

void print_class(const Binding& binding, const BindingNames& names, std::ostream& out) {
    const std::string parts = "::" + parts_namespace(names) + "::";
    out << "/// A compiled module, with its kernels and variables as typed members.\nclass "
        << names.module << " {\npublic:\n";
    for (const Declaration& type : binding.types) {
        out << "    using " << type.name << " = " << parts << type.name << ";\n";
    }
    out << "\n    explicit " << names.module << "(const gx::Context& gpu)\n"
        << "        : module_(gpu.load(" << parts << "gx_image())),\n          kernels_{";
    for (const Method& method : binding.methods) {
        out << "\n              module_[\"" << method.symbol << "\"],";
    }
    out << "} {}\n\n    const gx::Module& module() const noexcept { return module_; }\n";
    for (std::size_t index = 0; index < binding.methods.size(); ++index) {
        print_method(binding.methods[index], index, out);
    }
    for (const Variable& variable : binding.variables) {
        print_variable(variable, out);
    }
    out << "\nprivate:\n    gx::Module module_;\n    std::array<gx::Kernel, "
        << binding.methods.size() << "> kernels_;\n};\n";
}

} // namespace
} // namespace cpp

void print_cpp_header(const Program& program, const BindingNames& names, std::ostream& out) {
    const Binding binding =
        plan_embedding(program.kernels(), program.variables(), cpp::dialect_for(names));
    out << embed_notice << "#pragma once\n\n#include <gx/gx.hpp>\n\nnamespace "
        << cpp::parts_namespace(names) << " {\n\nstd::span<const std::byte> gx_image();\n";
    for (const Declaration& type : binding.types) {
        cpp::print_type(type, out);
    }
    out << "\n}\n\n"
        << (names.space.empty() ? "" : "namespace " + cpp::scoped(names.space) + " {\n\n");
    cpp::print_class(binding, names, out);
    out << (names.space.empty() ? "" : "\n}\n");
}

void print_cpp_source(const Program& program, const BindingNames& names, std::ostream& out) {
    out << embed_notice << "#include <cstddef>\n#include <span>\n\nnamespace "
        << cpp::parts_namespace(names) << " {\n\nstatic const unsigned char bytes[] = {";
    print_bytes(image_of(program), out);
    out << "};\n\nstd::span<const std::byte> gx_image();\n\n"
           "std::span<const std::byte> gx_image() {\n"
           "    return std::as_bytes(std::span(bytes));\n}\n\n}\n";
}

} // namespace gx::command
