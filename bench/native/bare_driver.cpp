#include "bare_driver.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace bench {

void check(CUresult result) {
    if (result != CUDA_SUCCESS) {
        throw std::runtime_error("The driver returned " + std::to_string(result));
    }
}

BareDriver::BareDriver(void* context) : context_(static_cast<CUcontext>(context)) {
    void* const library = dlopen("libcuda.so.1", RTLD_NOW);
    if (library == nullptr) {
        throw std::runtime_error(dlerror());
    }
    const auto find =
        reinterpret_cast<PFN_cuGetProcAddress_v12000>(dlsym(library, "cuGetProcAddress_v2"));
#define FIND_ENTRY(name, version)                                                                  \
    check(find("cu" #name, reinterpret_cast<void**>(&(name)), version, 0, nullptr));
    BARE_DRIVER_FUNCTIONS(FIND_ENTRY)
#undef FIND_ENTRY
}

void BareDriver::enter() const {
    check(CtxSetCurrent(context_));
}

CUstream BareDriver::create_stream() const {
    CUstream stream = nullptr;
    check(StreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

CUfunction BareDriver::load(std::string_view module_file, const char* symbol) const {
    const std::string cubin(module_file.substr(module_file.find("\177ELF")));
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    check(ModuleLoadData(&module, cubin.data()));
    check(ModuleGetFunction(&function, module, symbol));
    return function;
}

} // namespace bench
