#pragma once

#include "core/images/array.hpp"

#include <optional>

namespace gx::core {

/// An OpenGL buffer or texture, registered with the driver.
class GlResource {
public:
    struct Mapping {
        CUdeviceptr address;
        std::uint64_t bytes;
    };

    /// A texture has a `target`, and a buffer has none. `access` is a GX_GL_ value.
    GlResource(std::shared_ptr<Context> context, std::uint32_t name,
               std::optional<std::uint32_t> target, std::uint32_t access);
    ~GlResource();

    GlResource(const GlResource&) = delete;
    GlResource& operator=(const GlResource&) = delete;

    Mapping map_buffer();
    std::shared_ptr<Array> map_texture();
    void unmap();

private:
    /// Maps, and returns what `inspect` does. If that fails, the resource stays unmapped.
    template <class Inspect>
    auto map(bool as_texture, Inspect inspect);

    void end_mapping();
    void check(CUresult result, std::string_view action) const;

    std::shared_ptr<Context> context_;
    bool is_texture_;
    driver::Owned<CUgraphicsResource, &driver::Api::GraphicsUnregisterResource> native_;
    std::mutex mutex_;
    std::shared_ptr<Lease> mapping_;
    std::shared_ptr<Lease> ended_mapping_;
};

} // namespace gx::core
