#include "handles.hpp"
#include "parameters.hpp"

#include "core/streams/notify.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_get_counters(const char* device, gx_counters* out) {
    return answer_struct(out, [&] {
        using driver::Counter;
        driver::Counts counts =
            device != nullptr ? driver::Counters::read(device) : driver::Counters::read_all();
        const compiler::CacheLookups lookups = compiler::count_cache_lookups();
        return gx_counters{.memory_bytes = counts[Counter::memory_bytes],
                           .uploaded_bytes = counts[Counter::uploaded_bytes],
                           .downloaded_bytes = counts[Counter::downloaded_bytes],
                           .copied_bytes = counts[Counter::copied_bytes],
                           .launches = counts[Counter::launches],
                           .cache_hits = lookups.hits,
                           .cache_misses = lookups.misses};
    });
}

gx_status gx_context_check_fault(gx_context context) {
    return guarded([&] { object(context)->device().throw_if_faulted(); });
}

gx_status gx_context_notify_fault(gx_context context, gx_done_callback callback, void* user_data) {
    return guarded([&] {
        const auto watched = object(context);
        core::notify_of_fault(*watched, {required(callback, "callback"), user_data});
    });
}
