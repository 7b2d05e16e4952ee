/* Runs and compiles that do not wait. Part of gx/gx.h, which is the header to include. */

/* Unless it returns an error, each of these calls back once, perhaps before it has returned. */

/** As gx_run, but it returns once the host data is uploaded, and does not wait for earlier work.
 *  A thread of gx's own copies back after the kernel, and then calls back. Until then, leave the
 *  host data valid and untouched. The gx_values themselves may go at once. */
GX_API(2) gx_status gx_run_async(gx_kernel kernel, const gx_launch_config* config,
                                 const gx_value* values, uint32_t count, gx_done_callback callback,
                                 void* user_data);
/** As gx_module_compile_bytes, on a new thread. `*out` is set just before the call back, and must
 *  stay valid until then. All else is copied. */
GX_API(2) gx_status gx_module_compile_async(gx_context context, const void* data, uint64_t bytes,
                                            const gx_compile_options* options,
                                            gx_done_callback callback, void* user_data,
                                            gx_module* out);
/** The same for a file, which that thread reads. */
GX_API(2) gx_status gx_module_compile_file_async(gx_context context, const char* path,
                                                 const gx_compile_options* options,
                                                 gx_done_callback callback, void* user_data,
                                                 gx_module* out);
/** Drops the owed call that has this callback and data, and says whether that was in time. If so,
 *  the work still runs, but gx leaves a run's host data and a compile's `*out` alone for good. If
 *  not, the call has come or will come. Does not wait. */
GX_API(2) gx_status gx_cancel_notification(gx_done_callback callback, void* user_data,
                                           uint32_t* out);
