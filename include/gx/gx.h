/* gx: run CUDA kernels from any language. This header is the whole C ABI, and only grows.
 *
 * Errors     A function returns GX_OK or a GX_ERROR_ code, and gx_last_error() says more. After an
 *            error, output handles are NULL and the context is still usable, unless it is a fault.
 * Handles    Each one that you are given is released once. Children keep their parents alive, so
 *            any order works. Releasing NULL does nothing. A stale handle is GX_ERROR_HANDLE.
 * Threads    Any call works on any thread, and leaves its current CUDA context as it was.
 * Ordering   Plain calls act in order on the context's default stream, and a plain copy returns
 *            once the host memory may be reused or read. Work given to another stream comes after
 *            the plain calls made before it; plain calls do not wait for other streams.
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

#define GX_ABI_VERSION 1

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

/* ---- Errors and the library ---- */

#define GX_OK 0
#define GX_ERROR_ARGUMENT 1      /**< A value is null, out of range or past a limit. */
#define GX_ERROR_HANDLE 2        /**< A handle is null, released or of another kind. */
#define GX_ERROR_UNAVAILABLE 3   /**< The driver, a device or NVRTC is missing. */
#define GX_ERROR_OUT_OF_MEMORY 4 /**< On the device or the host. */
#define GX_ERROR_COMPILE 5       /**< Compiling, linking or loading failed. */
#define GX_ERROR_NOT_FOUND 6     /**< A name is unknown or ambiguous. */
#define GX_ERROR_MISMATCH 7      /**< Arguments do not fit the kernel's parameters. */
#define GX_ERROR_FAULT 8         /**< A kernel failed as it ran, now or earlier. */
#define GX_ERROR_UNSUPPORTED 9   /**< This device cannot do it. */
#define GX_ERROR_IO 10           /**< A file cannot be read or written. */
#define GX_ERROR_STATE 11        /**< Not possible at this point, such as while recording. */
#define GX_ERROR_DRIVER 12       /**< Another driver error: see gx_last_driver_error. */
#define GX_ERROR_INTERNAL 13     /**< A bug in gx. */

typedef void (*gx_log_callback)(void* user_data, const char* message);

/** What gx found on this machine. Strings are never NULL, and are empty where they do not apply. */
typedef struct gx_installation {
    uint32_t struct_size;
    uint32_t driver_version;   /**< 13000 for CUDA 13.0; 0 with no usable driver. */
    uint32_t compiler_version; /**< NVRTC's, likewise. */
    uint32_t architecture_count;
    const uint32_t* architectures; /**< What NVRTC compiles for: 90 for sm_90. */
    const char* driver_path;
    const char* driver_problem; /**< What was tried, and what to do. */
    const char* compiler_path;
    const char* compiler_problem;
    const char* include_folder; /**< The toolkit's headers. */
    const char* cache_folder;
    uint64_t cache_limit_bytes;
} gx_installation;

/** The library serves programs written for this version or an earlier one. */
GX_API(1) uint32_t gx_abi_version(void);
/** The release, such as "0.1.0". */
GX_API(1) const char* gx_version(void);
/** The message of this thread's last error, valid until its next one. Releases leave it alone. */
GX_API(1) const char* gx_last_error(void);
/** The CUresult behind this thread's last error, or 0. */
GX_API(1) int32_t gx_last_driver_error(void);
/** Sends warnings to `callback`, from any thread. With NULL, each goes once to standard error. */
GX_API(1) gx_status gx_set_log_callback(gx_log_callback callback, void* user_data);
/** Sets the most threads that a large copy uses. 0 means GX_COPY_THREADS, else what suits. */
GX_API(1) gx_status gx_set_copy_threads(uint32_t count);
/** Looks for the driver and NVRTC. The result is valid until this thread asks again. */
GX_API(1) gx_status gx_get_installation(gx_installation* out);
/** For finalizers: queues the release of any handle, without blocking or calling the driver. */
GX_API(1) gx_status gx_release_later(void* handle);
/** For finalizers: queues a gx_free in the same way. */
GX_API(1) gx_status gx_free_later(gx_context context, gx_device_ptr address);
/** Counts unreleased handles, once queued releases are done. */
GX_API(1) gx_status gx_count_handles(uint64_t* out);
/** Opens a named range on this thread, which NVTX profilers show. */
GX_API(1) gx_status gx_range_push(const char* name);
GX_API(1) gx_status gx_range_pop(void);

