/* Memory and copies. Part of gx/gx.h, which is the header to include. */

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

/** Gives memory that any context, stream or library may use at once, until gx_free or the context's
 *  end. It is not cleared, and zero bytes gives address 0. It waits only for work on freed memory:
 *  before it reports GX_ERROR_OUT_OF_MEMORY, or while an eighth of the device is held so. */
GX_API(1) gx_status gx_alloc(gx_context context, uint64_t bytes, gx_device_ptr* out);
/** Allocates rows, each aligned as kernels and textures want. For 3D, count every slice's rows. */
GX_API(1) gx_status gx_alloc_pitched(gx_context context, uint64_t row_bytes, uint64_t rows,
                                     gx_device_ptr* out, uint64_t* pitch);
/** Does not wait: the memory is reused only after the queued work that may use it, and after the
 *  graphs and textures that hold it. Address 0 does nothing. Any other that gx_alloc did not give
 *  is GX_ERROR_ARGUMENT. */
GX_API(1) gx_status gx_free(gx_context context, gx_device_ptr address);
/** Checks that the range lies in one live allocation that the device reaches, whoever made it. */
GX_API(1) gx_status gx_check_range(gx_context context, gx_device_ptr address, uint64_t bytes);

/** Returns once `from` may be reused. A range that is not within one allocation is
 *  GX_ERROR_ARGUMENT, here and in every copy below. */
GX_API(1) gx_status gx_copy_htod(gx_context context, gx_device_ptr to, const void* from,
                                 uint64_t bytes);
/** Waits for the earlier plain calls, and returns once `to` has the data. */
GX_API(1) gx_status gx_copy_dtoh(gx_context context, void* to, gx_device_ptr from, uint64_t bytes);
/** Does not wait. The ranges must not overlap. */
GX_API(1) gx_status gx_copy_dtod(gx_context context, gx_device_ptr to, gx_device_ptr from,
                                 uint64_t bytes);
/** Acts in order on both contexts' default streams. It needs no peer access, and waits only between
 *  a GPU and a CPU device. */
GX_API(1) gx_status gx_copy_peer(gx_context to_context, gx_device_ptr to, gx_context from_context,
                                 gx_device_ptr from, uint64_t bytes);
/** Writes `count` copies of a pattern of any size. Does not wait. */
GX_API(1) gx_status gx_fill(gx_context context, gx_device_ptr to, const void* pattern,
                            uint64_t pattern_bytes, uint64_t count);
/** Copies a rectangle or a box. Waits only if a side is host memory, until that may be reused or
 *  read. */
GX_API(1) gx_status gx_copy_region(gx_context context, const gx_place* to, const gx_place* from,
                                   uint64_t row_bytes, uint64_t rows, uint64_t slices);
/** As gx_copy_htod, for `count` numbers that it converts. Only the narrower type crosses the bus.
 *  The first on a device loads a kernel, as gx_module_load does. */
GX_API(1) gx_status gx_convert_htod(gx_context context, gx_device_ptr to, const void* from,
                                    uint64_t count, const gx_conversion* conversion);
/** The same, as gx_copy_dtoh. */
GX_API(1) gx_status gx_convert_dtoh(gx_context context, void* to, gx_device_ptr from,
                                    uint64_t count, const gx_conversion* conversion);

/** Host memory, pinned or not, must stay valid and untouched until the stream has done the copy. */
GX_API(1) gx_status gx_copy_htod_async(gx_stream stream, gx_device_ptr to, const void* from,
                                       uint64_t bytes);
/** Likewise. `to` has the data once the stream has got there. */
GX_API(1) gx_status gx_copy_dtoh_async(gx_stream stream, void* to, gx_device_ptr from,
                                       uint64_t bytes);
/** Only queues or records the copy. The ranges must not overlap. */
GX_API(1) gx_status gx_copy_dtod_async(gx_stream stream, gx_device_ptr to, gx_device_ptr from,
                                       uint64_t bytes);
/** The pattern is read before this returns. */
GX_API(1) gx_status gx_fill_async(gx_stream stream, gx_device_ptr to, const void* pattern,
                                  uint64_t pattern_bytes, uint64_t count);
/** Host memory must stay valid and untouched until the stream has done the copy. */
GX_API(1) gx_status gx_copy_region_async(gx_stream stream, const gx_place* to, const gx_place* from,
                                         uint64_t row_bytes, uint64_t rows, uint64_t slices);

/** Gives host memory that kernels reach, until the handle is released. `kind` is a GX_HOST_ value.
 *  */
GX_API(1) gx_status gx_host_alloc(gx_context context, uint64_t bytes, uint32_t kind,
                                  gx_host_memory* out);
/** Pins and maps memory that you own, and that must outlive the handle. */
GX_API(1) gx_status gx_host_register(gx_context context, void* memory, uint64_t bytes,
                                     gx_host_memory* out);
/** Gives the memory's address for the host, and for kernels. */
GX_API(1) gx_status gx_host_get_addresses(gx_host_memory memory, void** host,
                                          gx_device_ptr* device);
/** Waits for the queued work that may use the memory. For registered memory, the driver makes that
 *  all of the device's running work. */
GX_API(1) gx_status gx_host_release(gx_host_memory memory);
