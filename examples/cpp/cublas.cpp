// cuBLAS works on a gx buffer and stream. It is loaded at run time, so that this builds anywhere.
#include <gx/gx.hpp>

#include <dlfcn.h>

#include <iostream>

namespace {

constexpr int skipped = 77;

class Cublas {
public:
    explicit Cublas(void* library) : library_(library) { call("cublasCreate_v2", &handle_); }
    ~Cublas() { find<void*>("cublasDestroy_v2")(handle_); }

    Cublas(const Cublas&) = delete;
    Cublas& operator=(const Cublas&) = delete;

    void use_stream(void* stream) { call("cublasSetStream_v2", handle_, stream); }
    void scale(int count, float by, float* x) { call("cublasSscal_v2", handle_, count, &by, x, 1); }

private:
    template <class... Arguments>
    auto find(const char* name) const -> int (*)(Arguments...) {
        return reinterpret_cast<int (*)(Arguments...)>(dlsym(library_, name));
    }

    template <class... Arguments>
    void call(const char* name, Arguments... arguments) const {
        if (const int status = find<Arguments...>(name)(arguments...); status != 0) {
            throw std::runtime_error(name + (" returned " + std::to_string(status)));
        }
    }

    void* library_;
    void* handle_ = nullptr;
};

void* open_cublas() {
    for (const char* name :
         {"libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so"}) {
        if (void* library = dlopen(name, RTLD_NOW)) {
            return library;
        }
    }
    return nullptr;
}

} // namespace

int main() try {
    gx::Context gpu;
    void* const library = gpu.info().is_gpu != 0 ? open_cublas() : nullptr;
    if (library == nullptr) {
        std::cout << "Skipped: this needs an NVIDIA GPU and cuBLAS.\n";
        return skipped;
    }
    auto x = gpu.upload(std::array{1.0F, 2.0F});
    auto stream = gpu.create_stream();

    auto current = gpu.make_current();
    Cublas cublas(library);
    stream.lend([&](void* native) {
        cublas.use_stream(native);
        cublas.scale(2, 3, x.device_pointer());
    });
    const std::vector<float> result = x.to_vector();
    std::cout << "cuBLAS scaled (1, 2) to (" << result[0] << ", " << result[1] << ")\n";
    return result == std::vector{3.0F, 6.0F} ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
