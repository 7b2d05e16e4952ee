/* Streams and events. Part of gx/gx.h, which is the header to include. */

#define GX_EVENT_NO_TIMING 1 /**< A cheaper event, which only orders work. */

#define GX_TAKE_BACK_OVERLAP 1 /**< Later plain calls do not wait for the stream. */

/** Runs once, on a thread of gx's own, also after a fault. It may call gx, and should be brief. */
typedef void (*gx_done_callback)(void* user_data, gx_status status, const char* message);

/** As in CUDA, 0 is the usual priority, lower numbers go first, and the range is clamped. */
GX_API(1) gx_status gx_stream_create(gx_context context, int32_t priority, gx_stream* out);
/** Wraps a CUstream or cudaStream_t of the same device, which must outlive the handle. Its owner's
 *  work on it has the same place in the order as after gx_stream_get_native. */
GX_API(1) gx_status gx_stream_borrow(gx_context context, void* native, gx_stream* out);
/** Gives the CUstream, for as long as the handle lives. Others' work on it comes after the plain
 *  calls before it, and before the reuse of any memory freed after it. That costs an event for each
 *  later plain call and free, which gx_stream_lend avoids. */
GX_API(1) gx_status gx_stream_get_native(gx_stream stream, void** out);
/** Gives the CUstream until gx_stream_take_back, and makes its context current on this thread.
 *  Others' work on it comes after gx's earlier work on the stream, and the earlier plain calls.
 *  Does not wait. Loans may nest. */
GX_API(2) gx_status gx_stream_lend(gx_stream stream, void** out);
/** Ends a loan, on the thread that made it, or else is GX_ERROR_STATE. The work that was added
 *  comes before the stream's later work, later frees and, unless `flags` has GX_TAKE_BACK_OVERLAP,
 *  later plain calls. Does not wait. */
GX_API(2) gx_status gx_stream_take_back(gx_stream stream, uint32_t flags);
/** Waits for the stream's work, and reports a kernel's fault. */
GX_API(1) gx_status gx_stream_synchronize(gx_stream stream);
/** Says, without waiting, whether all of the stream's work has ended. */
GX_API(1) gx_status gx_stream_is_done(gx_stream stream, uint32_t* out);
/** Makes the stream's later work wait for the event's last recording, on any device of its kind.
 *  If that was in a graph that is being recorded, the stream joins the recording. Does not wait. */
GX_API(1) gx_status gx_stream_wait(gx_stream stream, gx_event event);
/** Calls back when the work queued so far has ended, unless this returns an error. */
GX_API(1) gx_status gx_stream_notify(gx_stream stream, gx_done_callback callback, void* user_data);
/** Does not wait: queued work still runs, and gx_synchronize still waits for it. */
GX_API(1) gx_status gx_stream_release(gx_stream stream);

/** `flags` is 0 or GX_EVENT_NO_TIMING. Until it is recorded, an event counts as done. */
GX_API(1) gx_status gx_event_create(gx_context context, uint32_t flags, gx_event* out);
/** Marks the end of the stream's work so far. A NULL stream is the default stream. Within a
 *  recording, the event serves only that recording's gx_stream_wait, until it is recorded again. */
GX_API(1) gx_status gx_event_record(gx_event event, gx_stream stream);
/** Waits for the work before the event's last recording, and reports a kernel's fault. */
GX_API(1) gx_status gx_event_synchronize(gx_event event);
/** Says, without waiting, whether that work has ended. */
GX_API(1) gx_status gx_event_is_done(gx_event event, uint32_t* out);
/** Calls back when that work has ended, unless this returns an error. */
GX_API(1) gx_status gx_event_notify(gx_event event, gx_done_callback callback, void* user_data);
/** Waits for both events. GX_ERROR_STATE if either has no timing, or has not been recorded. */
GX_API(1) gx_status gx_event_elapsed(gx_event start, gx_event stop, double* milliseconds);
/** Does not wait. Streams that wait for the event still do. */
GX_API(1) gx_status gx_event_release(gx_event event);

/* A plug-in must not be unloaded while gx may still call it: cancel, and then wait for a count of
 * 0. Neither function blocks. Both fail with GX_ERROR_STATE where no call can come any more. */

/** Drops the calls of `callback` that any function owes and has not begun. */
GX_API(2) gx_status gx_cancel_notifications(gx_done_callback callback);
/** Counts the calls of `callback` that are still owed, with one that is running. */
GX_API(2) gx_status gx_count_notifications(gx_done_callback callback, uint64_t* out);
