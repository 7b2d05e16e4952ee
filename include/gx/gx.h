/* gx: run CUDA kernels from any language. With its parts in c/, this is the whole C ABI.
 * It only grows.
 *
 * Errors     A function returns GX_OK or a GX_ERROR_ code, and gx_last_error() says more. After an
 *            error, output handles are NULL and the context is still usable, unless it is a fault.
 * Handles    Each one that you are given is released once. Children keep their parents alive, so
 *            any order works. Releasing NULL does nothing. A stale handle is GX_ERROR_HANDLE.
 * Threads    Any call works on any thread, and leaves its current CUDA context as it was.
 * Ordering   Plain calls act in order on the context's default stream, and a plain copy returns
 *            once the host memory may be reused or read. Work given to another stream comes after
 *            the plain calls made before it; plain calls do not wait for other streams.
 * Waiting    A function waits for queued work only where its comment says so.
 * Strings    UTF-8. gx copies what it keeps. What gx returns is gx's, and lives as long as the
 *            handle that it came from, unless the function says otherwise.
 * Structs    Zero a struct, and set struct_size where it has one. Zero means default.
 * GX_API(n)  The function is there since ABI version n.
 */
#ifndef GX_GX_H
#define GX_GX_H

#include <stdint.h>

#if defined(_WIN32) && defined(GX_BUILDING)
#define GX_API(since) __declspec(dllexport)
#elif defined(_WIN32)
#define GX_API(since) __declspec(dllimport)
#else
#define GX_API(since) __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define GX_ABI_VERSION 2

typedef int32_t gx_status;
typedef uint64_t gx_device_ptr; /**< The real device address: usable in params and in structs. */
typedef uint32_t gx_type;       /**< A GX_TYPE_ value, or what gx_type_define gave. */

typedef struct gx_context_t* gx_context;
typedef struct gx_host_memory_t* gx_host_memory;
typedef struct gx_stream_t* gx_stream;
typedef struct gx_event_t* gx_event;
typedef struct gx_module_t* gx_module;
typedef struct gx_program_t* gx_program;
typedef struct gx_kernel_t* gx_kernel;
typedef struct gx_mirror_t* gx_mirror;
typedef struct gx_graph_t* gx_graph;
typedef struct gx_array_t* gx_array;
typedef struct gx_texture_t* gx_texture;
typedef struct gx_surface_t* gx_surface;
typedef struct gx_gl_resource_t* gx_gl_resource;
typedef struct gx_communicator_t* gx_communicator;
typedef struct gx_tensor_t* gx_tensor;

/* Each part stands on those before it. */
/* clang-format off */
#include "c/library.h"
#include "c/contexts.h"
#include "c/types.h"
#include "c/memory.h"
#include "c/streams.h"
#include "c/monitoring.h"
#include "c/signatures.h"
#include "c/modules.h"
#include "c/launches.h"
#include "c/async.h"
#include "c/variables.h"
#include "c/buffers.h"
#include "c/algorithms.h"
#include "c/math.h"
#include "c/communicators.h"
#include "c/dlpack.h"
#include "c/graphs.h"
#include "c/textures.h"
#include "c/opengl.h"
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
