#include "platform/toolkit_layout.hpp"

#include "base/text.hpp"
#include "platform/files.hpp"
#include "platform/search_path.hpp"

namespace gx::platform {
namespace {

/// The loader's cache has had several formats, and all hold whole paths between NULs.
void add_cached_folders(std::vector<Path>& folders) {
    constexpr std::uint64_t largest_cache = 16 << 20;
    constexpr std::string_view name = "/libnvrtc.so.";
    std::string cache;
    if (read_file("/etc/ld.so.cache", largest_cache, cache)) {
        return;
    }
    for (auto end = cache.find(name); end != cache.npos; end = cache.find(name, end + 1)) {
        const std::size_t start = cache.rfind('\0', end) + 1;
        folders.emplace_back(cache.substr(start, end - start));
    }
}

} // namespace

std::string nvrtc_file_name(int major) {
    return concat("libnvrtc.so.", major);
}

std::string nvrtc_builtins_file_name(int major, int minor) {
    return concat("libnvrtc-builtins.so.", major, '.', minor);
}

std::string jit_link_file_name(int major) {
    return concat("libnvJitLink.so.", major);
}

std::string versioned_file_name(const char* stem, int major) {
    return concat("lib", stem, ".so.", major);
}

std::vector<Path> device_runtime_files(const Path& library_folder) {
    return {library_folder / "libcudadevrt.a"};
}

std::vector<Path> toolkit_library_folders(const Path& root) {
    return {root / "lib64", root / "lib", root / "targets/x86_64-linux/lib"};
}

Path toolkits_folder() {
    return "/usr/local";
}

std::vector<Path> system_library_folders() {
    std::vector<Path> folders = folders_in_variable("LD_LIBRARY_PATH", ':');
    add_cached_folders(folders);
    folders.insert(folders.end(), {"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"});
    return folders;
}

std::vector<std::string> host_compiler_macros() {
    return {"__linux__ 1", "__linux 1",        "__gnu_linux__ 1", "__unix__ 1",
            "__unix 1",    "__x86_64__ 1",     "__x86_64 1",      "__amd64__ 1",
            "__GNUC__ 12", "__GNUC_MINOR__ 2", "__GNUG__ 12"};
}

Path program_file() {
    std::error_code error;
    return std::filesystem::read_symlink("/proc/self/exe", error);
}

} // namespace gx::platform