/* ---- Devices and contexts ---- */

/** Its strings live as long as the process. */
typedef struct gx_device_info {
    uint32_t struct_size;
    uint32_t is_gpu;
    const char* id; /**< What gx_context_create takes: "cuda:0", "cpu:1". */
    const char* name;
    uint64_t total_bytes;
    uint32_t architecture; /**< 90 for compute capability 9.0. */
    uint32_t multiprocessors;
    uint32_t warp_size;
    uint32_t max_threads_per_block;
    uint32_t max_block[3];
    uint32_t max_grid[3];
    uint32_t max_shared_bytes; /**< Per block. gx makes the opt-in that large amounts need. */
    uint32_t reserved;
} gx_device_info;

typedef struct gx_memory_info {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t free_bytes;
    uint64_t total_bytes;
    uint64_t live_bytes; /**< Device memory that this context has allocated and not freed. */
    uint64_t live_allocations;
} gx_memory_info;

/** Counts the GPUs and then the CPU devices. Having no driver is not an error. */
GX_API(1) gx_status gx_device_count(uint32_t* out);
GX_API(1) gx_status gx_device_get_info(uint32_t index, gx_device_info* out);

/** `device` is "cuda:N", "cpu", "cpu:N" or "any". NULL means GX_DEVICE, else "cuda:0". */
GX_API(1) gx_status gx_context_create(const char* device, gx_context* out);
/** Once its last child is released too, the context waits for its work and frees its memory. */
GX_API(1) gx_status gx_context_release(gx_context context);
/** Waits for all of the context's streams. */
GX_API(1) gx_status gx_synchronize(gx_context context);
GX_API(1) gx_status gx_context_get_info(gx_context context, gx_device_info* out);
/** Reads any CUdevice_attribute. */
GX_API(1) gx_status gx_context_get_attribute(gx_context context, int32_t attribute, int32_t* out);
/** Finishes queued releases first. */
GX_API(1) gx_status gx_context_get_memory(gx_context context, gx_memory_info* out);
/** Turns checks of addresses, limits and element types on or off. GX_CHECKS=0 starts them off. */
GX_API(1) gx_status gx_context_set_checks(gx_context context, uint32_t enabled);
/** Gives a new handle to the default stream. */
GX_API(1) gx_status gx_context_get_stream(gx_context context, gx_stream* out);
/** Gives the CUcontext, which is the device's primary context. */
GX_API(1) gx_status gx_context_get_native(gx_context context, void** out);
/** Makes the context current on this thread, for another CUDA library, until gx_context_pop. */
GX_API(1) gx_status gx_context_push(gx_context context);
GX_API(1) gx_status gx_context_pop(gx_context context);
GX_API(1) gx_status gx_can_access_peer(gx_context context, gx_context peer, uint32_t* out);
/** Lets kernels on `context` use the memory of `peer`'s device. */
GX_API(1) gx_status gx_enable_peer_access(gx_context context, gx_context peer);

/* ---- Host types ---- */

#define GX_TYPE_UNKNOWN 0 /**< Bytes, of which only the number is checked. */
#define GX_TYPE_BOOL 1    /**< One byte. */
#define GX_TYPE_CHAR 2    /**< Plain char, which matches either sign. */
#define GX_TYPE_INT8 3
#define GX_TYPE_UINT8 4
#define GX_TYPE_INT16 5
#define GX_TYPE_UINT16 6
#define GX_TYPE_INT32 7
#define GX_TYPE_UINT32 8
#define GX_TYPE_INT64 9
#define GX_TYPE_UINT64 10
#define GX_TYPE_FLOAT16 11
#define GX_TYPE_BFLOAT16 12
#define GX_TYPE_FLOAT32 13
#define GX_TYPE_FLOAT64 14
#define GX_TYPE_POINTER 15 /**< A device address. */

