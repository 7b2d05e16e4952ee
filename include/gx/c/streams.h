/* Streams and events. Part of gx/gx.h, which is the header to include. */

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

/* A plug-in must not be unloaded while gx may still call it: cancel, and then wait for a count of
 * 0. Neither function blocks. Both fail with GX_ERROR_STATE where no call can come any more. */

/** Drops the calls of `callback` that gx_stream_notify and gx_event_notify owe and have not begun.
 */
GX_API(2) gx_status gx_cancel_notifications(gx_done_callback callback);
/** Counts the calls of `callback` that are still owed, with one that is running. */
GX_API(2) gx_status gx_count_notifications(gx_done_callback callback, uint64_t* out);
