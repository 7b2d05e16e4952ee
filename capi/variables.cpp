#include "handles.hpp"
#include "parameters.hpp"

#include "core/operations/variables.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

core::Values read_value(const gx_value* value) {
    return {items(value, 1, "value"), find_argument};
}

} // namespace

gx_status gx_module_write_symbol(gx_module module, const char* name, const void* from,
                                 uint64_t bytes) {
    return guarded([&] {
        const auto owner = object(module);
        core::VariableAccess(*owner, required(name, "name")).write_bytes(from, bytes);
    });
}

gx_status gx_module_read_symbol(gx_module module, const char* name, void* to, uint64_t bytes) {
    return guarded([&] {
        const auto owner = object(module);
        core::VariableAccess(*owner, required(name, "name")).read_bytes(to, bytes);
    });
}

gx_status gx_module_write_value(gx_module module, const char* name, const gx_value* value) {
    return guarded([&] {
        const auto owner = object(module);
        core::VariableAccess(*owner, required(name, "name")).write(read_value(value));
    });
}

gx_status gx_module_read_value(gx_module module, const char* name, const gx_value* value) {
    return guarded([&] {
        const auto owner = object(module);
        core::VariableAccess(*owner, required(name, "name")).read(read_value(value));
    });
}

gx_status gx_module_get_elements(gx_module module, const char* name, gx_type type,
                                 gx_device_ptr* address, uint64_t* bytes) {
    return guarded([&] {
        gx_device_ptr& start = output(address, "address");
        uint64_t& size = output(bytes, "bytes");
        const auto owner = object(module);
        const core::Module::Variable place =
            core::VariableAccess(*owner, required(name, "name")).elements(type);
        start = place.address;
        size = place.bytes;
    });
}