typedef struct gx_field {
    const char* name; /**< NULL where the language does not know it. */
    uint64_t offset;
    gx_type type;
    uint32_t length; /**< The elements of an inline array; 0 for a single value. */
} gx_field;

/** Describes a plain struct, for the life of the process. The same description gives the same type.
 *  With no fields, only its size is checked. */
GX_API(1) gx_status gx_type_define(const char* name, uint64_t size, const gx_field* fields,
                                   uint32_t count, gx_type* out);

/* ---- Memory and copies ---- */

#define GX_HOST_PINNED 0  /**< Copies from and to it run at the bus's speed. */
#define GX_HOST_MAPPED 1  /**< Pinned, and meant for kernels to use in place. */
#define GX_HOST_MANAGED 2 /**< Moves between host and device as each touches it. */

/** One side of a 2D or 3D copy: set one of `host`, `address` and `array`. */
typedef struct gx_place {
    uint32_t struct_size;
    uint32_t reserved;
    void* host;
    gx_device_ptr address;
    gx_array array;
    uint64_t bytes;          /**< If not 0, the copy must stay within this many bytes. */
    uint64_t row_pitch;      /**< In bytes; by default the copy's own row. */
    uint64_t rows_per_slice; /**< By default the copy's own rows. */
    uint64_t origin[3];      /**< Bytes into the row, row, slice. */
} gx_place;

/** Each number becomes value * scale + offset, in double precision. Integers round to nearest and
 *  saturate, and NaN becomes 0. The types are 8, 16 and 32-bit integers, half, float and double. */
typedef struct gx_conversion {
    uint32_t struct_size;
    gx_type host_type;
    gx_type device_type;
    uint32_t reserved;
    double scale; /**< 0 means 1. */
    double offset;
} gx_conversion;

/** Zero bytes gives address 0. The memory is not cleared. */
GX_API(1) gx_status gx_alloc(gx_context context, uint64_t bytes, gx_device_ptr* out);
/** Allocates rows, each aligned as kernels and textures want. For 3D, count every slice's rows. */
GX_API(1) gx_status gx_alloc_pitched(gx_context context, uint64_t row_bytes, uint64_t rows,
                                     gx_device_ptr* out, uint64_t* pitch);
/** Does not wait: the memory is reused only after the work queued so far, on any stream. */
GX_API(1) gx_status gx_free(gx_context context, gx_device_ptr address);
/** Checks that the range lies in one live allocation that the device reaches, whoever made it. */
GX_API(1) gx_status gx_check_range(gx_context context, gx_device_ptr address, uint64_t bytes);

GX_API(1) gx_status gx_copy_htod(gx_context context, gx_device_ptr to, const void* from,
                                 uint64_t bytes);
GX_API(1) gx_status gx_copy_dtoh(gx_context context, void* to, gx_device_ptr from, uint64_t bytes);
/** The ranges must not overlap. */
GX_API(1) gx_status gx_copy_dtod(gx_context context, gx_device_ptr to, gx_device_ptr from,
                                 uint64_t bytes);
/** Acts in order on both contexts' default streams. It needs no peer access. */
GX_API(1) gx_status gx_copy_peer(gx_context to_context, gx_device_ptr to, gx_context from_context,
                                 gx_device_ptr from, uint64_t bytes);
/** Writes `count` copies of a pattern of any size. */
GX_API(1) gx_status gx_fill(gx_context context, gx_device_ptr to, const void* pattern,
                            uint64_t pattern_bytes, uint64_t count);
GX_API(1) gx_status gx_copy_region(gx_context context, const gx_place* to, const gx_place* from,
                                   uint64_t row_bytes, uint64_t rows, uint64_t slices);
/** Copies `count` numbers and converts them. Only the narrower type crosses the bus. */
GX_API(1) gx_status gx_convert_htod(gx_context context, gx_device_ptr to, const void* from,
                                    uint64_t count, const gx_conversion* conversion);
GX_API(1) gx_status gx_convert_dtoh(gx_context context, void* to, gx_device_ptr from,
                                    uint64_t count, const gx_conversion* conversion);

