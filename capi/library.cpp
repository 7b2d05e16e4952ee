#include "handles.hpp"
#include "parameters.hpp"

#include "base/log.hpp"
#include "core/device/context.hpp"
#include "core/device/installation.hpp"
#include "core/device/profiler.hpp"
#include "core/device/release_thread.hpp"
#include "core/streams/owed_calls.hpp"
#include "platform/per_thread.hpp"
#include "transfer/packing/host_types.hpp"
#include "transfer/staging/copy_threads.hpp"

using namespace gx;
using namespace gx::capi;

uint32_t gx_abi_version() {
    return GX_ABI_VERSION;
}

const char* gx_version() {
    return GX_RELEASE;
}

const char* gx_last_error() {
    return last_error();
}

int32_t gx_last_driver_error() {
    return last_driver_error();
}

uint32_t gx_last_error_cause() {
    return static_cast<uint32_t>(last_error_cause());
}

gx_status gx_set_log_callback(gx_log_callback callback, void* user_data) {
    // A plug-in takes its callback back as the process ends, when no warning can come any more.
    if (callback == nullptr && platform::has_lost_threads()) {
        return GX_OK;
    }
    return guarded([&] { set_log_callback(callback, user_data); });
}

gx_status gx_remove_log_callback(gx_log_callback callback) {
    return guarded([&] { remove_log_callback(callback); });
}

gx_status gx_set_copy_threads(uint32_t count) {
    return guarded([&] { transfer::set_copy_threads(count); });
}

gx_status gx_get_installation(gx_installation* out) {
    return answer_struct(out, [] { return platform::per_thread<core::Installation>().survey(); });
}

gx_status gx_release_later(void* handle) {
    if (handle == nullptr || platform::has_lost_threads()) {
        return GX_OK;
    }
    gx_status status = GX_ERROR_OUT_OF_MEMORY;
    attempt([&] {
        auto doomed = std::make_shared<std::shared_ptr<void>>();
        auto task = core::release_thread().prepare([doomed] { doomed->reset(); });
        *doomed = handles().take(reinterpret_cast<HandleTable::Handle>(handle));
        status = *doomed ? GX_OK : GX_ERROR_HANDLE;
        core::release_thread().post(std::move(task));
    });
    return status;
}

gx_status gx_free_later(gx_context context, gx_device_ptr address) {
    return guarded([&] {
        core::release_thread().post(
            core::release_thread().prepare([owner = object(context), address] {
                try {
                    owner->free(address);
                } catch (const Failure& failure) {
                    warn(failure.what());
                }
            }));
    });
}

gx_status gx_count_handles(uint64_t* out) {
    return answer(out, [] {
        core::release_thread().drain();
        return handles().count();
    });
}

gx_status gx_cancel_notifications(gx_done_callback callback) {
    return guarded([&] { core::OwedCall::cancel(required(callback, "callback")); });
}

gx_status gx_cancel_notification(gx_done_callback callback, void* user_data, uint32_t* out) {
    return answer(
        out, [&] { return core::OwedCall::cancel({required(callback, "callback"), user_data}); });
}

gx_status gx_count_notifications(gx_done_callback callback, uint64_t* out) {
    return answer(out, [&] { return core::OwedCall::count(required(callback, "callback")); });
}

gx_status gx_range_push(const char* name) {
    return guarded([&] { core::push_range(required(name, "name")); });
}

gx_status gx_range_pop() {
    return guarded([] { core::pop_range(); });
}

gx_status gx_type_define(const char* name, uint64_t size, const gx_field* fields, uint32_t count,
                         gx_type* out) {
    return answer(out, [&] {
        return transfer::define_host_type(required(name, "name"), size,
                                          items(fields, count, "fields"));
    });
}
