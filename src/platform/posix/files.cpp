#include "platform/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>

namespace gx::platform {
namespace {

class Descriptor {
public:
    Descriptor(const Path& file, int flags) noexcept
        : number_(open(file.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {}

    ~Descriptor() {
        if (is_open()) {
            close(number_);
        }
    }

    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    bool is_open() const noexcept { return number_ >= 0; }
    int number() const noexcept { return number_; }

private:
    int number_;
};

std::error_code last_file_error() {
    return {errno, std::generic_category()};
}

} // namespace

std::optional<FileStatus> status_of_file(const Path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    // Unsigned, since a file may claim any date.
    const auto seconds = static_cast<std::uint64_t>(status.st_mtim.tv_sec);
    const auto nanoseconds = static_cast<std::uint64_t>(status.st_mtim.tv_nsec);
    return FileStatus{static_cast<std::uint64_t>(status.st_size),
                      static_cast<std::int64_t>(seconds * 1'000'000'000 + nanoseconds)};
}

bool path_exists(const Path& path) {
    return access(path.c_str(), F_OK) == 0;
}

Path real_path(const Path& file) {
    std::error_code error;
    Path real = std::filesystem::canonical(file, error);
    return error ? absolute_path(file) : real;
}

std::error_code read_file(const Path& file, std::uint64_t most_bytes, std::string& bytes) {
    const Descriptor input(file, O_RDONLY);
    struct stat status{};
    if (!input.is_open() || fstat(input.number(), &status) != 0) {
        return last_file_error();
    }
    // The size is only a guess: a pipe has none, and a file may grow.
    const auto expected = static_cast<std::uint64_t>(status.st_size);
    std::uint64_t length = 0;
    bytes.clear();
    while (std::max(length, expected) <= most_bytes) {
        if (length == bytes.size()) {
            bytes.resize(std::min(std::max(expected, 2 * length), most_bytes) + 1);
        }
        const ssize_t count = read(input.number(), bytes.data() + length, bytes.size() - length);
        if (count == 0) {
            bytes.resize(length);
            return {};
        }
        if (count < 0 && errno != EINTR) {
            return last_file_error();
        }
        length += static_cast<std::uint64_t>(std::max<ssize_t>(count, 0));
    }
    return std::make_error_code(std::errc::file_too_large);
}

bool write_new_file(const Path& file, std::string_view bytes) {
    const Descriptor output(file, O_WRONLY | O_CREAT | O_EXCL);
    while (output.is_open() && !bytes.empty()) {
        const ssize_t count = write(output.number(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    }
    return output.is_open();
}

void touch_file(const Path& file) {
    // The kernel's own "now" is too coarse to order files that are used one after another.
    std::error_code ignored;
    std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), ignored);
}

void replace_file(const Path& from, const Path& to) {
    std::error_code ignored;
    std::filesystem::rename(from, to, ignored);
}

void remove_file(const Path& file) {
    unlink(file.c_str());
}

std::vector<Path> list_folder(const Path& folder) {
    const auto close_stream = [](DIR* stream) { closedir(stream); };
    const std::unique_ptr<DIR, decltype(close_stream)> stream(opendir(folder.c_str()));
    std::vector<Path> paths;
    while (const dirent* entry = stream ? readdir(stream.get()) : nullptr) {
        const std::string_view name = static_cast<const char*>(entry->d_name);
        if (name != "." && name != "..") {
            paths.push_back(folder / name);
        }
    }
    return paths;
}

void make_private_folder(const Path& folder) {
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno == ENOENT && folder.has_relative_path()) {
        make_private_folder(folder.parent_path());
        mkdir(folder.c_str(), S_IRWXU);
    }
}

bool is_private_folder(const Path& folder) {
    struct stat status{};
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
           status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

} // namespace gx::platform
