#include "command.hpp"

#include "embed.hpp"
#include "info.hpp"
#include "inspect.hpp"
#include "msbuild/build_step.hpp"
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

/// Only for embed, since the older commands have always taken @ as the start of a file's name.
std::vector<std::string> with_response_files(const std::vector<std::string>& arguments) {
    std::vector<std::string> all;
    for (const std::string& argument : arguments) {
        if (argument.starts_with('@') && arguments.front() == "embed") {
            std::ranges::copy(read_lines(path_of(argument.substr(1))), std::back_inserter(all));
        } else {
            all.push_back(argument);
        }
    }
    return all;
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
        add_embed();
        add_msbuild();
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
        return status_;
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
                names_.module = class_name_for(input_.file);
            }
            const auto print = language_ == "csharp" ? print_csharp : print_pascal;
            print(read_program(input_, errors_).kernels(), names_, out_);
        });
    }

    void add_build() {
        CLI::App& build =
            *app_.add_subcommand("build", "Compile a module file, which loads without NVRTC");
        build.add_option("-o,--output", output_, "The .gxm file to write")->required();
        add_architectures(build, "without it there is only PTX");
        add_input(build, "A CUDA C++ file");
        build.callback([this] { build_module(input_, architectures_, output_, errors_); });
    }

    void add_embed() {
        CLI::App& embed = *app_.add_subcommand(
            "embed", "Write Pascal or C++ that holds a compiled module and its typed wrapper");
        embed.add_option("-o,--output", output_, "The .pas file, or the .hpp that gets a .cpp too")
            ->required();
        embed
            .add_option("--name", names_.module,
                        "The C++ class; by default SaxpyModule for saxpy.cu")
            ->check(matching(is_identifier, "an identifier"));
        embed.add_option("--namespace", names_.space, "The namespace of the C++ class")
            ->transform(
                [](const std::string& name) { return CLI::detail::join(split(name, ":"), "."); })
            ->check(matching(is_dotted_name, "identifiers joined by :: or dots"));
        embed.add_option("--depfile", dependency_file_, "Also write a make rule for its headers");
        add_architectures(embed, "by default all-major");
        add_input(embed, "A CUDA C++ file");
        embed.footer("An argument @FILE stands for the lines of that file, each one argument.");
        embed.callback([this] {
            embed_module(input_, {output_, dependency_file_, names_, architectures_}, errors_);
        });
    }

    // An empty group keeps it out of the help.
    void add_msbuild() {
        CLI::App& step =
            *app_.add_subcommand("msbuild", "The NuGet package's build step")->group("");
        step.add_option("FILE", input_.file, "What Gx.Kernels.targets wrote")->required();
        step.callback(
            [this] { status_ = msbuild::build_project(input_.file, out_) ? 0 : exit_failure; });
    }

    void add_architectures(CLI::App& command, const std::string& otherwise) {
        add_repeatable(command, "--arch", architectures_, "LIST",
                       "Add cubins, as in 86,90 or sm_90, all, all-major or ptx; " + otherwise)
            ->delimiter(',')
            ->check(matching(is_architecture, "an architecture such as 90 or sm_90, or all"));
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
    std::string dependency_file_;
    int status_ = 0;
};

} // namespace

int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors) {
    try {
        const int status = CommandLine(out, errors).run(with_response_files(arguments));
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
