#include "embed.hpp"
#include "names.hpp"

namespace gx::command {
namespace pascal {
namespace {

// The reserved words of Delphi and Free Pascal, and the directives that can start or follow a
// member.
constexpr std::string_view keywords =
    " absolute abstract alias and array as asm assembler at automated begin bitpacked case cdecl"
    " class const constref constructor cppclass cppdecl cvar default deprecated destructor dispid"
    " dispinterface div do downto dynamic else end enumerator except experimental export exports"
    " external far file final finalization finally for forward function generic goto helper if"
    " implementation in index inherited initialization inline interface interrupt iocheck is"
    " label library local message mod near nil noreturn nostackframe not object of oldfpccall on"
    " operator or otherwise out overload override packed pascal platform private procedure"
    " program property protected public published raise record register reintroduce repeat"
    " resourcestring safecall sealed set shl shr softfloat specialize static stdcall strict"
    " string syscall then threadvar to try type unimplemented unit unsafe until uses var varargs"
    " vectorcall virtual weakexternal while winapi with xor ";

constexpr std::string_view unit_start = R"(
{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

interface

uses
  Gx;

type
  // What a pointer parameter takes: any buffer of T, or its Null.
  TPointerTo<T> = record
  private
    FArgument: TGxArg;
  public
    class operator Implicit(const Buffer: TGxBuffer<T>): TPointerTo<T>;
    class operator Implicit(const Buffer: TGxPitchedBuffer<T>): TPointerTo<T>;
    class operator Implicit(const Buffer: TGxHostBuffer<T>): TPointerTo<T>;
    class function Null: TPointerTo<T>; static;
  end;
)";

constexpr std::string_view null_pointer = R"(
class function TPointerTo<T>.Null: TPointerTo<T>;
begin
  Result.FArgument := TGxArg.Null;
end;
)";

std::string escape(const std::string& identifier) {
    return has_word(keywords, lower_case(identifier)) ? "&" + identifier : identifier;
}

Dialect dialect_for(const BindingNames& names) {
    std::string reserved = "Gx System Self Create FKernels Byte Boolean Int8 UInt8 Int16 UInt16 "
                           "Int32 UInt32 Int64 UInt64 Single Double TPointerTo TGxArg TGxGrid "
                           "TGxHalf TGxBFloat16 TGxBuffer TGxHostBuffer TGxPitchedBuffer IGxKernel "
                           "IGxModule IGxTexture IGxSurface";
    for (const char* word :
         {"Char", "UChar", "Short", "UShort", "Int", "UInt", "Long", "ULong", "Float", "Double"}) {
        for (const char count : {'2', '3', '4'}) {
            reserved += std::string(" TGx") + word + count;
        }
    }
    return {.ignores_case = true,
            .reserved = reserved + " " + names.module + " T" + names.module,
            .escape = escape,
            .numbers = {"", "Boolean", "Int8", "Int8", "UInt8", "Int16", "UInt16", "Int32",
                        "UInt32", "Int64", "UInt64", "TGxHalf", "TGxBFloat16", "Single", "Double",
                        "UInt64"},
            .vector_prefix = "TGx",
            .type_prefix = "T",
            .declares_padding = true};
}

void print_type(const Declaration& type, std::ostream& out) {
    out << '\n';
    if (!type.element.empty()) {
        out << "  " << type.name << " = array[" << type.first_index << ".."
            << type.first_index + type.length - 1 << "] of " << type.element << ";\n";
        return;
    }
    out << "  // " << type.comment << "\n  " << type.name << " = packed record\n";
    for (const Slot& field : type.fields) {
        const bool is_address = field.layout != nullptr && field.layout->kind == GX_LAYOUT_POINTER;
        out << "    " << field.name << ": " << field.type
            << (is_address ? "; // A device address.\n" : ";\n");
    }
    out << "  end;\n";
}

/// Records go by value: Free Pascal for Win64 crashes on a const record that holds just a Single.
std::string declaration_of(const Slot& parameter) {
    const std::string start = parameter.name + ": ";
    switch (parameter.layout->kind) {
    case GX_LAYOUT_POINTER:
        return parameter.type.empty() ? start + "UInt64"
                                      : "const " + start + "TPointerTo<" + parameter.type + ">";
    case GX_LAYOUT_TEXTURE: return "const " + start + "IGxTexture";
    case GX_LAYOUT_SURFACE: return "const " + start + "IGxSurface";
    default: return start + parameter.type;
    }
}

std::string argument_for(const Slot& parameter) {
    const gx_layout& layout = *parameter.layout;
    if (layout.kind == GX_LAYOUT_POINTER) {
        return parameter.type.empty() ? "TGxArg.Address(" + parameter.name + ")"
                                      : parameter.name + ".FArgument";
    }
    const bool is_half = layout.number == GX_TYPE_FLOAT16 || layout.number == GX_TYPE_BFLOAT16;
    const bool converts_itself = (layout.kind == GX_LAYOUT_NUMBER && !is_half) ||
                                 layout.kind == GX_LAYOUT_TEXTURE ||
                                 layout.kind == GX_LAYOUT_SURFACE;
    return converts_itself ? parameter.name
                           : "TGxArg.From<" + parameter.type + ">(" + parameter.name + ")";
}

/// Appends an item to a list, on a new line if the last one would grow too long.
void append_wrapped(std::string& text, const std::string& item, std::size_t indent) {
    constexpr std::size_t width = 96;
    const std::size_t column = text.size() - (text.rfind('\n') + 1);
    text += column + item.size() > width ? "\n" + std::string(indent, ' ') : " ";
    text += item;
}

std::string heading(const std::string& start, const Method& method, std::size_t indent) {
    std::string text = start + method.name + "(const Grid: TGxGrid";
    for (const Slot& parameter : method.parameters) {
        append_wrapped(text += ';', declaration_of(parameter), indent);
    }
    return text + ");\n";
}

/// A literal holds at most 255 characters.
std::string literal(const std::string& symbol) {
    constexpr std::size_t piece = 200;
    std::string text = "'" + symbol.substr(0, piece) + "'";
    for (std::size_t at = piece; at < symbol.size(); at += piece) {
        text += " +\n    '" + symbol.substr(at, piece) + "'";
    }
    return text;
}

std::string type_of(const Variable& variable) {
    return variable.is_array ? "TGxBuffer<" + variable.type + ">" : variable.type;
}

bool has_setter(const Variable& variable) {
    return !variable.is_array && !variable.is_const;
}

std::string getter_heading(const std::string& owner, const Variable& variable) {
    return "function " + owner + variable.getter + ": " + type_of(variable) + ";\n";
}

std::string setter_heading(const std::string& owner, const Variable& variable) {
    return "procedure " + owner + variable.setter + "(Value: " + variable.type + ");\n";
}

void print_properties(const Binding& binding, std::ostream& out) {
    out << "    property Module: IGxModule read FModule;\n";
    for (const Variable& variable : binding.variables) {
        out << "    // " << variable.comment << "\n    property " << variable.name << ": "
            << type_of(variable) << " read " << variable.getter
            << (has_setter(variable) ? " write " + variable.setter : "") << ";\n";
    }
}

std::string constructor_parameter(bool holds_module) {
    return holds_module ? "const Gpu: IGxContext" : "const Module: IGxModule";
}

void print_record(const Binding& binding, const std::string& name, bool holds_module,
                  std::ostream& out) {
    print_type({.name = binding.kernel_array,
                .element = "IGxKernel",
                .length = std::max<std::size_t>(binding.methods.size(), 1)},
               out);
    out << "\n  // A module's kernels, as typed methods.\n  " << name << " = record\n  private\n"
        << "    FKernels: " << binding.kernel_array << ";\n"
        << (holds_module ? "    FModule: IGxModule;\n" : "");
    for (const Variable& variable : binding.variables) {
        out << "    " << getter_heading("", variable)
            << (has_setter(variable) ? "    " + setter_heading("", variable) : "");
    }
    out << "  public\n    constructor Create(" << constructor_parameter(holds_module) << ");\n";
    for (const Method& method : binding.methods) {
        out << "    // " << method.comment << '\n' << heading("    procedure ", method, 6);
    }
    if (holds_module) {
        print_properties(binding, out);
    }
    out << "  end;\n";
}

void print_accessors(const Variable& variable, const std::string& owner, std::ostream& out) {
    const std::string symbol = literal(variable.symbol);
    out << '\n' << getter_heading(owner, variable) << "begin\n";
    if (variable.is_array) {
        out << "  Result := " << type_of(variable) << ".OfSymbol(FModule, " << symbol << ");\n";
    } else {
        out << "  Result := System.Default(" << variable.type << ");\n  FModule.ReadSymbol("
            << symbol << ", TGxArg.Ref<" << variable.type << ">(Result));\n";
    }
    out << "end;\n";
    if (has_setter(variable)) {
        out << '\n'
            << setter_heading(owner, variable) << "begin\n  FModule.WriteSymbol(" << symbol
            << ", TGxArg.From<" << variable.type << ">(Value));\nend;\n";
    }
}

void print_pointer_bodies(std::ostream& out) {
    for (const char* buffer : {"TGxBuffer", "TGxPitchedBuffer", "TGxHostBuffer"}) {
        out << "\nclass operator TPointerTo<T>.Implicit(const Buffer: " << buffer
            << "<T>): TPointerTo<T>;\nbegin\n  Result.FArgument := Buffer;\nend;\n";
    }
    out << null_pointer;
}

void print_bodies(const Binding& binding, const std::string& name, bool holds_module,
                  std::ostream& out) {
    out << "\nconstructor " << name << ".Create(" << constructor_parameter(holds_module)
        << ");\nbegin\n"
        << (holds_module ? "  FModule := Gpu.Load(GxImage);\n" : "");
    for (std::size_t i = 0; i < binding.methods.size(); ++i) {
        out << "  FKernels[" << i << "] := Module[" << literal(binding.methods[i].symbol) << "];\n";
    }
    out << "end;\n";
    for (std::size_t i = 0; i < binding.methods.size(); ++i) {
        std::string call = "  FKernels[" + std::to_string(i) + "].Launch(Grid, [";
        for (const Slot& parameter : binding.methods[i].parameters) {
            if (call.ends_with('[')) {
                call += argument_for(parameter);
            } else {
                append_wrapped(call += ',', argument_for(parameter), 4);
            }
        }
        out << '\n'
            << heading("procedure " + name + ".", binding.methods[i], 2) << "begin\n"
            << call << "]);\nend;\n";
    }
    for (const Variable& variable : binding.variables) {
        print_accessors(variable, name + ".", out);
    }
}

/// With an empty `image`, the record is given its module.
void print_unit(const Binding& binding, const BindingNames& names, std::string_view image,
                std::ostream& out) {
    const std::string record = escape("T" + names.module);
    out << "unit " << names.space << (names.space.empty() ? "" : ".") << escape(names.module)
        << ";\n"
        << unit_start;
    for (const Declaration& type : binding.types) {
        print_type(type, out);
    }
    print_record(binding, record, !image.empty(), out);
    out << "\nimplementation\n";
    if (!image.empty()) {
        out << "\nconst\n  GxImage: array[0.." << image.size() - 1 << "] of Byte = (";
        print_bytes(image, out);
        out << ");\n";
    }
    print_pointer_bodies(out);
    print_bodies(binding, record, !image.empty(), out);
    out << "\nend.\n";
}

} // namespace
} // namespace pascal

void print_pascal(Kernels kernels, const BindingNames& names, std::ostream& out) {
    const Binding binding = plan_binding(kernels, pascal::dialect_for(names));
    out << "// Written by gx bind. Do not edit.\n";
    pascal::print_unit(binding, names, "", out);
}

void print_pascal_unit(const Program& program, const BindingNames& names, std::ostream& out) {
    Dialect dialect = pascal::dialect_for(names);
    dialect.reserved_members = "Module FModule GxImage IGxContext";
    const Binding binding = plan_embedding(program.kernels(), program.variables(), dialect);
    out << embed_notice;
    pascal::print_unit(binding, names, image_of(program), out);
}

} // namespace gx::command
