#pragma once

#include "driver/checking.hpp"

#include <cuda.h>
#include <cudaTypedefs.h>

#include <functional>
#include <span>
#include <string>

// Each function is listed with the version of its PFN_ type. That is the version to ask the driver
// for: a later one may have another signature.

/// Functions that every driver since CUDA 12.0 has.
#define GX_REQUIRED_DRIVER_FUNCTIONS(X)                                                            \
    X(Init, 2000)                                                                                  \
    X(DriverGetVersion, 2020)                                                                      \
    X(GetErrorName, 6000)                                                                          \
    X(GetErrorString, 6000)                                                                        \
    X(DeviceGetCount, 2000)                                                                        \
    X(DeviceGet, 2000)                                                                             \
    X(DeviceGetName, 2000)                                                                         \
    X(DeviceTotalMem, 3020)                                                                        \
    X(DeviceGetAttribute, 2000)                                                                    \
    X(DeviceCanAccessPeer, 4000)                                                                   \
    X(DevicePrimaryCtxRetain, 7000)                                                                \
    X(DevicePrimaryCtxRelease, 11000)                                                              \
    X(CtxGetCurrent, 4000)                                                                         \
    X(CtxPushCurrent, 4000)                                                                        \
    X(CtxPopCurrent, 4000)                                                                         \
    X(CtxEnablePeerAccess, 4000)                                                                   \
    X(CtxGetLimit, 3010)                                                                           \
    X(CtxSetLimit, 3010)                                                                           \
    X(MemGetInfo, 3020)                                                                            \
    X(MemAlloc, 3020)                                                                              \
    X(MemAllocManaged, 6000)                                                                       \
    X(MemFree, 3020)                                                                               \
    X(MemHostAlloc, 2020)                                                                          \
    X(MemFreeHost, 2000)                                                                           \
    X(MemHostRegister, 6050)                                                                       \
    X(MemHostUnregister, 4000)                                                                     \
    X(MemHostGetDevicePointer, 3020)                                                               \
    X(PointerGetAttributes, 7000)                                                                  \
    X(MemcpyHtoDAsync, 3020)                                                                       \
    X(MemcpyDtoHAsync, 3020)                                                                       \
    X(MemcpyDtoDAsync, 3020)                                                                       \
    X(MemcpyPeerAsync, 4000)                                                                       \
    X(Memcpy3DAsync, 3020)                                                                         \
    X(MemsetD8Async, 3020)                                                                         \
    X(MemsetD16Async, 3020)                                                                        \
    X(MemsetD32Async, 3020)                                                                        \
    X(ModuleLoadDataEx, 2010)                                                                      \
    X(ModuleUnload, 2000)                                                                          \
    X(ModuleGetFunction, 2000)                                                                     \
    X(ModuleGetGlobal, 3020)                                                                       \
    X(LinkCreate, 6050)                                                                            \
    X(LinkAddData, 6050)                                                                           \
    X(LinkComplete, 5050)                                                                          \
    X(LinkDestroy, 5050)                                                                           \
    X(FuncGetAttribute, 2020)                                                                      \
    X(FuncSetAttribute, 9000)                                                                      \
    X(OccupancyMaxPotentialBlockSize, 6050)                                                        \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, 6050)                                             \
    X(LaunchKernel, 4000)                                                                          \
    X(LaunchKernelEx, 11060)                                                                       \
    X(LaunchCooperativeKernel, 9000)                                                               \
    X(StreamCreateWithPriority, 5050)                                                              \
    X(StreamDestroy, 4000)                                                                         \
    X(StreamGetCtx, 9020)                                                                          \
    X(StreamQuery, 2000)                                                                           \
    X(StreamSynchronize, 2000)                                                                     \
    X(StreamWaitEvent, 3020)                                                                       \
    X(StreamAddCallback, 5000)                                                                     \
    X(EventCreate, 2000)                                                                           \
    X(EventDestroy, 4000)                                                                          \
    X(EventRecord, 2000)                                                                           \
    X(EventQuery, 2000)                                                                            \
    X(EventSynchronize, 2000)                                                                      \
    X(EventElapsedTime, 2000)                                                                      \
    X(GraphCreate, 10000)                                                                          \
    X(GraphDestroy, 10000)                                                                         \
    X(GraphAddKernelNode, 12000)                                                                   \
    X(GraphKernelNodeSetAttribute, 11000)                                                          \
    X(GraphAddMemcpyNode, 10000)                                                                   \
    X(GraphAddMemsetNode, 10000)                                                                   \
    X(GraphInstantiateWithFlags, 11040)                                                            \
    X(GraphExecKernelNodeSetParams, 12000)                                                         \
    X(GraphExecDestroy, 10000)                                                                     \
    X(GraphLaunch, 10000)                                                                          \
    X(Array3DCreate, 3020)                                                                         \
    X(Array3DGetDescriptor, 3020)                                                                  \
    X(ArrayDestroy, 2000)                                                                          \
    X(MipmappedArrayCreate, 5000)                                                                  \
    X(MipmappedArrayGetLevel, 5000)                                                                \
    X(MipmappedArrayDestroy, 5000)                                                                 \
    X(TexObjectCreate, 5000)                                                                       \
    X(TexObjectDestroy, 5000)                                                                      \
    X(SurfObjectCreate, 5000)                                                                      \
    X(SurfObjectDestroy, 5000)

