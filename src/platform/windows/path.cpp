#include "platform/path.hpp"

#include "platform/windows/system_path.hpp"

#include <windows.h>

#include <algorithm>

namespace gx::platform {
namespace {

constexpr std::wstring_view verbatim_prefix = LR"(\\?\)";
constexpr std::wstring_view verbatim_share_prefix = LR"(\\?\UNC\)";
constexpr std::wstring_view share_prefix = LR"(\\)";

std::wstring with_backslashes(const Path& path) {
    std::wstring text = path.native();
    std::ranges::replace(text, L'/', L'\\');
    return text;
}

/// Windows takes a path that starts with \\?\ as it stands, so that ".." and "/" fail in it.
std::wstring without_verbatim_prefix(const Path& path) {
    std::wstring text = with_backslashes(path);
    if (text.starts_with(verbatim_share_prefix)) {
        return text.replace(0, verbatim_share_prefix.size(), share_prefix);
    }
    const bool names_drive = text.find(L':') == verbatim_prefix.size() + 1;
    return text.starts_with(verbatim_prefix) && names_drive ? text.substr(verbatim_prefix.size())
                                                            : text;
}

} // namespace

bool is_absolute(const Path& path) {
    return path.is_absolute() || with_backslashes(path).starts_with(share_prefix);
}

Path absolute_path(const Path& path) {
    const std::wstring given = without_verbatim_prefix(path);
    std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
    const auto capacity = static_cast<DWORD>(full.size());
    full.resize(
        std::min(GetFullPathNameW(given.c_str(), capacity, full.data(), nullptr), capacity));
    return full;
}

Path join_paths(const Path& folder, const Path& name) {
    return is_absolute(name) ? name : folder / name;
}

Path normal_path(const Path& path) {
    return is_absolute(path) ? absolute_path(path) : path.lexically_normal();
}

std::wstring system_path(const Path& path) {
    // A folder's name must leave room for a short file name.
    constexpr std::size_t longest_plain_path = MAX_PATH - 13;
    std::wstring full = absolute_path(path).native();
    if (full.size() <= longest_plain_path || full.starts_with(verbatim_prefix)) {
        return full;
    }
    return full.starts_with(share_prefix)
               ? full.replace(0, share_prefix.size(), verbatim_share_prefix)
               : full.insert(0, verbatim_prefix);
}

} // namespace gx::platform
