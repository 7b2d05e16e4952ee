#include "platform/library.hpp"

#include <dlfcn.h>

namespace gx::platform {

std::optional<Library> Library::open(const Path& name, std::string& reason) {
    if (void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        return Library(handle);
    }
    reason = dlerror();
    return std::nullopt;
}

std::optional<Library> Library::open_cuda_driver(std::string& reason) {
    return open("libcuda.so.1", reason);
}

void* Library::find(const char* symbol) const {
    return dlsym(handle_, symbol);
}

Path file_containing(const void* address) {
    Dl_info info{};
    if (dladdr(address, &info) == 0 || info.dli_fname == nullptr) {
        return {};
    }
    std::error_code error;
    return std::filesystem::absolute(info.dli_fname, error);
}

void pin_own_library() {
    // The link option -z nodelete has done it.
}

} // namespace gx::platform
