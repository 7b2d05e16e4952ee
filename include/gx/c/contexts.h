/* Devices and contexts. Part of gx/gx.h, which is the header to include. */

#define GX_LIMIT_STACK 0  /**< Each thread's stack, for recursion and alloca. */
#define GX_LIMIT_HEAP 1   /**< All that malloc and new can give in kernels. */
#define GX_LIMIT_PRINTF 2 /**< What holds printf's lines until the host next waits. */

/* What the CPU device can look for in kernels. A finding is a fault. */
#define GX_CPU_CHECK_RACES 1            /**< Between threads, in shared and global memory. */
#define GX_CPU_CHECK_WARP_SYNCHRONOUS 2 /**< Races within a warp on volatile memory. */
#define GX_CPU_CHECK_UNSET 4            /**< Uses of memory that was never written. */
#define GX_CPU_CHECK_STREAMS 8          /**< Work on the same bytes that nothing orders. */
#define GX_CPU_CHECK_OVERRUNS 16        /**< Past a slice, or an array of a run or a mirror. */
#define GX_CPU_CHECK_BARRIERS 32        /**< Misused barriers and warp masks. */
#define GX_CPU_CHECK_ALL 63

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
/** Describes a device without opening it. `index` is below gx_device_count's result. */
GX_API(1) gx_status gx_device_get_info(uint32_t index, gx_device_info* out);

/** `device` is "cuda:N", "cpu", "cpu:N", "any", or "cpu:new" for a CPU device that no other context
 *  can open, even by its id. NULL means GX_DEVICE, else "cuda:0". A device or driver that is
 *  missing is GX_ERROR_UNAVAILABLE. Opening a GPU takes a moment the first time. */
GX_API(1) gx_status gx_context_create(const char* device, gx_context* out);
/** Once its last child is released too, the context waits for its work and frees its memory. */
GX_API(1) gx_status gx_context_release(gx_context context);
/** Waits for all of the context's streams, released ones too, and reports a kernel's fault. */
GX_API(1) gx_status gx_synchronize(gx_context context);
/** Describes the context's device. */
GX_API(1) gx_status gx_context_get_info(gx_context context, gx_device_info* out);
/** Reads any CUdevice_attribute. */
GX_API(1) gx_status gx_context_get_attribute(gx_context context, int32_t attribute, int32_t* out);
/** Reads a GX_LIMIT_ value's size. The limits are the device's: its contexts share them. */
GX_API(2) gx_status gx_context_get_limit(gx_context context, uint32_t limit, uint64_t* out);
/** Sets one, which the device may round. It may wait for running kernels. A GPU fixes the heap and
 *  the printf buffer when a kernel first uses them, and a change is then GX_ERROR_STATE. */
GX_API(2) gx_status gx_context_set_limit(gx_context context, uint32_t limit, uint64_t bytes);
/** Measures the device's memory and this context's share. It first finishes the releases that
 *  finalizers have queued. */
GX_API(1) gx_status gx_context_get_memory(gx_context context, gx_memory_info* out);
/** Turns checks of addresses, limits and element types on or off. GX_CHECKS=0 starts them off. */
GX_API(1) gx_status gx_context_set_checks(gx_context context, uint32_t enabled);
/** Reads the GX_CPU_CHECK_ values that are on. They start as GX_CPU_CHECKS says. A GPU has none. */
GX_API(2) gx_status gx_context_get_cpu_checks(gx_context context, uint32_t* out);
/** Sets them, for the work and memory that follow, in all the contexts of a CPU device. On a GPU
 *  it does nothing, so that one test can run on both. */
GX_API(2) gx_status gx_context_set_cpu_checks(gx_context context, uint32_t checks);
/** Reads how long a launch on the CPU device may run before it is a fault. 0 is no limit. */
GX_API(2) gx_status gx_context_get_cpu_timeout(gx_context context, uint32_t* milliseconds);
/** Sets that, like the checks. It starts as GX_CPU_TIMEOUT_MS says. */
GX_API(2) gx_status gx_context_set_cpu_timeout(gx_context context, uint32_t milliseconds);
/** Gives a new handle to the default stream. */
GX_API(1) gx_status gx_context_get_stream(gx_context context, gx_stream* out);
/** Gives the CUcontext, which is the device's primary context. */
GX_API(1) gx_status gx_context_get_native(gx_context context, void** out);
/** Makes the context current on this thread, for another CUDA library, until gx_context_pop. */
GX_API(1) gx_status gx_context_push(gx_context context);
/** Undoes this thread's last gx_context_push. GX_ERROR_STATE if another context is current. */
GX_API(1) gx_status gx_context_pop(gx_context context);
/** Says whether gx_enable_peer_access would work. */
GX_API(1) gx_status gx_can_access_peer(gx_context context, gx_context peer, uint32_t* out);
/** Lets kernels on `context` use the memory of `peer`'s device, while both stay open.
 *  GX_ERROR_UNSUPPORTED if the two cannot. */
GX_API(1) gx_status gx_enable_peer_access(gx_context context, gx_context peer);
