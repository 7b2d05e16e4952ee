/* Counters and faults. Part of gx/gx.h, which is the header to include. */

/** All but the first count up from the start of the process. Work counts when it is queued, and a
 *  graph's at each replay. */
typedef struct gx_counters {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t memory_bytes;     /**< Device memory in use: buffers, arrays, mirrors and scratch. */
    uint64_t uploaded_bytes;   /**< From the host to a device. */
    uint64_t downloaded_bytes; /**< From a device to the host. */
    uint64_t copied_bytes;     /**< Within a device, or to it from a peer. */
    uint64_t launches;         /**< With those of gx's own kernels. */
    uint64_t cache_hits;       /**< Compiles and links that the disk cache had, for any device. */
    uint64_t cache_misses;     /**< Those that it lacked. */
} gx_counters;

/** Reads the counters of the device with that gx_device_info id, or with NULL their sums over all
 *  devices. GX_ERROR_NOT_FOUND if it has never been opened. Does not call the driver. */
GX_API(2) gx_status gx_get_counters(const char* device, gx_counters* out);

/** GX_ERROR_FAULT, with the reason, if a fault has ended the use of the context's device. It asks
 *  the driver, but does not wait. */
GX_API(2) gx_status gx_context_check_fault(gx_context context);
/** Calls back once, unless this returns an error: with GX_ERROR_FAULT when any call on the device
 *  has met a fault, or else with GX_OK when the context ends. gx does not poll for faults. */
GX_API(2) gx_status gx_context_notify_fault(gx_context context, gx_done_callback callback,
                                            void* user_data);