/** Host memory, pinned or not, must stay valid and untouched until the stream has done the copy. */
GX_API(1) gx_status gx_copy_htod_async(gx_stream stream, gx_device_ptr to, const void* from,
                                       uint64_t bytes);
GX_API(1) gx_status gx_copy_dtoh_async(gx_stream stream, void* to, gx_device_ptr from,
                                       uint64_t bytes);
GX_API(1) gx_status gx_copy_dtod_async(gx_stream stream, gx_device_ptr to, gx_device_ptr from,
                                       uint64_t bytes);
/** The pattern is read before this returns. */
GX_API(1) gx_status gx_fill_async(gx_stream stream, gx_device_ptr to, const void* pattern,
                                  uint64_t pattern_bytes, uint64_t count);
/** With host memory that is not pinned, this may wait for the stream. */
GX_API(1) gx_status gx_copy_region_async(gx_stream stream, const gx_place* to, const gx_place* from,
                                         uint64_t row_bytes, uint64_t rows, uint64_t slices);

/** `kind` is a GX_HOST_ value. */
GX_API(1) gx_status gx_host_alloc(gx_context context, uint64_t bytes, uint32_t kind,
                                  gx_host_memory* out);
/** Pins and maps memory that you own, and that must outlive the handle. */
GX_API(1) gx_status gx_host_register(gx_context context, void* memory, uint64_t bytes,
                                     gx_host_memory* out);
/** Gives the memory's address for the host, and for kernels. */
GX_API(1) gx_status gx_host_get_addresses(gx_host_memory memory, void** host,
                                          gx_device_ptr* device);
/** Waits for queued work, which may be using the memory. */
GX_API(1) gx_status gx_host_release(gx_host_memory memory);

/* ---- Streams and events ---- */

#define GX_EVENT_NO_TIMING 1 /**< A cheaper event, which only orders work. */

/** Runs once, on a thread of gx's own, also after a fault. It may call gx, and should be brief. */
typedef void (*gx_done_callback)(void* user_data, gx_status status, const char* message);

/** As in CUDA, 0 is the usual priority, lower numbers go first, and the range is clamped. */
GX_API(1) gx_status gx_stream_create(gx_context context, int32_t priority, gx_stream* out);
/** Wraps a CUstream or cudaStream_t of the same device, which must outlive the handle. */
GX_API(1) gx_status gx_stream_borrow(gx_context context, void* native, gx_stream* out);
/** Gives the CUstream. From then on, gx allows for work on it that it has not seen. */
GX_API(1) gx_status gx_stream_get_native(gx_stream stream, void** out);
GX_API(1) gx_status gx_stream_synchronize(gx_stream stream);
GX_API(1) gx_status gx_stream_is_done(gx_stream stream, uint32_t* out);
/** Makes the stream's later work wait for the event's last recording, on any device of its kind. */
GX_API(1) gx_status gx_stream_wait(gx_stream stream, gx_event event);
/** Calls back when the work queued so far has ended, unless this returns an error. */
GX_API(1) gx_status gx_stream_notify(gx_stream stream, gx_done_callback callback, void* user_data);
/** Does not wait: queued work still runs. */
GX_API(1) gx_status gx_stream_release(gx_stream stream);

GX_API(1) gx_status gx_event_create(gx_context context, uint32_t flags, gx_event* out);
/** A NULL stream is the default stream. */
GX_API(1) gx_status gx_event_record(gx_event event, gx_stream stream);
GX_API(1) gx_status gx_event_synchronize(gx_event event);
GX_API(1) gx_status gx_event_is_done(gx_event event, uint32_t* out);
GX_API(1) gx_status gx_event_notify(gx_event event, gx_done_callback callback, void* user_data);
/** Waits for both events. */
GX_API(1) gx_status gx_event_elapsed(gx_event start, gx_event stop, double* milliseconds);
GX_API(1) gx_status gx_event_release(gx_event event);

/* ---- Signatures ---- */

