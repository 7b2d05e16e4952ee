#include "msbuild/stamp.hpp"

#include "gx/gx.hpp"

#include <algorithm>

namespace gx::command::msbuild {
namespace {

std::string fingerprint(std::string_view bytes) {
    return std::to_string(bytes.size()) + '-' +
           std::to_string(std::hash<std::string_view>()(bytes));
}

} // namespace

Stamp::Stamp(std::filesystem::path file, std::string_view settings)
    : file_(std::move(file)), settings_(fingerprint(settings)) {}

bool Stamp::is_up_to_date() const {
    return read_file(file_) == describe(paths());
}

std::vector<std::string> Stamp::paths() const {
    std::vector<std::string> paths;
    for (const std::string& line : split(read_file(file_).value_or(""), "\n")) {
        if (const std::size_t space = line.find(' '); space != line.npos) {
            paths.push_back(line.substr(space + 1));
        }
    }
    return paths;
}

void Stamp::begin() {
    std::filesystem::remove(file_);
    began_ = std::filesystem::file_time_type::clock::now();
}

void Stamp::end(const std::vector<std::string>& inputs, const std::filesystem::path& output) const {
    std::vector<std::string> all = inputs;
    all.push_back(detail::utf8(output));
    const std::string text = describe(all);

    const auto ended = std::filesystem::file_time_type::clock::now();
    const auto was_saved_meanwhile = [&](const std::string& path) {
        std::error_code absent;
        const auto saved = std::filesystem::last_write_time(path_of(path), absent);
        return !absent && saved > began_ && saved <= ended;
    };
    if (std::ranges::none_of(inputs, was_saved_meanwhile)) {
        write_file(file_, text);
    }
}

std::string Stamp::describe(const std::vector<std::string>& paths) const {
    std::string text = settings_ + '\n';
    for (const std::string& path : paths) {
        const std::optional<std::string> bytes = read_file(path_of(path));
        text += (bytes ? fingerprint(*bytes) : "absent") + ' ' + path + '\n';
    }
    return text;
}

} // namespace gx::command::msbuild
