#include "handles.hpp"
#include "parameters.hpp"

#include "core/device/address_check.hpp"
#include "core/device/host_memory.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_alloc(gx_context context, uint64_t bytes, gx_device_ptr* out) {
    return answer(out, [&] { return object(context)->allocate(bytes); });
}

gx_status gx_alloc_pitched(gx_context context, uint64_t row_bytes, uint64_t rows,
                           gx_device_ptr* out, uint64_t* pitch) {
    return answer(out, [&] {
        uint64_t& chosen = output(pitch, "pitch");
        const auto owner = object(context);
        chosen = owner->pitch_for(row_bytes);
        return owner->allocate_rows(row_bytes, rows);
    });
}

gx_status gx_free(gx_context context, gx_device_ptr address) {
    if (platform::has_lost_threads()) {
        return GX_OK;
    }
    if (platform::holds_loader_lock()) {
        return gx_free_later(context, address);
    }
    return guarded([&] { object(context)->free(address); });
}

gx_status gx_check_range(gx_context context, gx_device_ptr address, uint64_t bytes) {
    return guarded([&] {
        const auto owner = object(context);
        core::KeepAlive keep_alive;
        core::require_range(owner->device(), address, bytes, keep_alive, "The range");
    });
}

gx_status gx_host_alloc(gx_context context, uint64_t bytes, uint32_t kind, gx_host_memory* out) {
    return create(out, [&] { return core::HostMemory::allocate(object(context), bytes, kind); });
}

gx_status gx_host_register(gx_context context, void* memory, uint64_t bytes, gx_host_memory* out) {
    return create(out, [&] { return core::HostMemory::enrol(object(context), memory, bytes); });
}

gx_status gx_host_get_addresses(gx_host_memory memory, void** host, gx_device_ptr* device) {
    return guarded([&] {
        void*& for_host = output(host, "host");
        gx_device_ptr& for_device = output(device, "device");
        const auto found = object(memory);
        for_host = found->host();
        for_device = found->address();
    });
}

gx_status gx_host_release(gx_host_memory memory) {
    return release(memory);
}