#define GX_SIGNATURE_NONE 0  /**< Nothing is known: a cubin, under a driver before 12.4. */
#define GX_SIGNATURE_SIZES 1 /**< Count, offsets and sizes, from a cubin. */
#define GX_SIGNATURE_KINDS 2 /**< Also integer against float, from PTX. */
#define GX_SIGNATURE_FULL 3  /**< Names, types and layouts, from source or a .gxm file. */

#define GX_LAYOUT_OPAQUE 0 /**< Only the size is known, or nothing if that is 0, as for void. */
#define GX_LAYOUT_NUMBER 1
#define GX_LAYOUT_POINTER 2
#define GX_LAYOUT_ARRAY 3
#define GX_LAYOUT_STRUCT 4
#define GX_LAYOUT_TEXTURE 5
#define GX_LAYOUT_SURFACE 6
#define GX_LAYOUT_BITS 7 /**< PTX's integer: of unknown sign, and at 8 bytes perhaps a pointer. */

/** A parameter, or a struct's field. */
typedef struct gx_member {
    const char* name; /**< Empty if unknown. */
    uint64_t offset;
    const struct gx_layout* layout;
} gx_member;

/** A type as the kernel sees it. Layouts form cycles only through pointers. */
typedef struct gx_layout {
    uint32_t kind;  /**< A GX_LAYOUT_ value. */
    gx_type number; /**< Which number it is, if it is one. */
    const char* name;
    uint64_t size;
    uint64_t alignment;
    const struct gx_layout* element; /**< What a pointer points to, or an array holds. */
    uint64_t length;                 /**< An array's elements. */
    const gx_member* fields;
    uint32_t field_count;
    uint32_t element_is_const;
} gx_layout;

typedef struct gx_signature {
    const char* name;   /**< As in C++, with namespaces and template arguments. */
    const char* symbol; /**< As the driver knows it. gx_module_get_kernel always accepts it. */
    const char* text;   /**< "saxpy(int n, float a, const float* x, float* y)" */
    const gx_member* parameters;
    uint32_t parameter_count;
    uint32_t level; /**< A GX_SIGNATURE_ value. */
} gx_signature;

/* ---- Modules ---- */

#define GX_COMPILE_NO_CACHE 1
#define GX_COMPILE_RELOCATABLE 2 /**< For a program that is to be linked with others. */

#define GX_INPUT_FILE 0   /**< `name` is a path: source if it ends in .cu, else an image. */
#define GX_INPUT_SOURCE 1 /**< `data` is CUDA C++. */
#define GX_INPUT_IMAGE 2  /**< `data` is PTX, a cubin, a fatbin, an object, a library or a .gxm. */

typedef struct gx_header {
    const char* name; /**< As #include spells it. */
    const char* text;
} gx_header;

typedef struct gx_compile_options {
    uint32_t struct_size;
    uint32_t flags;             /**< GX_COMPILE_ values. */
    const char* name;           /**< What messages call source held in memory. */
    const char* const* options; /**< For NVRTC, such as "--use_fast_math". */
    const char* const* defines; /**< "NAME" or "NAME=value". */
    const char* const* include_folders;
    const char* const* instantiations; /**< Template kernels, such as "scale<float>". */
    const gx_header* headers;
    uint32_t option_count;
    uint32_t define_count;
    uint32_t include_folder_count;
    uint32_t instantiation_count;
    uint32_t header_count;
    uint32_t reserved;
} gx_compile_options;

typedef struct gx_link_input {
    uint32_t kind; /**< A GX_INPUT_ value. */
    uint32_t reserved;
    const char* name;
    const void* data;
    uint64_t bytes;
} gx_link_input;

typedef struct gx_module_info {
    uint32_t struct_size;
    uint32_t is_from_cache;
    const char* log; /**< The warnings of the compiler and the linker. */
    const gx_signature* const* kernels;
    uint32_t kernel_count;
    uint32_t reserved;
} gx_module_info;

/** Compiles for the context's device, or takes the result from the disk cache. */
GX_API(1) gx_status gx_module_compile(gx_context context, const char* source,
                                      const gx_compile_options* options, gx_module* out);
GX_API(1) gx_status gx_module_compile_file(gx_context context, const char* path,
                                           const gx_compile_options* options, gx_module* out);
