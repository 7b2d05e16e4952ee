/* Typed buffers. Part of gx/gx.h, which is the header to include. */

/** Elements of one type, in device memory, host memory or a CUDA array. It is a plain value that
 *  owns nothing: copy it freely, and use it while its memory and its `context` handle live. The
 *  functions below make one, or you may fill one in. For a host array, set `type`, `host` and
 *  `length`. Every function checks all the fields, and fails with GX_ERROR_ARGUMENT. */
typedef struct gx_buffer {
    uint32_t struct_size;
    gx_type type;
    gx_context context;    /**< NULL for host memory that the device does not reach. */
    gx_device_ptr address; /**< Where kernels find the first element, or 0. */
    void* host;            /**< Where the host finds it, or NULL. */
    gx_array array;        /**< In place of both, with `origin`. */
    uint64_t length;       /**< The number of elements. With a shape, its product. */
    uint32_t rank;         /**< 2 or 3 if it has a shape. Otherwise the rest is ignored. */
    uint32_t reserved;
    uint64_t shape[3];       /**< Width, height and depth. At rank 2, the depth is ignored. */
    uint64_t row_pitch;      /**< Bytes from one row to the next. By default, no gaps. */
    uint64_t rows_per_slice; /**< By default, the height. */
    uint64_t origin[3];      /**< The first element's place in `array`. */
} gx_buffer;

/** A rectangle or a box of elements. */
typedef struct gx_box {
    uint64_t origin[3];
    uint64_t shape[3];
} gx_box;

/* An `out` may be the same struct as the input. It is left alone after an error. */

/** As gx_alloc. Free the result's address with gx_free. */
GX_API(2) gx_status gx_buffer_alloc(gx_context context, gx_type type, uint64_t length,
                                    gx_buffer* out);
/** As gx_alloc_pitched. The rank is 2 if `depth` is 1. */
GX_API(2) gx_status gx_buffer_alloc_pitched(gx_context context, gx_type type, uint64_t width,
                                            uint64_t height, uint64_t depth, gx_buffer* out);
/** Describes memory that is there already, whoever owns it, after the check of gx_check_range. */
GX_API(2) gx_status gx_buffer_borrow(gx_context context, gx_type type, gx_device_ptr address,
                                     uint64_t length, gx_buffer* out);
/** Gives the bytes from the first element to the end of the last. It looks at no memory. */
GX_API(2) gx_status gx_buffer_get_bytes(const gx_buffer* buffer, uint64_t* out);
/** Gives the buffer as an argument for gx_launch_values and the like. */
GX_API(2) gx_status gx_buffer_get_value(const gx_buffer* buffer, gx_value* out);

/* These only do arithmetic: the result is another view of the same memory. */

/** Gives `length` elements from `start`, of a buffer that has no gaps. */
GX_API(2) gx_status gx_buffer_slice(const gx_buffer* buffer, uint64_t start, uint64_t length,
                                    gx_buffer* out);
/** Gives a part of a buffer. One with no shape counts as a single row. */
GX_API(2) gx_status gx_buffer_region(const gx_buffer* buffer, const gx_box* box, gx_buffer* out);
/** Gives a buffer that has no gaps a shape. Rows are `row_stride` elements apart, and the buffer
 *  may then be longer than they need. With 0, they touch, and the lengths must match. */
GX_API(2) gx_status gx_buffer_reshape(const gx_buffer* buffer, uint64_t width, uint64_t height,
                                      uint64_t depth, uint64_t row_stride, gx_buffer* out);
/** Reads the same bytes as another type. Each row must be a whole number of the new elements. */
GX_API(2) gx_status gx_buffer_view(const gx_buffer* buffer, gx_type type, gx_buffer* out);

/* With a NULL stream, these are plain calls, and return once host memory may be reused or read.
 * With a stream, they are as the _async functions of memory.h. */

/** Copies between any two places but ordinary host memory on both sides. The types must be the
 *  same, or it is GX_ERROR_MISMATCH. So must the shapes, or the lengths if a side has no shape.
 *  With no stream, buffers with no gaps may be on different devices. */
GX_API(2) gx_status gx_buffer_copy(const gx_buffer* to, const gx_buffer* from, gx_stream stream);
/** As gx_buffer_copy, converting numbers as gx_conversion says. Here a scale of 0 is an error. */
GX_API(2) gx_status gx_buffer_convert(const gx_buffer* to, const gx_buffer* from, double scale,
                                      double offset, gx_stream stream);
/** Sets every element to `value`, which is read before this returns. Does not wait. */
GX_API(2) gx_status gx_buffer_fill(const gx_buffer* buffer, const void* value, gx_stream stream);
