#include "command.hpp"

#include "binding.hpp"
#include "info.hpp"
#include "inspect.hpp"
#include "names.hpp"
#include "programs.hpp"

#include <CLI/CLI.hpp>

namespace gx::command {
namespace {

CLI::Validator matching(bool (*accepts)(std::string_view), const std::string& expected) {
    const auto complain = [=](const std::string& text) {
        return accepts(text) ? std::string() : "'" + text + "' is not " + expected;
    };
    return {complain, ""};
}

/// An option that may be repeated, and takes one value each time so that FILE can follow it.
CLI::Option* add_repeatable(CLI::App& command, const std::string& flags,
                            std::vector<std::string>& values, const std::string& value_name,
                            const std::string& help) {
    return command.add_option(flags, values, help)->allow_extra_args(false)->type_name(value_name);
}

class CommandLine {
public:
    CommandLine(std::ostream& out, std::ostream& errors) : out_(out), errors_(errors) {
        app_.allow_windows_style_options(false);
        app_.set_version_flag("--version", std::string("gx ") + gx_version());
        app_.require_subcommand(0, 1);
        add_info();
        add_inspect();
        add_bind();
        add_build();
    }

    int run(const std::vector<std::string>& arguments) {
        try {
            app_.parse(std::vector(arguments.rbegin(), arguments.rend()));
        } catch (const CLI::ParseError& error) {
            return app_.exit(error, out_, errors_) == 0 ? 0 : exit_usage;
        }
        if (app_.get_subcommands().empty()) {
            errors_ << app_.help();
            return exit_usage;
        }
        return 0;
    }

private:
    void add_info() {
        CLI::App& info = *app_.add_subcommand("info", "Show the devices, driver, NVRTC and cache");
        info.add_flag("--json", as_json_, "Print JSON");
        info.callback([this] {
            const auto print = as_json_ ? print_info_json : print_info;
            print(installation(), devices(), out_);
        });
    }

    void add_inspect() {
        CLI::App& inspect =
            *app_.add_subcommand("inspect", "Show each kernel's parameters and struct layouts");
        inspect.add_flag("--json", as_json_, "Print JSON");
        add_input(inspect, "A .cu, .gxm, PTX, cubin or fatbin file");
        inspect.callback([this] {
            const auto print = as_json_ ? print_kernels_json : print_kernels;
            print(read_program(input_, errors_).kernels(), out_);
        });
    }

    void add_bind() {
        CLI::App& bind =
            *app_.add_subcommand("bind", "Print mirror structs and a typed method for each kernel");
        bind.add_option("--lang", language_, "The language to write")
            ->required()
            ->check(CLI::IsMember({"csharp", "pascal"}));
        bind.add_option("--name", names_.module,
                        "The class or unit; by default SaxpyModule for saxpy.cu")
            ->check(matching(is_identifier, "an identifier"));
        bind.add_option("--namespace", names_.space, "The namespace of the class or unit")
            ->check(matching(is_dotted_name, "identifiers joined by dots"));
        add_input(bind, "A .cu or .gxm file");
        bind.callback([this] {
            if (names_.module.empty()) {
                const std::string stem = detail::utf8(path_of(input_.file).stem());
                names_.module = pascal_case(stem + " module");
            }
            const auto print = language_ == "csharp" ? print_csharp : print_pascal;
            print(read_program(input_, errors_).kernels(), names_, out_);
        });
    }

    void add_build() {
        CLI::App& build =
            *app_.add_subcommand("build", "Compile a module file, which loads without NVRTC");
        build.add_option("-o,--output", output_, "The .gxm file to write")->required();
        add_repeatable(build, "--arch", architectures_, "LIST",
                       "Add cubins, as in 86,90 or sm_90 or all; without it there is only PTX")
            ->delimiter(',')
            ->check(matching(is_architecture, "an architecture such as 90 or sm_90, or all"));
        add_input(build, "A CUDA C++ file");
        build.callback([this] { build_module(input_, architectures_, output_, errors_); });
    }

    void add_input(CLI::App& command, const std::string& help) {
        CompileOptions& options = input_.options;
        command.add_option("FILE", input_.file, help)->required();
        add_repeatable(command, "-D,--define", options.defines, "NAME[=VALUE]", "Define a macro");
        add_repeatable(command, "-I,--include", input_.include_folders, "FOLDER",
                       "Look for headers there");
        add_repeatable(command, "--instantiate", options.instantiations, "KERNEL",
                       "Compile a template kernel, as in 'scale<float>'");
        add_repeatable(command, "--nvrtc", options.options, "FLAG",
                       "Give NVRTC a flag, as in --nvrtc=--use_fast_math");
        command.add_flag("--as-written", options.as_written,
                         "Refuse host code, and do not set it aside");
    }

    std::ostream& out_;
    std::ostream& errors_;
    CLI::App app_{"Inspects, binds and builds CUDA kernels.", "gx"};
    Input input_;
    bool as_json_ = false;
    std::string language_;
    BindingNames names_;
    std::string output_;
    std::vector<std::string> architectures_;
};

} // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors) {
    try {
        const int status = CommandLine(out, errors).run(arguments);
        if (!out.flush()) {
            throw std::runtime_error("The output could not be written. Is the disk full?");
        }
        return status;
    } catch (const std::exception& error) {
        errors << "gx: " << error.what() << '\n';
        return exit_failure;
    }
}

} // namespace gx::command
