#pragma once

#include "platform/path.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace gx::platform {

struct FileStatus {
    std::uint64_t size = 0;
    std::int64_t write_time = 0; ///< In the system's own ticks.
};

/// Nothing unless `file` is a regular file, or a link to one.
std::optional<FileStatus> status_of_file(const Path& file);

inline bool is_file(const Path& file) {
    return status_of_file(file).has_value();
}

/// Whether anything has that name.
bool path_exists(const Path& path);

/// One spelling for all the paths of a file: absolute, with links followed where they can be.
Path real_path(const Path& file);

/// Reads a whole file into `bytes`. One longer than `most_bytes` is an error.
std::error_code read_file(const Path& file, std::uint64_t most_bytes, std::string& bytes);

/// Writes a file that does not exist yet, for its owner alone. Returns whether all was written.
bool write_new_file(const Path& file, std::string_view bytes);

// These three do nothing where they fail.
void touch_file(const Path& file);
void replace_file(const Path& from, const Path& to);
void remove_file(const Path& file);

/// What `folder` holds, or nothing if it cannot be read. The standard library's iterator ends the
/// process when it runs out of memory.
std::vector<Path> list_folder(const Path& folder);

/// Makes `folder`, if it is missing, so that only this user can enter it.
void make_private_folder(const Path& folder);

/// Whether `folder` exists, and no other user can put files in it.
bool is_private_folder(const Path& folder);

} // namespace gx::platform
