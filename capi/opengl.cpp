#include "handles.hpp"
#include "parameters.hpp"

#include "core/images/gl_resource.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_gl_register_buffer(gx_context context, uint32_t buffer, uint32_t access,
                                gx_gl_resource* out) {
    return create(out, [&] {
        return std::make_shared<core::GlResource>(object(context), buffer, std::nullopt, access);
    });
}

gx_status gx_gl_register_texture(gx_context context, uint32_t texture, uint32_t target,
                                 uint32_t access, gx_gl_resource* out) {
    return create(out, [&] {
        return std::make_shared<core::GlResource>(object(context), texture, target, access);
    });
}

gx_status gx_gl_map_buffer(gx_gl_resource resource, gx_device_ptr* address, uint64_t* bytes) {
    return guarded([&] {
        gx_device_ptr& start = output(address, "address");
        uint64_t& size = output(bytes, "bytes");
        const core::GlResource::Mapping mapping = object(resource)->map_buffer();
        start = mapping.address;
        size = mapping.bytes;
    });
}

gx_status gx_gl_map_texture(gx_gl_resource resource, gx_array* out) {
    return create(out, [&] { return object(resource)->map_texture(); });
}

gx_status gx_gl_unmap(gx_gl_resource resource) {
    return guarded([&] { object(resource)->unmap(); });
}

gx_status gx_gl_release(gx_gl_resource resource) {
    return release(resource);
}
