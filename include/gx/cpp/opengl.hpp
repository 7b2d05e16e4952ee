#pragma once

#include "gx/cpp/textures.hpp"

namespace gx {

enum class GlAccess : std::uint32_t {
    read_write = GX_GL_READ_WRITE,
    read_only = GX_GL_READ_ONLY,
    write_discard = GX_GL_WRITE_DISCARD,
};

/// A DeviceSpan or an Array that is OpenGL's again when this goes. It must not outlive its
/// resource.
template <class View>
class GlMapping : public View {
public:
    using Unmapper = std::unique_ptr<gx_gl_resource_t, gx_status (*)(gx_gl_resource)>;

    GlMapping(View view, Unmapper unmapper)
        : View(std::move(view)), unmapper_(std::move(unmapper)) {}

private:
    Unmapper unmapper_;
};

/// A registered OpenGL buffer or texture. Use it with the OpenGL context current.
class GlResource : public Owner<gx_gl_resource> {
public:
    GlResource(detail::SharedContext context, gx_gl_resource resource) noexcept
        : Owner(resource, gx_gl_release), context_(std::move(context)) {}

    template <class T>
    GlMapping<DeviceSpan<T>> map_buffer() const {
        gx_device_ptr address = 0;
        std::uint64_t bytes = 0;
        check(gx_gl_map_buffer(handle(), &address, &bytes));
        return {{context_.get(), address, bytes / sizeof(T)}, {handle(), gx_gl_unmap}};
    }

    template <class Texel>
    GlMapping<Array<Texel>> map_texture() const {
        const auto array = detail::ask<gx_array>(gx_gl_map_texture, handle());
        typename GlMapping<Array<Texel>>::Unmapper unmapper(handle(), gx_gl_unmap);
        return {Array<Texel>(context_, array), std::move(unmapper)};
    }

private:
    detail::SharedContext context_;
};

} // namespace gx
