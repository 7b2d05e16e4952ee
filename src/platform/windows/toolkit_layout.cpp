#include "platform/toolkit_layout.hpp"

#include "base/text.hpp"
#include "platform/library.hpp"
#include "platform/search_path.hpp"

#include <windows.h>

namespace gx::platform {

std::string nvrtc_file_name(int major) {
    return concat("nvrtc64_", major, "0_0.dll");
}

std::string nvrtc_builtins_file_name(int major, int minor) {
    return concat("nvrtc-builtins64_", major, minor, ".dll");
}

std::string jit_link_file_name(int major) {
    return concat("nvJitLink_", major, "0_0.dll");
}

std::string versioned_file_name(const char* stem, int major) {
    return concat(stem, "64_", major, ".dll");
}

std::vector<Path> device_runtime_files(const Path& library_folder) {
    const Path above = library_folder.parent_path();
    return {library_folder / "cudadevrt.lib", above / "lib" / "x64" / "cudadevrt.lib",
            above / "lib" / "cudadevrt.lib", above.parent_path() / "lib" / "x64" / "cudadevrt.lib"};
}

std::vector<Path> toolkit_library_folders(const Path& root) {
    return {root / "bin" / "x64", root / "bin", root / "Library" / "bin" / "x64",
            root / "Library" / "bin"};
}

Path toolkits_folder() {
    // The installer sets CUDA_PATH.
    return {};
}

std::vector<Path> system_library_folders() {
    return folders_in_variable("PATH", ';');
}

std::vector<std::string> host_compiler_macros() {
    return {"_WIN32 1", "_WIN64 1", "_M_X64 100", "_M_AMD64 100", "_MSC_VER 1940"};
}

Path program_file() {
    return file_containing(GetModuleHandleW(nullptr));
}

} // namespace gx::platform
