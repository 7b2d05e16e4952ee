/* Kernels and launches. Part of gx/gx.h, which is the header to include. */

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

/* Flags of a value. */
#define GX_VALUE_READ_ONLY 1 /**< Nothing in it is ever copied back. */
#define GX_VALUE_VARIABLE 2  /**< gx_run may take this plain number for a pointer to one. */
#define GX_VALUE_PADDED 4 /**< This buffer's rows have gaps, and `data` is cast from its pitch. */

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
    /** The blocks of a cluster, for a kernel with no __cluster_dims__. An x of 0 means no clusters.
     *  A covering grid is rounded up to whole clusters, and any other must be made of them. */
    uint32_t cluster[3];
    uint32_t padding; /**< Ignored. */
} gx_launch_config;

/** An argument, or a part of one. Under GX_TYPE_UNKNOWN, `count` is in bytes. Fields match by name,
 *  ignoring case, underscores and prefixes such as m_, or by position if they have no names. Two
 * records or lists with the same `data` are one object. */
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

/** Gives the kernel's limits and its signature. */
GX_API(1) gx_status gx_kernel_get_info(gx_kernel kernel, gx_kernel_info* out);
/** Gives the block size that fills the device best. */
GX_API(1) gx_status gx_kernel_suggest_block(gx_kernel kernel, uint32_t shared_bytes,
                                            uint32_t* threads);
/** Gives how many such blocks one multiprocessor runs at once. */
GX_API(1) gx_status gx_kernel_get_occupancy(gx_kernel kernel, uint32_t threads,
                                            uint32_t shared_bytes, uint32_t* blocks);
/** Does not wait. If it is the last to hold its module, that goes as in gx_module_release. */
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
/** Replaces the device's data. Arrays may have new lengths. Waits for the plain calls, and for the
 *  launches that use the mirror on any stream. */
GX_API(1) gx_status gx_mirror_push(gx_mirror mirror, const gx_value* value);
/** Copies the device's data into `value`, which must have the shape that was last pushed, or it is
 *  GX_ERROR_MISMATCH. Waits as gx_mirror_push does. */
GX_API(1) gx_status gx_mirror_pull(gx_mirror mirror, const gx_value* value);
/** As gx_mirror_push, for one field and all that it points to: the rest keeps its state on the
 *  device. `field` is the kernel's name for it, such as "dt" or "mesh.points", and is otherwise
 *  GX_ERROR_NOT_FOUND. `value` is still the whole, and must have the shape last pushed. */
GX_API(2) gx_status gx_mirror_push_field(gx_mirror mirror, const char* field,
                                         const gx_value* value);
/** As gx_mirror_pull, for one field. The rest of `value` is left alone. */
GX_API(2) gx_status gx_mirror_pull_field(gx_mirror mirror, const char* field,
                                         const gx_value* value);
/** Does not wait. Its memory goes as in gx_free. */
GX_API(1) gx_status gx_mirror_release(gx_mirror mirror);
