#include "handles.hpp"
#include "parameters.hpp"

#include "core/operations/launch.hpp"
#include "core/operations/mirror.hpp"
#include "core/streams/graph.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

core::Values read_values(const gx_value* values, uint32_t count, const char* name = "values") {
    return {items(values, count, name), find_argument};
}

template <class Action>
void with_launch(gx_kernel kernel, const gx_launch_config* given, Action action) {
    const auto target = object(kernel);
    const gx_launch_config config =
        read_options(required(given, "config"), "config", offsetof(gx_launch_config, threads));
    const auto stream = object_or_null(config.stream);
    core::Launch launch(target, config, stream.get());
    action(launch);
}

} // namespace

gx_status gx_kernel_get_info(gx_kernel kernel, gx_kernel_info* out) {
    return answer_struct(out, [&] { return object(kernel)->info(); });
}

gx_status gx_kernel_suggest_block(gx_kernel kernel, uint32_t shared_bytes, uint32_t* threads) {
    return answer(threads, [&] { return object(kernel)->suggest_block(shared_bytes); });
}

gx_status gx_kernel_get_occupancy(gx_kernel kernel, uint32_t threads, uint32_t shared_bytes,
                                  uint32_t* blocks) {
    return answer(blocks, [&] { return object(kernel)->occupancy(threads, shared_bytes); });
}

gx_status gx_kernel_release(gx_kernel kernel) {
    return release(kernel);
}

gx_status gx_launch(gx_kernel kernel, const gx_launch_config* config, void** params,
                    uint32_t count) {
    return guarded([&] {
        with_launch(kernel, config,
                    [&](core::Launch& launch) { launch.queue(items(params, count, "params")); });
    });
}

gx_status gx_launch_values(gx_kernel kernel, const gx_launch_config* config, const gx_value* values,
                           uint32_t count) {
    return guarded([&] {
        with_launch(kernel, config,
                    [&](core::Launch& launch) { launch.queue(read_values(values, count)); });
    });
}

gx_status gx_run(gx_kernel kernel, const gx_launch_config* config, const gx_value* values,
                 uint32_t count) {
    return guarded([&] {
        with_launch(kernel, config,
                    [&](core::Launch& launch) { launch.run(read_values(values, count)); });
    });
}

gx_status gx_run_async(gx_kernel kernel, const gx_launch_config* config, const gx_value* values,
                       uint32_t count, gx_done_callback callback, void* user_data) {
    return guarded([&] {
        with_launch(kernel, config, [&](core::Launch& launch) {
            launch.run_async(read_values(values, count),
                             {required(callback, "callback"), user_data});
        });
    });
}

gx_status gx_mirror_create(gx_kernel kernel, uint32_t parameter, const gx_value* value,
                           gx_mirror* out) {
    return create(out, [&] {
        auto target = object(kernel);
        return std::make_shared<core::Mirror>(std::move(target), parameter,
                                              read_values(value, 1, "value"));
    });
}

gx_status gx_mirror_push(gx_mirror mirror, const gx_value* value) {
    return guarded([&] { object(mirror)->push(read_values(value, 1, "value")); });
}

gx_status gx_mirror_pull(gx_mirror mirror, const gx_value* value) {
    return guarded([&] { object(mirror)->pull(read_values(value, 1, "value")); });
}

gx_status gx_mirror_push_field(gx_mirror mirror, const char* field, const gx_value* value) {
    return guarded([&] {
        const auto target = object(mirror);
        target->push_field(required(field, "field"), read_values(value, 1, "value"));
    });
}

gx_status gx_mirror_pull_field(gx_mirror mirror, const char* field, const gx_value* value) {
    return guarded([&] {
        const auto target = object(mirror);
        target->pull_field(required(field, "field"), read_values(value, 1, "value"));
    });
}

gx_status gx_mirror_release(gx_mirror mirror) {
    return release(mirror);
}

gx_status gx_graph_begin(gx_stream stream) {
    return guarded([&] { object(stream)->begin_recording(); });
}

gx_status gx_graph_end(gx_stream stream, gx_graph* out) {
    return create(out, [&] { return object(stream)->end_recording(); });
}

gx_status gx_graph_cancel(gx_stream stream) {
    return guarded([&] { object(stream)->take_recording(); });
}

gx_status gx_graph_launch(gx_graph graph, gx_stream stream) {
    return guarded([&] {
        const auto recorded = object(graph);
        recorded->replay(core::work_target(recorded->context(), object_or_null(stream).get()));
    });
}

gx_status gx_graph_count_launches(gx_graph graph, uint32_t* out) {
    return answer(out, [&] { return object(graph)->launch_count(); });
}

gx_status gx_graph_set_params(gx_graph graph, uint32_t launch, void** params, uint32_t count) {
    return guarded([&] { object(graph)->update(launch, items(params, count, "params")); });
}

gx_status gx_graph_set_values(gx_graph graph, uint32_t launch, const gx_value* values,
                              uint32_t count) {
    return guarded([&] { object(graph)->update(launch, read_values(values, count)); });
}

gx_status gx_graph_release(gx_graph graph) {
    return release(graph);
}
