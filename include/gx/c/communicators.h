/* Groups of GPUs, in one process or many, through NCCL. Part of gx/gx.h, which is the header to
 * include.
 *
 * Every rank must make the same calls in the same order, with buffers of the same size. A call
 * follows the work on `stream`, or on the default stream if that is NULL, and waits for its own.
 * If a peer fails or takes too long, the error is GX_ERROR_IO, and later calls are GX_ERROR_STATE.
 */

#define GX_COMMUNICATOR_ID_BYTES 128

#define GX_REDUCE_SUM 0
#define GX_REDUCE_PRODUCT 1
#define GX_REDUCE_MAX 2
#define GX_REDUCE_MIN 3
#define GX_REDUCE_MEAN 4

/** Writes GX_COMMUNICATOR_ID_BYTES, for you to pass to the ranks of one new group. This process
 * then listens for them on the network. It is GX_ERROR_UNAVAILABLE if NCCL is missing. */
GX_API(2) gx_status gx_communicator_make_id(void* id);
/** Joins a group, and waits for its other ranks. They have `timeout_ms` for that and for each later
 *  call, or a minute if it is 0. A group of one takes a NULL `id`, and works on any device. */
GX_API(2) gx_status gx_communicator_create(gx_context context, const void* id, uint32_t rank,
                                           uint32_t ranks, uint32_t timeout_ms,
                                           gx_communicator* out);
/** Leaves the group, without waiting for its other ranks. */
GX_API(2) gx_status gx_communicator_release(gx_communicator communicator);
/** Gives each rank the inputs of all, combined element by element with a GX_REDUCE_ operation. */
GX_API(2) gx_status gx_all_reduce(gx_communicator communicator, const gx_buffer* target,
                                  const gx_buffer* input, uint32_t operation, gx_stream stream);
/** Copies the buffer of rank `root` to those of the others. */
GX_API(2) gx_status gx_broadcast(gx_communicator communicator, const gx_buffer* buffer,
                                 uint32_t root, gx_stream stream);
/** Gives each rank the inputs of all, one after another in the order of their ranks. */
GX_API(2) gx_status gx_all_gather(gx_communicator communicator, const gx_buffer* target,
                                  const gx_buffer* input, gx_stream stream);
/** Sends to one rank and receives from another. Either buffer may be NULL. Only those ranks take
 *  part, and two that swap data must each do both in one call. */
GX_API(2) gx_status gx_send_receive(gx_communicator communicator, const gx_buffer* sent,
                                    uint32_t to, const gx_buffer* received, uint32_t from,
                                    gx_stream stream);
