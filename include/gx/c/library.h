/* Errors and the library. Part of gx/gx.h, which is the header to include. */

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

#define GX_CAUSE_OTHER 0
#define GX_CAUSE_SIZES_DIFFER 1 /**< Two lengths or shapes that must match do not. */
#define GX_CAUSE_OUT_OF_RANGE 2 /**< A slice, a region or a scale is not within its bounds. */
#define GX_CAUSE_OVERFLOW 3     /**< A size does not fit 64 bits. */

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
/** The GX_CAUSE_ value of this thread's last error, for languages that have an exception for it. */
GX_API(2) uint32_t gx_last_error_cause(void);
/** Sends warnings to `callback`, one at a time, from any thread. It may call gx. With NULL, each
 * goes once to standard error. Waits for the earlier callback if another thread is running it. */
GX_API(1) gx_status gx_set_log_callback(gx_log_callback callback, void* user_data);
/** For a plug-in that is being unloaded: sets NULL, unless another callback has been set since. */
GX_API(2) gx_status gx_remove_log_callback(gx_log_callback callback);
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
/** Closes this thread's last range. GX_ERROR_STATE if it has none. */
GX_API(1) gx_status gx_range_pop(void);
