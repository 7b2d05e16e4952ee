#include "msbuild/classes.hpp"

#include "csharp_syntax.hpp"
#include "msbuild/shared_types.hpp"
#include "names.hpp"

#include <algorithm>
#include <sstream>

namespace gx::command::msbuild {
namespace {

constexpr std::string_view shared_class = "GxSharedTypes";
constexpr std::string_view base_class = "global::Gx.Typed.TypedModule";

/// The project's own namespace may have a part called Gx or System.
std::string rooted(const std::string& type) {
    return type.starts_with("Gx.") || type.starts_with("System.") ? "global::" + type : type;
}

/// gx knows a fixed buffer by its one field's name, and that needs neither .NET 8 nor unsafe code.
void print_array_for_old_frameworks(const Declaration& type, std::ostream& out) {
    const std::string element = rooted(type.element);
    const std::string place =
        "global::Gx.Typed.InlineElements.At(ref FixedElementField, index, Length)";
    out << "\n    [global::System.Runtime.InteropServices.StructLayout("
        << "global::System.Runtime.InteropServices.LayoutKind.Explicit, Size = " << type.size
        << ")]\n    public struct " << type.name << "\n    {\n"
        << "        public const int Length = " << type.length << ";\n"
        << "        [global::System.Runtime.InteropServices.FieldOffset(0)] private " << element
        << " FixedElementField;\n        public " << element << " this[int index]\n        {\n"
        << "            get => " << place << ";\n            set => " << place << " = value;\n"
        << "        }\n    }\n";
}

void print_declaration(const Project& project, const Declaration& type, std::ostream& out) {
    if (type.element.empty() || project.has_inline_arrays) {
        csharp::print_type(type, rooted, out);
    } else {
        print_array_for_old_frameworks(type, out);
    }
}

void print_small_floats(bool has_half, bool has_bfloat16, std::ostream& out) {
    if (has_half) {
        csharp::print_bits_type("Half", "__half, which this framework lacks.", rooted, out);
    }
    if (has_bfloat16) {
        csharp::print_bits_type("BFloat16", "__nv_bfloat16: the upper half of a float.", rooted,
                                out);
    }
}

/// A method's parameters after its grid, and the same as a Kernel takes them.
struct Call {
    std::string parameters = "global::Gx.Grid grid"; ///< F# passes no temporary by `in`.
    std::string arguments;

    Call(const Method& method, bool takes_host_data) {
        for (const Slot& parameter : method.parameters) {
            const bool is_wrapped =
                parameter.layout->kind == GX_LAYOUT_POINTER && !parameter.type.empty();
            parameters += ", " + type_of(parameter, takes_host_data) + " " + parameter.name;
            arguments += ", " + parameter.name + (is_wrapped ? ".Value" : "");
        }
    }

    std::string boxed() const {
        return "new object[] {" + (arguments.empty() ? "" : arguments.substr(1)) + " }";
    }

    static std::string type_of(const Slot& parameter, bool takes_host_data) {
        const gx_layout& layout = *parameter.layout;
        switch (layout.kind) {
        case GX_LAYOUT_POINTER: return pointer_type(parameter, takes_host_data);
        case GX_LAYOUT_TEXTURE: return "global::Gx.Texture";
        case GX_LAYOUT_SURFACE: return "global::Gx.Surface";
        default:
            const bool is_bits = layout.number == GX_TYPE_BFLOAT16 ||
                                 (layout.number == GX_TYPE_FLOAT16 && parameter.type == "Half");
            return is_bits ? "float" : rooted(parameter.type);
        }
    }

    static std::string pointer_type(const Slot& parameter, bool takes_host_data) {
        if (parameter.type.empty()) {
            return takes_host_data ? "object" : "global::Gx.GpuResource";
        }
        const char* const host_kind = parameter.layout->element_is_const != 0 ? "Input" : "InOut";
        return std::string("global::Gx.Typed.") + (takes_host_data ? host_kind : "PointerTo") +
               "<" + rooted(parameter.type) + ">";
    }
};

void print_methods(const Method& method, std::size_t index, std::ostream& out) {
    const std::string kernel = "\n        base.KernelAt(" + std::to_string(index) + ").";
    const Call launch(method, false);
    const Call run(method, true);
    out << '\n';
    csharp::print_summary("Queues " + method.comment, out);
    out << "    public void " << method.name << '(' << launch.parameters << ") =>" << kernel
        << "Launch(grid" << launch.arguments << ");\n\n";
    csharp::print_summary("Uploads, runs, waits and copies back: " + method.comment, out);
    out << "    public void " << method.run_name << '(' << run.parameters << ") =>" << kernel
        << "Run(grid, " << run.boxed() << ");\n\n";
    csharp::print_summary("The same, with no thread waiting: " + method.comment, out);
    out << "    public global::System.Threading.Tasks.Task " << method.async_name << '('
        << run.parameters
        << ",\n        global::System.Threading.CancellationToken cancellationToken = default) =>"
        << kernel << "RunAsync(grid, cancellationToken, " << run.boxed() << ");\n";
}

void print_variable(const Variable& variable, std::ostream& out) {
    const std::string type = rooted(variable.type);
    const std::string call = "<" + type + ">(\"" + variable.symbol + '"';
    out << '\n';
    csharp::print_summary(variable.comment, out);
    if (variable.is_array) {
        out << "    public global::Gx.DeviceBuffer<" << type << "> " << variable.name
            << " => base.ArrayAt" << call << ");\n";
        return;
    }
    out << "    public " << type << ' ' << variable.name << "\n    {\n"
        << "        get => base.Module.ReadSymbol" << call << ");\n";
    if (!variable.is_const) {
        out << "        set => base.Module.WriteSymbol" << call << ", value);\n";
    }
    out << "    }\n";
}

std::string whole_file(const std::string& space, const std::string& code) {
    std::ostringstream file;
    file << "// <auto-generated>\n// Written by gx during the build. Do not edit.\n"
            "// </auto-generated>\n#pragma warning disable\n\n";
    csharp::print_in_namespace(space, code, file);
    return std::move(file).str();
}

class Printer {
public:
    Printer(const Project& project, const std::vector<TypedClass>& classes)
        : project_(project), classes_(classes), shared_(find_shared_types(classes)) {}