/// Functions that gx can do without. Their entries may be null.
#define GX_OPTIONAL_DRIVER_FUNCTIONS(X)                                                            \
    X(MemPoolCreate, 11020)                                                                        \
    X(MemPoolDestroy, 11020)                                                                       \
    X(MemPoolSetAttribute, 11020)                                                                  \
    X(MemPoolSetAccess, 11020)                                                                     \
    X(MemPoolTrimTo, 11020)                                                                        \
    X(MemAllocFromPoolAsync, 11020)                                                                \
    X(MemFreeAsync, 11020)                                                                         \
    X(StreamBatchMemOp, 11070)                                                                     \
    X(StreamIsCapturing, 10000)                                                                    \
    X(ThreadExchangeStreamCaptureMode, 10010)                                                      \
    X(ModuleGetFunctionCount, 12040)                                                               \
    X(ModuleEnumerateFunctions, 12040)                                                             \
    X(FuncGetName, 12030)                                                                          \
    X(FuncGetParamInfo, 12040)                                                                     \
    X(GraphicsGLRegisterBuffer, 3000)                                                              \
    X(GraphicsGLRegisterImage, 3000)                                                               \
    X(GraphicsUnregisterResource, 3000)                                                            \
    X(GraphicsMapResources, 3000)                                                                  \
    X(GraphicsUnmapResources, 3000)                                                                \
    X(GraphicsResourceGetMappedPointer, 3020)                                                      \
    X(GraphicsSubResourceGetMappedArray, 3000)

namespace gx::driver {

// The toolkit declares these two beside OpenGL's headers, which gx does not depend on.
using PFN_cuGraphicsGLRegisterBuffer_v3000 = CUresult(CUDAAPI*)(CUgraphicsResource*,
                                                                unsigned buffer, unsigned flags);
using PFN_cuGraphicsGLRegisterImage_v3000 = CUresult(CUDAAPI*)(CUgraphicsResource*, unsigned image,
                                                               unsigned target, unsigned flags);

/// What each call of printf takes of the device's buffer, whatever it prints.
constexpr std::size_t printf_line_bytes = 256;

/// The Driver API of one family of devices: NVIDIA's library, or the CPU device. Entries have the
/// driver's names without the "cu", and the driver's contracts.
struct Api {
#define GX_DECLARE_ENTRY(name, version) PFN_cu##name##_v##version name = nullptr;
    GX_REQUIRED_DRIVER_FUNCTIONS(GX_DECLARE_ENTRY)
    GX_OPTIONAL_DRIVER_FUNCTIONS(GX_DECLARE_ENTRY)
#undef GX_DECLARE_ENTRY

    /// More about the error that a call has just returned on this thread, such as a fault's source
    /// line. The entry may be null, and the text empty.
    std::string (*describe_last_error)() = nullptr;

    /// Queues a function, which may use the device's memory as the host's. Null for a GPU.
    CUresult (*run_on_host)(CUstream, const std::function<void()>&,
                            std::span<const HostUse>) = nullptr;

    // These too are null for a GPU.

    /// Retains the primary context of a device that is not listed, and that nothing else holds.
    CUresult (*retain_private_device)(int* ordinal) = nullptr;

    CUresult (*get_checking)(CUcontext, Checking*) = nullptr;
    CUresult (*set_checking)(CUcontext, Checking) = nullptr;

    /// Describes the arguments of this thread's launches and graph nodes, until it is called again.
    void (*describe_arguments)(std::span<const ArgumentArray>) = nullptr;

    /// Says that an allocation consists of these arrays, and of padding.
    CUresult (*describe_parts)(CUdeviceptr, std::span<const ArgumentArray>) = nullptr;

    /// The part of a device's name before the colon: "cuda" or "cpu".
    const char* family = "";

    /// Where the table came from, for diagnostics.
    const char* origin = "";

    /// Whether modules may be cubins and fatbins, and child launches need libcudadevrt.
    bool runs_machine_code = false;

    /// Whether each access is checked against its allocation, which padding or reuse would hide.
    bool checks_accesses = false;

    /// Whether releasing the primary context clears a kernel fault.
    bool recovers_from_faults = false;

    /// Whether it says for itself when a kernel reaches the stack, heap or printf limit.
    bool reports_limits = false;
};

} // namespace gx::driver
