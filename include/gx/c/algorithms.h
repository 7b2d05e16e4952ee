/* Algorithms on typed buffers. Part of gx/gx.h, which is the header to include.
 *
 * Each queues its work on `stream`, or on the default stream if that is NULL, and returns. Any
 * buffer may have gaps, be a CUDA array, or overlap another. One in ordinary host memory makes the
 * call wait for its work, and so cannot be recorded. A type that does not fit is GX_ERROR_MISMATCH.
 * Counts and positions are GX_TYPE_INT64 or GX_TYPE_UINT64. */

#define GX_SORT_DESCENDING 1

/** CUDA C++, which is compiled on first use, and cached. That needs NVRTC, and an error in the text
 *  is GX_ERROR_COMPILE. The values are read before the call returns, and reach the kernel as
 *  arguments: a GX_VALUE_PLAIN as itself, and a GX_VALUE_DEVICE or _ARRAY as a pointer to const. */
typedef struct gx_expression {
    uint32_t struct_size;
    uint32_t value_count;
    const char* text;
    const gx_value* values; /**< Each has a `name`, by which the text knows it. */
} gx_expression;

/** Sets each element of `target` to the expression of its index `i`, and of the elements `x`, `y`,
 *  `z` and `w` of up to four inputs. The shapes must match as in gx_buffer_copy. */
GX_API(2) gx_status gx_map(const gx_buffer* target, const gx_buffer* inputs, uint32_t input_count,
                           const gx_expression* expression, gx_stream stream);
/** Combines `initial` and then all the elements, in order, into the one element of `target`. The
 *  expression of `a` and `b` must be associative. */
GX_API(2) gx_status gx_reduce(const gx_buffer* target, const gx_buffer* input,
                              const gx_expression* expression, const void* initial,
                              gx_stream stream);
/** Adds up into the one element of `target`: integers into any integer type, wrapping round; floats
 *  into their own type or the next wider one; structs field by field. */
GX_API(2) gx_status gx_sum(const gx_buffer* target, const gx_buffer* input, gx_stream stream);
/** Gives the least and the greatest number, and where each first stands. Each output has two
 *  elements, or is NULL. NaNs count only if there is nothing else. An empty input is an error. */
GX_API(2) gx_status gx_find_extremes(const gx_buffer* values, const gx_buffer* positions,
                                     const gx_buffer* input, gx_stream stream);
/** Gives running totals, by an associative expression of `a` and `b`, or sums if that is NULL. With
 *  a NULL `initial` each includes its own element. Otherwise they start there, and do not. */
GX_API(2) gx_status gx_scan(const gx_buffer* target, const gx_buffer* input,
                            const gx_expression* expression, const void* initial, gx_stream stream);
/** Copies the elements `x`, at `i`, for which the expression holds to the start of `target`, in
 *  order, and their number to the one element of `count`. `target` must have room for them all. */
GX_API(2) gx_status gx_select(const gx_buffer* target, const gx_buffer* count,
                              const gx_buffer* input, const gx_expression* expression,
                              gx_stream stream);
/** The same, into new memory of just that length, as gx_buffer_alloc gives. Waits for the count. */
GX_API(2) gx_status gx_select_alloc(const gx_buffer* input, const gx_expression* expression,
                                    gx_stream stream, gx_buffer* out);
/** Sorts in place, and keeps equal keys in their order. `values` moves with them, or is NULL.
 *  Structs compare field by field. NaNs go to the end that their sign bit names. */
GX_API(2) gx_status gx_sort(const gx_buffer* keys, const gx_buffer* values, uint32_t flags,
                            gx_stream stream);
/** Counts the numbers from `from`, up to but without `to`, in as many equal bins as `counts` has.
 */
GX_API(2) gx_status gx_histogram(const gx_buffer* counts, const gx_buffer* input, double from,
                                 double to, gx_stream stream);

/* A random element depends only on the seed, its index and its type. */

/** Fills with numbers from `from`, up to but without `to`. Integers need whole bounds. */
GX_API(2) gx_status gx_fill_uniform(const gx_buffer* buffer, uint64_t seed, double from, double to,
                                    gx_stream stream);
/** Fills with floats of a normal distribution. */
GX_API(2) gx_status gx_fill_normal(const gx_buffer* buffer, uint64_t seed, double mean,
                                   double deviation, gx_stream stream);
