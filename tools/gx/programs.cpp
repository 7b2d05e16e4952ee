#include "programs.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <set>

namespace gx::command {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view how_to_get_nvrtc =
    "Compiling kernels needs NVRTC, on this machine alone. Install the CUDA toolkit, 12 or 13, "
    "from https://developer.nvidia.com/cuda-downloads, or NVRTC alone with "
    "'conda install -c conda-forge cuda-nvrtc cuda-cudart-dev'. "
    "If gx does not find it then, set GX_NVRTC to its folder.\n";

std::optional<std::uint32_t> architecture_number(std::string_view text) {
    if (text.starts_with("sm_")) {
        text.remove_prefix(3);
    }
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_whole = error == std::errc() && end == text.data() + text.size();
    return is_whole && number != 0 ? std::optional(number) : std::nullopt;
}

std::vector<std::uint32_t> architecture_numbers(const std::vector<std::string>& names) {
    std::set<std::uint32_t> numbers;
    for (const std::string& name : names) {
        if (const auto number = architecture_number(name)) {
            numbers.insert(*number);
        } else if (name != "ptx") {
            // A cubin also runs on the later GPUs of its major version.
            const gx_installation found = installation();
            std::set<std::uint32_t> majors;
            for (const std::uint32_t known :
                 std::set(found.architectures, found.architectures + found.architecture_count)) {
                if (majors.insert(known / 10).second || name == "all") {
                    numbers.insert(known);
                }
            }
        }
    }
    return {numbers.begin(), numbers.end()};
}

Program compile(const Input& input, std::span<const std::uint32_t> architectures) {
    CompileOptions options = input.options;
    for (const std::string& folder : input.include_folders) {
        options.include_folders.push_back(path_of(folder));
    }
    return Program::build(path_of(input.file), options, architectures);
}

bool compiles_for(Input input, std::uint32_t architecture) {
    input.options.options.push_back("-arch=compute_" + std::to_string(architecture));
    try {
        compile(input, {});
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// NVRTC 12 knows GPUs that lack what kernels now take for granted, such as atomicAdd of a double.
/// Those are given up unasked, but not the CPU device.
Program compile_for_every_gpu(const Input& input) {
    constexpr std::uint32_t as_the_cpu_device = 75;
    std::vector<std::uint32_t> architectures = architecture_numbers({"all-major"});
    while (true) {
        try {
            return compile(input, architectures);
        } catch (const Error& error) {
            if (error.status() != GX_ERROR_COMPILE || architectures.empty() ||
                !compiles_for(input, architectures.back())) {
                throw;
            }
            if (architectures.front() >= as_the_cpu_device) {
                const std::string message = error.what();
                throw Error(error.status(),
                            "Cannot compile " + input.file +
                                ". It compiles for the newest GPUs, but not for all. Name the "
                                "architectures that it is for, such as 90." +
                                message.substr(std::min(message.find('\n'), message.size())));
            }
        }
        architectures.erase(architectures.begin());
        if (architectures.front() > as_the_cpu_device) {
            architectures.insert(architectures.begin(), as_the_cpu_device);
        }
    }
}

bool is_source(const fs::path& file) {
    std::string extension = detail::utf8(file.extension());
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension == ".cu" || extension == ".cuh";
}

} // namespace

bool is_architecture(std::string_view text) {
    return text == "all" || text == "all-major" || text == "ptx" || architecture_number(text);
}

Program read_program(const Input& input, std::ostream& log) {
    if (is_source(path_of(input.file))) {
        Program program = compile(input, {});
        print_log(program, log);
        return program;
    }
    const CompileOptions& options = input.options;
    if (!input.include_folders.empty() || !options.defines.empty() || !options.options.empty() ||
        !options.instantiations.empty() || options.as_written) {
        throw std::runtime_error("Compile options need a .cu or .cuh file, and '" + input.file +
                                 "' is not one. Leave them out, or name the source.");
    }
    return Program::open(path_of(input.file));
}

Program build_for_embedding(const Input& input, const std::vector<std::string>& architectures) {
    try {
        return architectures.empty() ? compile_for_every_gpu(input)
                                     : compile(input, architecture_numbers(architectures));
    } catch (const Error& error) {
        if (error.status() == GX_ERROR_UNAVAILABLE && installation().compiler_version == 0) {
            throw Error(error.status(), std::string(how_to_get_nvrtc) + error.what());
        }
        throw;
    }
}

void build_module(const Input& input, const std::vector<std::string>& architectures,
                  const std::string& output, std::ostream& log) {
    std::error_code ignored;
    if (is_source(path_of(output)) ||
        fs::equivalent(path_of(input.file), path_of(output), ignored)) {
        throw std::runtime_error("The output '" + output +
                                 "' would replace source. Give it a name that ends in .gxm.");
    }
    const Program program = compile(input, architecture_numbers(architectures));
    print_log(program, log);
    write_file(path_of(output), image_of(program));
}

void print_log(const Program& program, std::ostream& log) {
    if (const std::string_view warnings = program.log(); !warnings.empty()) {
        log << warnings << (warnings.ends_with('\n') ? "" : "\n");
    }
}

std::string_view image_of(const Program& program) {
    const std::span<const std::byte> image = program.image();
    return {reinterpret_cast<const char*>(image.data()), image.size()};
}

} // namespace gx::command