    std::map<std::string, std::string> print() const {
        std::map<std::string, std::string> files;
        bool is_base_public = false;
        for (std::size_t index = 0; index < classes_.size(); ++index) {
            const Item& item = *classes_[index].item;
            files[item.full_name()] = whole_file(item.names.space, module_class(index));
            is_base_public |= derives_from_shared(index) && !item.is_internal;
        }
        if (!shared_.binding.types.empty()) {
            files[shared_class_name(project_)] =
                whole_file(project_.root_namespace, shared(is_base_public));
        }
        return files;
    }

private:
    bool derives_from_shared(std::size_t index) const { return !shared_.inherited[index].empty(); }

    std::string base_of(std::size_t index) const {
        std::string name = "global::";
        for (const std::string& part : split(shared_class_name(project_), ".")) {
            name += (name.ends_with(':') ? "" : ".") + csharp::escape(part);
        }
        return derives_from_shared(index) ? name : std::string(base_class);
    }

    std::string shared(bool is_public) const {
        std::ostringstream out;
        out << "/// <summary>The structs that several of this project's kernel files have in "
               "common.</summary>\n"
            << (is_public ? "public" : "internal") << " abstract partial class " << shared_class
            << " : " << base_class << "\n{\n    private protected " << shared_class
            << "(global::Gx.GpuContext gpu, global::System.Type owner, string resource, "
               "params string[] kernels)\n        : base(gpu, owner, resource, kernels) { }\n";
        for (const Declaration& type : shared_.binding.types) {
            print_declaration(project_, type, out);
        }
        print_small_floats(!project_.has_half, true, out);
        out << "}\n";
        return std::move(out).str();
    }

    std::string module_class(std::size_t index) const {
        const auto& [item, binding] = classes_[index];
        const std::string name = csharp::escape(item->names.module);
        std::ostringstream out;
        out << "/// <summary>A CudaKernel item's kernels, variables and structs.</summary>\n"
            << (item->is_internal ? "internal" : "public") << " sealed partial class " << name
            << " : " << base_of(index) << "\n{\n";
        csharp::print_summary("Loads the module, which needs no NVRTC.", out);
        out << "    public " << name << "(global::Gx.GpuContext gpu)\n        : base(gpu, typeof("
            << name << "), \"" << item->full_name() << ".gxm\"";
        for (const Method& method : binding.methods) {
            out << ",\n            \"" << method.symbol << '"';
        }
        out << ") { }\n";
        for (std::size_t kernel = 0; kernel < binding.methods.size(); ++kernel) {
            print_methods(binding.methods[kernel], kernel, out);
        }
        for (const Variable& variable : binding.variables) {
            print_variable(variable, out);
        }
        for (const Declaration& type : binding.types) {
            if (!shared_.inherited[index].contains(type.name)) {
                print_declaration(project_, type, out);
            }
        }
        if (!derives_from_shared(index)) {
            print_small_floats(!project_.has_half && csharp::uses_type(binding, "Half"),
                               csharp::uses_type(binding, "BFloat16"), out);
        }
        out << "}\n";
        return std::move(out).str();
    }

    const Project& project_;
    const std::vector<TypedClass>& classes_;
    SharedTypes shared_;
};

} // namespace

TypedClass plan_class(const Project& project, const Item& item, const Program& program) {
    Dialect dialect = csharp::dialect_for(item.names.module);
    dialect.reserved_members = "Module Dispose KernelAt ArrayAt " + std::string(shared_class);
    dialect.reserved_parameters += " cancellationToken";
    dialect.has_run_methods = true;
    if (!project.has_half) {
        dialect.numbers[GX_TYPE_FLOAT16] = "Half";
        dialect.reserved_members += " Half";
    }
    return {&item, plan_embedding(program.kernels(), program.variables(), dialect)};
}

std::map<std::string, std::string> print_classes(const Project& project,
                                                 const std::vector<TypedClass>& classes) {
    return Printer(project, classes).print();
}

std::string shared_class_name(const Project& project) {
    return Item{.names = {std::string(shared_class), project.root_namespace}}.full_name();
}

} // namespace gx::command::msbuild
