#include "platform/library.hpp"

#include "base/text.hpp"

#include <windows.h>

namespace gx::platform {
namespace {

std::string describe_load_failure(const Path& name, DWORD code) {
    const char* cause = "it could not be loaded";
    if (code == ERROR_MOD_NOT_FOUND) {
        cause = "it, or a library that it needs, was not found";
    } else if (code == ERROR_BAD_EXE_FORMAT) {
        cause = "it is not a 64-bit library";
    }
    return concat(to_utf8(name), ": ", cause, " (Windows error ", code, ")");
}

HMODULE module_containing(const void* address, DWORD flags) {
    HMODULE found = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags,
                       static_cast<LPCWSTR>(address), &found);
    return found;
}

} // namespace

std::optional<Library> Library::open(const Path& name, std::string& reason) {
    const DWORD flags = is_absolute(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    if (HMODULE handle = LoadLibraryExW(Path(name).make_preferred().c_str(), nullptr, flags)) {
        return Library(handle);
    }
    reason = describe_load_failure(name, GetLastError());
    return std::nullopt;
}

std::optional<Library> Library::open_cuda_driver(std::string& reason) {
    if (HMODULE handle = LoadLibraryExW(L"nvcuda.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32)) {
        return Library(handle);
    }
    const DWORD code = GetLastError();
    reason = describe_load_failure("nvcuda.dll in the system folder", code);
    return std::nullopt;
}

void* Library::find(const char* symbol) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

Path file_containing(const void* address) {
    constexpr DWORD longest_path = 32768;
    HMODULE found = module_containing(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
    std::wstring name(longest_path, L'\0');
    name.resize(found == nullptr ? 0 : GetModuleFileNameW(found, name.data(), longest_path));
    return name;
}

void pin_own_library() {
    static const char anchor = 0;
    module_containing(&anchor, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

} // namespace gx::platform
