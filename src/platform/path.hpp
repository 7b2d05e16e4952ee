#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gx::platform {

using Path = std::filesystem::path;

/// Paths cross the ABI as UTF-8, which is not what Windows takes a narrow string to be.
inline Path to_path(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

inline std::string to_utf8(const Path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

// Use these, and those of files.hpp, on paths that users give. MinGW's std::filesystem does not
// know \\server\share or \\?\, and takes them for paths on the current drive.

bool is_absolute(const Path& path);
Path absolute_path(const Path& path);

/// `name` itself if it is absolute.
Path join_paths(const Path& folder, const Path& name);

/// Without "." and "..", by its text alone.
Path normal_path(const Path& path);

} // namespace gx::platform
