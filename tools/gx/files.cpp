#include "files.hpp"

#include "gx/gx.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>

namespace gx::command {
namespace {

namespace fs = std::filesystem;

std::error_code write_bytes(const fs::path& file, std::string_view bytes) {
    errno = 0;
    std::ofstream stream(file, std::ios::binary);
    stream << bytes;
    stream.close();
    return stream ? std::error_code()
                  : std::error_code(errno != 0 ? errno : EIO, std::generic_category());
}

std::error_code replace_file(const fs::path& file, std::string_view bytes) {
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

} // namespace

fs::path path_of(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::optional<std::string> read_file(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
        return std::nullopt;
    }
    const std::ifstream stream(file, std::ios::binary);
    std::ostringstream bytes;
    bytes << stream.rdbuf();
    return stream ? std::optional(std::move(bytes).str()) : std::nullopt;
}

std::vector<std::string> read_lines(const fs::path& file) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    const std::optional<std::string> bytes = read_file(file);
    if (!bytes) {
        throw std::runtime_error("Cannot read '" + detail::utf8(file) + "'.");
    }
    std::string_view text = *bytes;
    if (text.find('\0') != text.npos) {
        throw std::runtime_error("'" + detail::utf8(file) +
                                 "' holds NUL bytes, as UTF-16 does. Save it as UTF-8.");
    }
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    return split(text, "\r\n");
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t start = text.find_first_not_of(separators); start != text.npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        parts.emplace_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return parts;
}

void write_file(const fs::path& file, std::string_view bytes) {
    if (const std::error_code error = replace_file(file, bytes)) {
        throw std::runtime_error("Cannot write '" + detail::utf8(file) + "': " + error.message() +
                                 ".");
    }
}

void update_file(const fs::path& file, std::string_view bytes) {
    if (read_file(file) != bytes) {
        write_file(file, bytes);
    }
}

} // namespace gx::command