/** Loads PTX, a cubin, a fatbin or a .gxm file, with no need of NVRTC. */
GX_API(1) gx_status gx_module_load(gx_context context, const void* image, uint64_t bytes,
                                   gx_module* out);
GX_API(1) gx_status gx_module_load_file(gx_context context, const char* path, gx_module* out);
/** Links the inputs into one module. `options` are for those that are source. */
GX_API(1) gx_status gx_module_link(gx_context context, const gx_link_input* inputs, uint32_t count,
                                   const gx_compile_options* options, gx_module* out);
GX_API(1) gx_status gx_module_get_info(gx_module module, gx_module_info* out);
/** Takes a plain C++ name, "name(int*)" for an overload, "name<float>" or a mangled symbol. */
GX_API(1) gx_status gx_module_get_kernel(gx_module module, const char* name, gx_kernel* out);
/** Finds a __device__ or __constant__ variable. */
GX_API(1) gx_status gx_module_get_symbol(gx_module module, const char* name, gx_device_ptr* address,
                                         uint64_t* bytes);
/** `bytes` must be the variable's size. For a part of it, copy to its address. */
GX_API(1) gx_status gx_module_write_symbol(gx_module module, const char* name, const void* from,
                                           uint64_t bytes);
GX_API(1) gx_status gx_module_read_symbol(gx_module module, const char* name, void* to,
                                          uint64_t bytes);
GX_API(1) gx_status gx_module_release(gx_module module);

/** Compiles a file with no device: to PTX, and to a cubin for each architecture (90 for sm_90). */
GX_API(1) gx_status gx_program_build(const char* path, const gx_compile_options* options,
                                     const uint32_t* architectures, uint32_t count,
                                     gx_program* out);
/** Reads a file that gx_module_load_file would take, with no device. */
GX_API(1) gx_status gx_program_open(const char* path, gx_program* out);
GX_API(1) gx_status gx_program_get_info(gx_program program, gx_module_info* out);
/** Gives the bytes of the program's .gxm file. */
GX_API(1) gx_status gx_program_get_image(gx_program program, const void** image, uint64_t* bytes);
GX_API(1) gx_status gx_program_release(gx_program program);

/* ---- Kernels and launches ---- */

#define GX_LAUNCH_COVER 1       /**< Make the grid from `threads`, and the block too if it is 0. */
#define GX_LAUNCH_COOPERATIVE 2 /**< All blocks run at once, so the grid can synchronise. */
#define GX_LAUNCH_UNCHECKED 4   /**< As gx_context_set_checks with 0, for this launch. */

#define GX_VALUE_NULL 0   /**< A null pointer, or an array that is absent. */
#define GX_VALUE_PLAIN 1  /**< One `type` at `data`, or in `bits` if that is NULL. */
#define GX_VALUE_DEVICE 2 /**< `count` of `type` at the device address in `bits`. */
#define GX_VALUE_ARRAY 3  /**< `count` of `type` in host memory at `data`. */
#define GX_VALUE_RECORD 4 /**< A struct or object, whose `count` fields are values at `data`. */
#define GX_VALUE_LIST 5   /**< An array, whose `count` items are values at `data`. */
#define GX_VALUE_HANDLE 6 /**< The gx_texture, gx_surface or gx_mirror in `bits`. */
#define GX_VALUE_UNSUPPORTED 7 /**< Refused by path. `data` is text, such as "a string". */

#define GX_VALUE_READ_ONLY 1 /**< A flag: nothing in this value is ever copied back. */

/** A y or z of 0 means 1. The first 40 bytes, through `stream`, are always accepted. */
typedef struct gx_launch_config {
    uint32_t struct_size;
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t shared_bytes;
    gx_stream stream;    /**< NULL: the context's default stream. */
    uint64_t threads[3]; /**< With GX_LAUNCH_COVER: at least so many. An x of 0 launches nothing. */
    uint32_t flags;      /**< GX_LAUNCH_ values. */
    uint32_t reserved;
} gx_launch_config;

