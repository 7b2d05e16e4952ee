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
