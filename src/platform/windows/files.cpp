#include "platform/files.hpp"

#include "platform/windows/system_path.hpp"

#include <windows.h>

#include <algorithm>
#include <memory>

namespace gx::platform {
namespace {

constexpr std::uint64_t largest_transfer = 1 << 30;

struct CloseFile {
    void operator()(HANDLE file) const noexcept { CloseHandle(file); }
};

using File = std::unique_ptr<void, CloseFile>;

/// Others may rename or delete the file meanwhile, as they may elsewhere.
File open_file(const Path& file, DWORD access, DWORD disposition) {
    HANDLE handle = CreateFileW(system_path(file).c_str(), access,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
    return File(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

/// The system's own messages are in the local code page, so these stand in for them.
std::error_code last_file_error() {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_INVALID_NAME: return std::make_error_code(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED: return std::make_error_code(std::errc::permission_denied);
    case ERROR_SHARING_VIOLATION: return std::make_error_code(std::errc::device_or_resource_busy);
    default: return std::make_error_code(std::errc::io_error);
    }
}

std::uint64_t join_halves(DWORD high, DWORD low) {
    return std::uint64_t{high} << 32 | low;
}

} // namespace

std::optional<FileStatus> status_of_file(const Path& file) {
    // A folder does not open this way, and a link is followed.
    const File opened = open_file(file, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!opened || GetFileInformationByHandle(opened.get(), &facts) == 0) {
        return std::nullopt;
    }
    const FILETIME& time = facts.ftLastWriteTime;
    return FileStatus{
        join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
        static_cast<std::int64_t>(join_halves(time.dwHighDateTime, time.dwLowDateTime))};
}

bool path_exists(const Path& path) {
    return GetFileAttributesW(system_path(path).c_str()) != INVALID_FILE_ATTRIBUTES;
}

Path real_path(const Path& file) {
    constexpr DWORD capacity = 32768;
    std::wstring name(capacity, L'\0');
    const File opened = open_file(file, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    const DWORD length =
        opened ? GetFinalPathNameByHandleW(opened.get(), name.data(), capacity, 0) : 0;
    return absolute_path(length != 0 && length < capacity ? Path(name.substr(0, length)) : file);
}

std::error_code read_file(const Path& file, std::uint64_t most_bytes, std::string& bytes) {
    const File input = open_file(file, GENERIC_READ, OPEN_EXISTING);
    LARGE_INTEGER size{};
    if (!input || GetFileSizeEx(input.get(), &size) == 0) {
        return last_file_error();
    }
    const auto expected = static_cast<std::uint64_t>(size.QuadPart);
    if (expected > std::min(most_bytes, largest_transfer)) {
        return std::make_error_code(std::errc::file_too_large);
    }
    bytes.resize(expected);
    DWORD count = 0;
    if (ReadFile(input.get(), bytes.data(), static_cast<DWORD>(expected), &count, nullptr) == 0) {
        return last_file_error();
    }
    bytes.resize(count);
    return {};
}

bool write_new_file(const Path& file, std::string_view bytes) {
    const File output = open_file(file, GENERIC_WRITE, CREATE_NEW);
    const auto size = static_cast<DWORD>(std::min<std::uint64_t>(bytes.size(), largest_transfer));
    DWORD count = 0;
    return output && WriteFile(output.get(), bytes.data(), size, &count, nullptr) != 0 &&
           count == bytes.size();
}

void touch_file(const Path& file) {
    if (const File opened = open_file(file, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING)) {
        FILETIME now{};
        GetSystemTimePreciseAsFileTime(&now);
        SetFileTime(opened.get(), nullptr, nullptr, &now);
    }
}

void replace_file(const Path& from, const Path& to) {
    MoveFileExW(system_path(from).c_str(), system_path(to).c_str(), MOVEFILE_REPLACE_EXISTING);
}

void remove_file(const Path& file) {
    DeleteFileW(system_path(file).c_str());
}

std::vector<Path> list_folder(const Path& folder) {
    WIN32_FIND_DATAW entry{};
    HANDLE first = FindFirstFileW(system_path(folder / "*").c_str(), &entry);
    if (first == INVALID_HANDLE_VALUE) {
        return {};
    }
    const auto close_search = [](HANDLE search) { FindClose(search); };
    const std::unique_ptr<void, decltype(close_search)> search(first);
    std::vector<Path> paths;
    do {
        const std::wstring_view name = static_cast<const wchar_t*>(entry.cFileName);
        if (name != L"." && name != L"..") {
            paths.push_back(folder / name);
        }
    } while (FindNextFileW(search.get(), &entry) != 0);
    return paths;
}

void make_private_folder(const Path& folder) {
    // It inherits its parent's rules, which under %LOCALAPPDATA% admit this user alone.
    const std::wstring name = system_path(folder);
    if (CreateDirectoryW(name.c_str(), nullptr) == 0 && GetLastError() == ERROR_PATH_NOT_FOUND &&
        folder.has_relative_path()) {
        make_private_folder(folder.parent_path());
        CreateDirectoryW(name.c_str(), nullptr);
    }
}

bool is_private_folder(const Path& folder) {
    // The access rules of a folder that exists are taken on trust; a link to elsewhere is not.
    const DWORD attributes = GetFileAttributesW(system_path(folder).c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 &&
           (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0;
}

} // namespace gx::platform
