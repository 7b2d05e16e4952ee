#include "binding.hpp"
#include "names.hpp"

#include <algorithm>
#include <sstream>

namespace gx::command {
namespace csharp {
namespace {

constexpr std::string_view keywords =
    " __arglist __makeref __reftype __refvalue abstract as base bool break byte case catch char"
    " checked class const continue decimal default delegate do double else enum event explicit"
    " extern false finally fixed float for foreach goto if implicit in int interface internal is"
    " lock long namespace new null object operator out override params private protected public"
    " readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this"
    " throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while ";

constexpr std::string_view pointer_type = R"(
    /// <summary>What a pointer parameter takes: any buffer of T, or <c>default</c> for null.</summary>
    public readonly struct PointerTo<T> where T : unmanaged
    {
        internal readonly Gx.GpuResource Buffer;

        private PointerTo(Gx.GpuResource buffer) => Buffer = buffer;

        public static implicit operator PointerTo<T>(Gx.DeviceBuffer<T> buffer) => new PointerTo<T>(buffer);
        public static implicit operator PointerTo<T>(Gx.PitchedBuffer<T> buffer) => new PointerTo<T>(buffer);
        public static implicit operator PointerTo<T>(Gx.HostBuffer<T> buffer) => new PointerTo<T>(buffer);
    }
)";

// gx checks only the size of a struct whose fields overlap, so this one matches __nv_bfloat16.
constexpr std::string_view bfloat16_type = R"(
    /// <summary>__nv_bfloat16: the upper half of a float.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 2)]
    public struct BFloat16
    {
        [FieldOffset(0)] public ushort Bits;
        [FieldOffset(0)] public short SignedBits;
    }
)";

std::string escape(const std::string& identifier) {
    return has_word(keywords, identifier) ? "@" + identifier : identifier;
}

Dialect dialect_for(const BindingNames& names) {
    return {.ignores_case = false,
            .reserved = "Gx System PointerTo BFloat16 LayoutKind StructLayoutAttribute "
                        "FieldOffsetAttribute _kernels _element Equals Finalize GetHashCode "
                        "GetType MemberwiseClone ReferenceEquals ToString " +
                        names.module,
            .escape = escape,
            .numbers = {"", "bool", "sbyte", "sbyte", "byte", "short", "ushort", "int", "uint",
                        "long", "ulong", "System.Half", "BFloat16", "float", "double",
                        "Gx.DevicePointer"},
            .vector_prefix = "Gx.",
            .type_prefix = "",
            .declares_padding = false};
}

void print_summary(const std::string& comment, std::ostream& out) {
    out << "    /// <summary>";
    for (const char c : comment) {
        switch (c) {
        case '<': out << "&lt;"; break;
        case '>': out << "&gt;"; break;
        case '&': out << "&amp;"; break;
        default: out << c;
        }
    }
    out << "</summary>\n";
}

void print_type(const Declaration& type, std::ostream& out) {
    out << '\n';
    if (!type.element.empty()) {
        out << "    [System.Runtime.CompilerServices.InlineArray(" << type.length << ")]\n"
            << "    public struct " << type.name << "\n    {\n"
            << "        private " << type.element << " _element;\n    }\n";
        return;
    }
    print_summary(type.comment, out);
    out << "    [StructLayout(LayoutKind.Explicit, Size = " << type.size << ")]\n"
        << "    public struct " << type.name << "\n    {\n";
    for (const Slot& field : type.fields) {
        out << "        [FieldOffset(" << field.offset << ")] public " << field.type << ' '
            << field.name << ";\n";
    }
    out << "    }\n";
}

std::string parameter_type(const Slot& parameter) {
    switch (parameter.layout->kind) {
    case GX_LAYOUT_POINTER:
        return parameter.type.empty() ? "Gx.GpuResource" : "PointerTo<" + parameter.type + ">";
    case GX_LAYOUT_TEXTURE: return "Gx.Texture";
    case GX_LAYOUT_SURFACE: return "Gx.Surface";
    default: return parameter.layout->number == GX_TYPE_BFLOAT16 ? "float" : parameter.type;
    }
}

void print_method(const Method& method, std::size_t index, std::ostream& out) {
    out << '\n';
    print_summary(method.comment, out);
    out << "    public void " << method.name << "(in Gx.Grid grid";
    for (const Slot& parameter : method.parameters) {
        out << ", " << parameter_type(parameter) << ' ' << parameter.name;
    }
    out << ") =>\n        _kernels[" << index << "].Launch(grid";
    for (const Slot& parameter : method.parameters) {
        const bool is_wrapped = parameter_type(parameter).starts_with("PointerTo<");
        out << ", " << parameter.name << (is_wrapped ? ".Buffer" : "");
    }
    out << ");\n";
}

bool uses_bfloat16(const Binding& binding) {
    const auto has_one = [](const std::vector<Slot>& slots) {
        return std::ranges::count(slots, "BFloat16", &Slot::type) != 0;
    };
    return std::ranges::any_of(binding.methods, has_one, &Method::parameters) ||
           std::ranges::any_of(binding.types, has_one, &Declaration::fields) ||
           std::ranges::count(binding.types, "BFloat16", &Declaration::element) != 0;
}

void print_class(const Binding& binding, const std::string& name, std::ostream& out) {
    out << "/// <summary>A module's kernels, as typed methods. They end with the "
           "module.</summary>\n"
        << "public sealed partial class " << name << "\n{\n"
        << "    private readonly Gx.Kernel[] _kernels;\n\n"
        << "    public " << name << "(Gx.GpuModule module) => _kernels = new[]\n    {\n";
    for (const Method& method : binding.methods) {
        out << "        module[\"" << method.symbol << "\"],\n";
    }
    out << "    };\n";
    for (std::size_t i = 0; i < binding.methods.size(); ++i) {
        print_method(binding.methods[i], i, out);
    }
    for (const Declaration& type : binding.types) {
        print_type(type, out);
    }
    out << (uses_bfloat16(binding) ? bfloat16_type : "") << pointer_type << "}\n";
}

/// Braces, which .NET Framework's C# 7.3 needs.
void print_in_namespace(const std::string& space, const std::string& code, std::ostream& out) {
    std::istringstream parts(space);
    const char* separator = "namespace ";
    for (std::string part; std::getline(parts, part, '.'); separator = ".") {
        out << separator << escape(part);
    }
    out << "\n{\n";
    std::istringstream lines(code);
    for (std::string line; std::getline(lines, line);) {
        out << (line.empty() ? "" : "    ") << line << '\n';
    }
    out << "}\n";
}

} // namespace
} // namespace csharp

void print_csharp(Kernels kernels, const BindingNames& names, std::ostream& out) {
    std::ostringstream code;
    csharp::print_class(plan_binding(kernels, csharp::dialect_for(names)),
                        csharp::escape(names.module), code);
    out << "// <auto-generated>\n// Written by gx bind. Do not edit.\n// </auto-generated>\n"
           "#pragma warning disable CS1591 // Not every member has a comment.\n\n"
           "using System.Runtime.InteropServices;\n\n";
    if (names.space.empty()) {
        out << code.str();
    } else {
        csharp::print_in_namespace(names.space, code.str(), out);
    }
}

} // namespace gx::command
