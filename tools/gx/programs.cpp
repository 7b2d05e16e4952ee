#include "programs.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <optional>
#include <random>
#include <set>

namespace gx::command {
namespace {

namespace fs = std::filesystem;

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
        } else {
            const gx_installation found = installation();
            numbers.insert(found.architectures, found.architectures + found.architecture_count);
        }
    }
    return {numbers.begin(), numbers.end()};
}

Program compile(const Input& input, std::span<const std::uint32_t> architectures,
                std::ostream& log) {
    CompileOptions options = input.options;
    for (const std::string& folder : input.include_folders) {
        options.include_folders.push_back(path_of(folder));
    }
    Program program = Program::build(path_of(input.file), options, architectures);
    if (const std::string_view warnings = program.log(); !warnings.empty()) {
        log << warnings << (warnings.ends_with('\n') ? "" : "\n");
    }
    return program;
}

std::error_code write_bytes(const fs::path& file, std::span<const std::byte> bytes) {
    errno = 0;
    std::ofstream stream(file, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    stream.close();
    return stream ? std::error_code()
                  : std::error_code(errno != 0 ? errno : EIO, std::generic_category());
}

std::error_code replace_file(const fs::path& file, std::span<const std::byte> bytes) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(file, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        // A rename would replace the link, pipe or device itself.
        return write_bytes(file, bytes);
    }
    const fs::path draft = fs::path(file) += "." + std::to_string(std::random_device()());
    std::error_code error = write_bytes(draft, bytes);
    if (!error) {
        fs::rename(draft, file, error);
    }
    fs::remove(draft, ignored);
    return error;
}

bool is_source(const fs::path& file) {
    std::string extension = detail::utf8(file.extension());
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return extension == ".cu" || extension == ".cuh";
}

} // namespace

fs::path path_of(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

bool is_architecture(std::string_view text) {
    return text == "all" || architecture_number(text);
}

Program read_program(const Input& input, std::ostream& log) {
    if (is_source(path_of(input.file))) {
        return compile(input, {}, log);
    }
    const CompileOptions& options = input.options;
    if (!input.include_folders.empty() || !options.defines.empty() || !options.options.empty() ||
        !options.instantiations.empty() || options.as_written) {
        throw std::runtime_error("Compile options need a .cu or .cuh file, and '" + input.file +
                                 "' is not one. Leave them out, or name the source.");
    }
    return Program::open(path_of(input.file));
}

void build_module(const Input& input, const std::vector<std::string>& architectures,
                  const std::string& output, std::ostream& log) {
    std::error_code ignored;
    if (is_source(path_of(output)) ||
        fs::equivalent(path_of(input.file), path_of(output), ignored)) {
        throw std::runtime_error("The output '" + output +
                                 "' would replace source. Give it a name that ends in .gxm.");
    }
    const Program program = compile(input, architecture_numbers(architectures), log);
    if (const std::error_code error = replace_file(path_of(output), program.image())) {
        throw std::runtime_error("Cannot write '" + output + "': " + error.message() + ".");
    }
}

} // namespace gx::command
