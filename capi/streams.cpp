#include "handles.hpp"
#include "parameters.hpp"

#include "core/streams/notify.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_stream_create(gx_context context, int32_t priority, gx_stream* out) {
    return create(out, [&] { return std::make_shared<core::Stream>(object(context), priority); });
}

gx_status gx_stream_borrow(gx_context context, void* native, gx_stream* out) {
    return create(out, [&] {
        return std::make_shared<core::Stream>(object(context), static_cast<CUstream>(native));
    });
}

gx_status gx_stream_get_native(gx_stream stream, void** out) {
    return answer(out, [&] { return object(stream)->live_queue("gx_stream_get_native").expose(); });
}

gx_status gx_stream_lend(gx_stream stream, void** out) {
    return answer(out, [&] { return object(stream)->lend(); });
}

gx_status gx_stream_take_back(gx_stream stream, uint32_t flags) {
    return guarded([&] {
        const auto lent = object(stream);
        if ((flags & ~GX_TAKE_BACK_OVERLAP) != 0) {
            misuse("the flags, ", Hex{flags}, ", are not all known.");
        }
        lent->take_back(flags != GX_TAKE_BACK_OVERLAP);
    });
}

gx_status gx_stream_synchronize(gx_stream stream) {
    return guarded([&] { object(stream)->live_queue("gx_stream_synchronize").synchronize(); });
}

gx_status gx_stream_is_done(gx_stream stream, uint32_t* out) {
    return answer(out, [&] { return object(stream)->live_queue("gx_stream_is_done").is_done(); });
}

gx_status gx_stream_wait(gx_stream stream, gx_event event) {
    return guarded([&] { object(event)->hold_up(*object(stream)); });
}

gx_status gx_stream_notify(gx_stream stream, gx_done_callback callback, void* user_data) {
    return guarded([&] {
        const auto watched = object(stream);
        core::notify_when_done(*watched, {required(callback, "callback"), user_data});
    });
}

gx_status gx_stream_release(gx_stream stream) {
    return release(stream);
}

gx_status gx_event_create(gx_context context, uint32_t flags, gx_event* out) {
    return create(out, [&] {
        if ((flags & ~GX_EVENT_NO_TIMING) != 0) {
            misuse("the flags, ", Hex{flags}, ", are not all known.");
        }
        return std::make_shared<core::Event>(object(context), flags != GX_EVENT_NO_TIMING);
    });
}

gx_status gx_event_record(gx_event event, gx_stream stream) {
    return guarded([&] { object(event)->record(object_or_null(stream).get()); });
}

gx_status gx_event_synchronize(gx_event event) {
    return guarded([&] { object(event)->synchronize(); });
}

gx_status gx_event_is_done(gx_event event, uint32_t* out) {
    return answer(out, [&] { return object(event)->is_done(); });
}

gx_status gx_event_notify(gx_event event, gx_done_callback callback, void* user_data) {
    return guarded([&] {
        const auto watched = object(event);
        core::notify_when_done(*watched, {required(callback, "callback"), user_data});
    });
}

gx_status gx_event_elapsed(gx_event start, gx_event stop, double* milliseconds) {
    return answer(milliseconds, [&] { return object(stop)->milliseconds_since(*object(start)); });
}

gx_status gx_event_release(gx_event event) {
    return release(event);
}