/** An argument, or a part of one. Under GX_TYPE_UNKNOWN, `count` is in bytes. Fields match by name,
 *  ignoring case and underscores, or by position if they have no names. Two records or lists with
 *  the same `data` are one object. */
typedef struct gx_value {
    uint32_t kind; /**< A GX_VALUE_ kind. */
    gx_type type;
    void* data;
    uint64_t bits;
    uint64_t count;
    const char* name; /**< Its name as a record's field, or NULL. */
    uint32_t flags;
    uint32_t reserved;
} gx_value;

typedef struct gx_kernel_info {
    uint32_t struct_size;
    uint32_t max_threads_per_block;
    uint32_t registers;
    uint32_t local_bytes;
    uint32_t static_shared_bytes;
    uint32_t max_dynamic_shared_bytes;
    const gx_signature* signature;
} gx_kernel_info;

GX_API(1) gx_status gx_kernel_get_info(gx_kernel kernel, gx_kernel_info* out);
/** Gives the block size that fills the device best. */
GX_API(1) gx_status gx_kernel_suggest_block(gx_kernel kernel, uint32_t shared_bytes,
                                            uint32_t* threads);
/** Gives how many such blocks one multiprocessor runs at once. */
GX_API(1) gx_status gx_kernel_get_occupancy(gx_kernel kernel, uint32_t threads,
                                            uint32_t shared_bytes, uint32_t* blocks);
GX_API(1) gx_status gx_kernel_release(gx_kernel kernel);

/** Queues a launch. params[i] points to argument i's value, and is read before this returns. The
 *  count, the limits and every pointer are checked. */
GX_API(1) gx_status gx_launch(gx_kernel kernel, const gx_launch_config* config, void** params,
                              uint32_t count);
/** Also checks types and layouts, and converts numbers where only rounding is lost. Host arrays are
 *  refused: they need gx_run. */
GX_API(1) gx_status gx_launch_values(gx_kernel kernel, const gx_launch_config* config,
                                     const gx_value* values, uint32_t count);
/** Uploads the host data in `values`, launches, waits, and copies back what is not behind a pointer
 *  to const. A record's plain fields are copied back if the kernel took it by such a pointer. */
GX_API(1) gx_status gx_run(gx_kernel kernel, const gx_launch_config* config, const gx_value* values,
                           uint32_t count);

/** Puts `value` on the device, laid out for the kernel's parameter (counted from 0). The mirror is
 *  an argument for any parameter of that type. It keeps no pointer to the host's data. */
GX_API(1) gx_status gx_mirror_create(gx_kernel kernel, uint32_t parameter, const gx_value* value,
                                     gx_mirror* out);
/** Replaces the device's data. Arrays may have new lengths. */
GX_API(1) gx_status gx_mirror_push(gx_mirror mirror, const gx_value* value);
/** Copies the device's data into `value`, which must have the shape that was last pushed. */
GX_API(1) gx_status gx_mirror_pull(gx_mirror mirror, const gx_value* value);
GX_API(1) gx_status gx_mirror_release(gx_mirror mirror);

/* ---- Graphs ---- */

/** From now on, the stream's launches, copies and fills are recorded and not run. Any other call on
 *  it is refused by name. It cannot be the default stream. */
GX_API(1) gx_status gx_graph_begin(gx_stream stream);
/** Ends the recording. The graph keeps alive the kernels, memory and textures that it uses. */
GX_API(1) gx_status gx_graph_end(gx_stream stream, gx_graph* out);
/** Ends the recording, if there is one, and drops it. */
GX_API(1) gx_status gx_graph_cancel(gx_stream stream);
/** Queues a replay. A NULL stream is the default stream. */
GX_API(1) gx_status gx_graph_launch(gx_graph graph, gx_stream stream);
GX_API(1) gx_status gx_graph_count_launches(gx_graph graph, uint32_t* out);
/** Gives a recorded launch, counted from 0, new arguments for later replays. */
GX_API(1) gx_status gx_graph_set_params(gx_graph graph, uint32_t launch, void** params,
                                        uint32_t count);
GX_API(1) gx_status gx_graph_set_values(gx_graph graph, uint32_t launch, const gx_value* values,
                                        uint32_t count);
