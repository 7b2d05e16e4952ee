#include "handles.hpp"
#include "parameters.hpp"

#include "core/images/texture.hpp"
#include "core/operations/bind.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

gx_texel_shape read_shape(const gx_texel_shape* shape) {
    return read_options(required(shape, "shape"), "shape");
}

} // namespace

gx_status gx_array_create(gx_context context, const gx_texel_shape* shape, gx_array* out) {
    return create(out, [&] {
        auto owner = object(context);
        return std::make_shared<core::Array>(std::move(owner), read_shape(shape));
    });
}

gx_status gx_array_get_shape(gx_array array, gx_texel_shape* out) {
    return answer_struct(out, [&] { return object(array)->shape(); });
}

gx_status gx_array_get_level(gx_array array, uint32_t level, gx_array* out) {
    return create(out, [&] { return core::Array::level_of(object(array), level); });
}

gx_status gx_array_release(gx_array array) {
    return release(array);
}

gx_status gx_texture_create(gx_array array, const gx_sampler* sampler, gx_texture* out) {
    return create(out, [&] {
        return std::make_shared<core::Texture>(object(array), read_options(sampler, "sampler"));
    });
}

gx_status gx_texture_create_over(gx_context context, gx_device_ptr address, uint64_t pitch,
                                 const gx_texel_shape* shape, const gx_sampler* sampler,
                                 gx_texture* out) {
    return create(out, [&] {
        auto owner = object(context);
        return std::make_shared<core::Texture>(std::move(owner), address, pitch, read_shape(shape),
                                               read_options(sampler, "sampler"));
    });
}

gx_status gx_texture_get_native(gx_texture texture, uint64_t* out) {
    return answer(out, [&] { return object(texture)->native(); });
}

gx_status gx_texture_release(gx_texture texture) {
    return release(texture);
}

gx_status gx_surface_create(gx_array array, gx_surface* out) {
    return create(out, [&] { return std::make_shared<core::Surface>(object(array)); });
}

gx_status gx_surface_get_native(gx_surface surface, uint64_t* out) {
    return answer(out, [&] { return object(surface)->native(); });
}

gx_status gx_surface_release(gx_surface surface) {
    return release(surface);
}

gx_status gx_module_bind_texture(gx_module module, const char* name, gx_texture texture) {
    return guarded([&] {
        const auto owner = object(module);
        const auto bound = object(texture);
        core::bind_reference(*owner, required(name, "name"), bound);
    });
}

gx_status gx_module_bind_surface(gx_module module, const char* name, gx_surface surface) {
    return guarded([&] {
        const auto owner = object(module);
        const auto bound = object(surface);
        core::bind_reference(*owner, required(name, "name"), bound);
    });
}
