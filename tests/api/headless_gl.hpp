#pragma once

#include <dlfcn.h>

#include <array>
#include <cstdint>

namespace gx::test {

/// An OpenGL context with no window, current on this thread. EGL is loaded at run time, so that the
/// tests build without its headers.
class HeadlessGl {
public:
    HeadlessGl() {
        void* const library = dlopen("libEGL.so.1", RTLD_NOW);
        if (library == nullptr) {
            return;
        }
        find_ = reinterpret_cast<void* (*)(const char*)>(dlsym(library, "eglGetProcAddress"));
        std::array<void*, 16> devices{};
        int count = 0;
        call("eglQueryDevicesEXT", static_cast<int>(devices.size()), devices.data(), &count);
        for (int i = 0; i < count && context_ == nullptr; ++i) {
            open(devices[i]);
        }
    }

    ~HeadlessGl() {
        if (context_ != nullptr) {
            call("eglMakeCurrent", display_, nullptr, nullptr, nullptr);
            call("eglDestroyContext", display_, context_);
        }
    }

    HeadlessGl(const HeadlessGl&) = delete;
    HeadlessGl& operator=(const HeadlessGl&) = delete;

    bool is_open() const { return context_ != nullptr; }

    template <class Result = unsigned, class... Arguments>
    Result call(const char* name, Arguments... arguments) const {
        return reinterpret_cast<Result (*)(Arguments...)>(find_(name))(arguments...);
    }

private:
    void open(void* device) {
        constexpr unsigned platform_device = 0x313F;
        constexpr unsigned opengl_api = 0x30A2;
        display_ = call<void*>("eglGetPlatformDisplayEXT", platform_device, device, nullptr);
        if (call("eglInitialize", display_, nullptr, nullptr) == 0) {
            return;
        }
        call("eglBindAPI", opengl_api);
        context_ = call<void*>("eglCreateContext", display_, nullptr, nullptr, nullptr);
        call("eglMakeCurrent", display_, nullptr, nullptr, context_);
    }

    void* (*find_)(const char*) = nullptr;
    void* display_ = nullptr;
    void* context_ = nullptr;
};

} // namespace gx::test
