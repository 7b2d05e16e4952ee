#include "handles.hpp"
#include "parameters.hpp"

#include "core/modules/limits.hpp"
#include "core/streams/stream.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_device_count(uint32_t* out) {
    return answer(out, [] { return static_cast<uint32_t>(core::list_devices().size()); });
}

gx_status gx_device_get_info(uint32_t index, gx_device_info* out) {
    return answer_struct(out, [&] {
        const std::vector<core::DeviceChoice> devices = core::list_devices();
        if (index >= devices.size()) {
            misuse("there are ", devices.size(), " devices, counted from 0, and not ", index, '.');
        }
        return core::describe_device(devices[index]);
    });
}

gx_status gx_context_create(const char* device, gx_context* out) {
    return create(out, [&] { return std::make_shared<core::Context>(device); });
}

gx_status gx_context_release(gx_context context) {
    return release(context);
}

gx_status gx_synchronize(gx_context context) {
    return guarded([&] { object(context)->synchronize(); });
}

gx_status gx_context_get_info(gx_context context, gx_device_info* out) {
    return answer_struct(out, [&] { return object(context)->device().info(); });
}

gx_status gx_context_get_attribute(gx_context context, int32_t attribute, int32_t* out) {
    return answer(out, [&] { return object(context)->driver().attribute_by_number(attribute); });
}

gx_status gx_context_get_limit(gx_context context, uint32_t limit, uint64_t* out) {
    return answer(out, [&] { return core::read_limit(*object(context), limit); });
}

gx_status gx_context_set_limit(gx_context context, uint32_t limit, uint64_t bytes) {
    return guarded([&] { core::set_limit(*object(context), limit, bytes); });
}

gx_status gx_context_get_memory(gx_context context, gx_memory_info* out) {
    return answer_struct(out, [&] { return object(context)->memory_info(); });
}

gx_status gx_context_set_checks(gx_context context, uint32_t enabled) {
    return guarded([&] { object(context)->set_checked(enabled != 0); });
}

static_assert(GX_CPU_CHECK_RACES == static_cast<int>(driver::Check::races) &&
              GX_CPU_CHECK_WARP_SYNCHRONOUS == static_cast<int>(driver::Check::warp_synchronous) &&
              GX_CPU_CHECK_UNSET == static_cast<int>(driver::Check::unset) &&
              GX_CPU_CHECK_STREAMS == static_cast<int>(driver::Check::streams) &&
              GX_CPU_CHECK_OVERRUNS == static_cast<int>(driver::Check::overruns) &&
              GX_CPU_CHECK_BARRIERS == static_cast<int>(driver::Check::barriers) &&
              GX_CPU_CHECK_ALL == driver::all_checks);

gx_status gx_context_get_cpu_checks(gx_context context, uint32_t* out) {
    return answer(out, [&] { return object(context)->device().checking().checks; });
}

gx_status gx_context_set_cpu_checks(gx_context context, uint32_t checks) {
    return guarded([&] {
        object(context)->device().change_checking(
            [&](driver::Checking& checking) { checking.checks = checks; });
    });
}

gx_status gx_context_get_cpu_timeout(gx_context context, uint32_t* milliseconds) {
    return answer(milliseconds, [&] { return object(context)->device().checking().timeout_ms; });
}

gx_status gx_context_set_cpu_timeout(gx_context context, uint32_t milliseconds) {
    return guarded([&] {
        object(context)->device().change_checking(
            [&](driver::Checking& checking) { checking.timeout_ms = milliseconds; });
    });
}

gx_status gx_context_get_stream(gx_context context, gx_stream* out) {
    return create(out, [&] { return std::make_shared<core::Stream>(object(context)); });
}

gx_status gx_context_get_native(gx_context context, void** out) {
    return answer(out, [&] { return object(context)->driver().native(); });
}

gx_status gx_context_push(gx_context context) {
    return guarded([&] { object(context)->push(); });
}

gx_status gx_context_pop(gx_context context) {
    return guarded([&] { object(context)->pop(); });
}

gx_status gx_can_access_peer(gx_context context, gx_context peer, uint32_t* out) {
    return answer(out,
                  [&] { return object(context)->device().can_access(object(peer)->device()); });
}

gx_status gx_enable_peer_access(gx_context context, gx_context peer) {
    return guarded([&] { object(context)->device().enable_access_to(object(peer)->device()); });
}
