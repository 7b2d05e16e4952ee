#include "csharp_syntax.hpp"

#include "names.hpp"

#include <algorithm>
#include <sstream>

namespace gx::command::csharp {
namespace {

constexpr std::string_view keywords =
    " __arglist __makeref __reftype __refvalue abstract as base bool break byte case catch char"
    " checked class const continue decimal default delegate do double else enum event explicit"
    " extern false finally fixed float for foreach goto if implicit in int interface internal is"
    " lock long namespace new null object operator out override params private protected public"
    " readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this"
    " throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while ";

/// Code that roots its types has no `using` either.
std::string interop_name(const std::string& name, Spelling spell) {
    const std::string full = "System.Runtime.InteropServices." + name;
    return spell(full) == full ? name : spell(full);
}

void print_struct_start(std::string_view name, std::uint64_t size, Spelling spell,
                        std::ostream& out) {
    out << "    [" << interop_name("StructLayout", spell) << '('
        << interop_name("LayoutKind", spell) << ".Explicit, Size = " << size << ")]\n"
        << "    public struct " << name << "\n    {\n";
}

void print_field(const Slot& field, Spelling spell, std::ostream& out) {
    out << "        [" << interop_name("FieldOffset", spell) << '(' << field.offset << ")] public "
        << spell(field.type) << ' ' << field.name << ";\n";
}

} // namespace

std::string escape(const std::string& identifier) {
    return has_word(keywords, identifier) ? "@" + identifier : identifier;
}

Dialect dialect_for(const std::string& class_name) {
    return {.ignores_case = false,
            .reserved = "Gx System PointerTo BFloat16 LayoutKind StructLayoutAttribute "
                        "FieldOffsetAttribute _kernels _element Equals Finalize GetHashCode "
                        "GetType MemberwiseClone ReferenceEquals ToString " +
                        class_name,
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

void print_type(const Declaration& type, Spelling spell, std::ostream& out) {
    out << '\n';
    if (!type.element.empty()) {
        out << "    [" << spell("System.Runtime.CompilerServices.InlineArray") << '(' << type.length
            << ")]\n    public struct " << type.name << "\n    {\n"
            << "        private " << spell(type.element) << " _element;\n    }\n";
        return;
    }
    print_summary(type.comment, out);
    print_struct_start(type.name, type.size, spell, out);
    for (const Slot& field : type.fields) {
        print_field(field, spell, out);
    }
    out << "    }\n";
}

// gx checks only the size of a struct whose fields overlap, so this one matches either small float.
void print_bits_type(const std::string& name, const std::string& comment, Spelling spell,
                     std::ostream& out) {
    print_type({.name = name,
                .comment = comment,
                .size = 2,
                .fields = {{"Bits", "ushort"}, {"SignedBits", "short"}}},
               spell, out);
}

bool uses_type(const Binding& binding, std::string_view type) {
    const auto has_one = [&](const std::vector<Slot>& slots) {
        return std::ranges::count(slots, type, &Slot::type) != 0;
    };
    return std::ranges::any_of(binding.methods, has_one, &Method::parameters) ||
           std::ranges::any_of(binding.types, has_one, &Declaration::fields) ||
           std::ranges::count(binding.types, type, &Declaration::element) != 0 ||
           std::ranges::count(binding.variables, type, &Variable::type) != 0;
}

/// Braces, which .NET Framework's C# 7.3 needs.
void print_in_namespace(const std::string& space, const std::string& code, std::ostream& out) {
    if (space.empty()) {
        out << code;
        return;
    }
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

} // namespace gx::command::csharp
