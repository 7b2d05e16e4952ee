#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string_view>

#define BARE_DRIVER_FUNCTIONS(X)                                                                   \
    X(CtxSetCurrent, 4000)                                                                         \
    X(CtxSynchronize, 2000)                                                                        \
    X(MemAlloc, 3020)                                                                              \
    X(MemFree, 3020)                                                                               \
    X(DeviceGetDefaultMemPool, 11020)                                                              \
    X(MemPoolSetAttribute, 11020)                                                                  \
    X(MemAllocAsync, 11020)                                                                        \
    X(MemFreeAsync, 11020)                                                                         \
    X(MemcpyHtoD, 3020)                                                                            \
    X(MemcpyDtoH, 3020)                                                                            \
    X(MemcpyHtoDAsync, 3020)                                                                       \
    X(MemcpyDtoHAsync, 3020)                                                                       \
    X(EventCreate, 2000)                                                                           \
    X(EventRecord, 2000)                                                                           \
    X(StreamWaitEvent, 3020)                                                                       \
    X(GraphCreate, 10000)                                                                          \
    X(GraphAddKernelNode, 12000)                                                                   \
    X(GraphInstantiateWithFlags, 11040)                                                            \
    X(GraphExecDestroy, 10000)                                                                     \
    X(GraphDestroy, 10000)                                                                         \
    X(ModuleLoadData, 2000)                                                                        \
    X(ModuleGetFunction, 2000)                                                                     \
    X(LaunchKernel, 4000)                                                                          \
    X(StreamCreate, 2000)                                                                          \
    X(StreamSynchronize, 2000)

namespace bench {

/// NVIDIA's driver, called as a C program would call it, with nothing of gx's in between.
struct BareDriver {
    explicit BareDriver(void* context);

    /// Makes the context current on this thread, for good.
    void enter() const;
    CUstream create_stream() const;

    /// Loads a kernel from the cubin inside a .gxm file's bytes.
    CUfunction load(std::string_view module_file, const char* symbol) const;

#define DECLARE_ENTRY(name, version) PFN_cu##name##_v##version name = nullptr;
    BARE_DRIVER_FUNCTIONS(DECLARE_ENTRY)
#undef DECLARE_ENTRY

private:
    CUcontext context_;
};

void check(CUresult result);

} // namespace bench
