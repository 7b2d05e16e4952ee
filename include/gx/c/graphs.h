/* Graphs. Part of gx/gx.h, which is the header to include. */

/** From now on, the stream's launches, copies, fills and events are recorded and not run. Any other
 *  call on it is refused by name, with GX_ERROR_STATE, and the recording goes on. It cannot be the
 *  default stream. */
GX_API(1) gx_status gx_graph_begin(gx_stream stream);
/** Ends the recording, also for the streams that joined it. The graph keeps alive the kernels,
 *  memory, textures and mirrors that it uses. */
GX_API(1) gx_status gx_graph_end(gx_stream stream, gx_graph* out);
/** Ends the recording, if there is one, and drops it. */
GX_API(1) gx_status gx_graph_cancel(gx_stream stream);
/** Queues a replay. A NULL stream is the default stream. GX_ERROR_STATE if something that the graph
 *  could not keep has gone: registered memory, an OpenGL mapping, or a mirror's place or fields. */
GX_API(1) gx_status gx_graph_launch(gx_graph graph, gx_stream stream);
/** Counts the recorded launches, in the order in which they were made on any stream. */
GX_API(1) gx_status gx_graph_count_launches(gx_graph graph, uint32_t* out);
/** Gives a recorded launch, counted from 0, new arguments for later replays. */
GX_API(1) gx_status gx_graph_set_params(gx_graph graph, uint32_t launch, void** params,
                                        uint32_t count);
/** The same, with the checks of gx_launch_values. After an error, the old arguments stay. */
GX_API(1) gx_status gx_graph_set_values(gx_graph graph, uint32_t launch, const gx_value* values,
                                        uint32_t count);
/** Does not wait: queued replays still run. */
GX_API(1) gx_status gx_graph_release(gx_graph graph);