GX_API(1) gx_status gx_graph_release(gx_graph graph);

/* ---- Textures and surfaces ---- */

#define GX_ADDRESS_CLAMP 0
#define GX_ADDRESS_WRAP 1   /**< Needs normalised coordinates. */
#define GX_ADDRESS_MIRROR 2 /**< Likewise. */
#define GX_ADDRESS_BORDER 3

#define GX_TEXTURE_LINEAR_FILTER 1 /**< Integer texels need GX_TEXTURE_NORMALIZED_READ for it. */
#define GX_TEXTURE_NORMALIZED_COORDINATES 2
#define GX_TEXTURE_NORMALIZED_READ 4 /**< 8 and 16-bit integers read as floats up to 1. */

/** The texels of an array, or of the memory under a texture. */
typedef struct gx_texel_shape {
    uint32_t struct_size;
    gx_type type;      /**< An 8, 16 or 32-bit integer, half or float. */
    uint32_t channels; /**< 1, 2 or 4. */
    uint32_t reserved;
    uint64_t width;
    uint64_t height; /**< 0 for 1D. */
    uint64_t depth;  /**< 0 for 1D and 2D. */
} gx_texel_shape;

typedef struct gx_sampler {
    uint32_t struct_size;
    uint32_t flags;            /**< GX_TEXTURE_ values. */
    uint32_t address_modes[3]; /**< GX_ADDRESS_ values. */
    float border_color[4];
} gx_sampler;

/** Makes a CUDA array, which gx_copy_region fills and reads. */
GX_API(1) gx_status gx_array_create(gx_context context, const gx_texel_shape* shape, gx_array* out);
GX_API(1) gx_status gx_array_get_shape(gx_array array, gx_texel_shape* out);
GX_API(1) gx_status gx_array_release(gx_array array);
GX_API(1) gx_status gx_texture_create(gx_array array, const gx_sampler* sampler, gx_texture* out);
/** Makes a texture over device memory, which it keeps alive: 1D for tex1Dfetch, or 2D with rows
 *  `pitch` bytes apart. */
GX_API(1) gx_status gx_texture_create_over(gx_context context, gx_device_ptr address,
                                           uint64_t pitch, const gx_texel_shape* shape,
                                           const gx_sampler* sampler, gx_texture* out);
/** Gives the cudaTextureObject_t, for gx_launch. */
GX_API(1) gx_status gx_texture_get_native(gx_texture texture, uint64_t* out);
GX_API(1) gx_status gx_texture_release(gx_texture texture);
GX_API(1) gx_status gx_surface_create(gx_array array, gx_surface* out);
GX_API(1) gx_status gx_surface_get_native(gx_surface surface, uint64_t* out);
GX_API(1) gx_status gx_surface_release(gx_surface surface);

/* ---- OpenGL: call these with the OpenGL context current ---- */

#define GX_GL_READ_WRITE 0
#define GX_GL_READ_ONLY 1
#define GX_GL_WRITE_DISCARD 2 /**< Kernels overwrite all of it. */

/** `access` is a GX_GL_ value. */
GX_API(1) gx_status gx_gl_register_buffer(gx_context context, uint32_t buffer, uint32_t access,
                                          gx_gl_resource* out);
/** `target` is OpenGL's, such as GL_TEXTURE_2D. */
GX_API(1) gx_status gx_gl_register_texture(gx_context context, uint32_t texture, uint32_t target,
                                           uint32_t access, gx_gl_resource* out);
/** The address is valid until gx_gl_unmap, and may differ each time. */
GX_API(1) gx_status gx_gl_map_buffer(gx_gl_resource resource, gx_device_ptr* address,
                                     uint64_t* bytes);
/** The array is usable until gx_gl_unmap, and must be released. */
GX_API(1) gx_status gx_gl_map_texture(gx_gl_resource resource, gx_array* out);
/** OpenGL's later work comes after all that is queued on the context's streams. */
GX_API(1) gx_status gx_gl_unmap(gx_gl_resource resource);
GX_API(1) gx_status gx_gl_release(gx_gl_resource resource);

#ifdef __cplusplus
}
#endif

#endif
