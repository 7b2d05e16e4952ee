#include "core/images/gl_resource.hpp"

namespace gx::core {
namespace {

unsigned registration_flags(std::uint32_t access, bool is_texture) {
    const unsigned for_surfaces =
        is_texture ? unsigned{CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST} : 0;
    switch (access) {
    case GX_GL_READ_WRITE: return for_surfaces;
    case GX_GL_READ_ONLY: return CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY;
    case GX_GL_WRITE_DISCARD: return CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD | for_surfaces;
    default: fail(Status::argument, "The access ", access, " is not a GX_GL_ value.");
    }
}

bool has_opengl(const driver::Api& api) {
    return api.GraphicsGLRegisterBuffer && api.GraphicsGLRegisterImage &&
           api.GraphicsUnregisterResource && api.GraphicsMapResources &&
           api.GraphicsUnmapResources && api.GraphicsResourceGetMappedPointer &&
           api.GraphicsSubResourceGetMappedArray;
}

} // namespace

GlResource::GlResource(std::shared_ptr<Context> context, std::uint32_t name,
                       std::optional<std::uint32_t> target, std::uint32_t access)
    : context_(std::move(context)), is_texture_(target.has_value()) {
    const driver::Api& api = context_->api();
    const unsigned flags = registration_flags(access, is_texture_);
    if (!has_opengl(api)) {
        fail(Status::unsupported, context_->driver().id(),
             " cannot share memory with OpenGL, which needs an NVIDIA GPU. Download the data and "
             "hand it to OpenGL from the host.");
    }
    const driver::Current current(context_->driver());
    const std::string action =
        concat("register the OpenGL ", is_texture_ ? "texture " : "buffer ", name);
    CUgraphicsResource resource = nullptr;
    check(target ? api.GraphicsGLRegisterImage(&resource, name, *target, flags)
                 : api.GraphicsGLRegisterBuffer(&resource, name, flags),
          action);
    native_ = {context_->driver(), resource};
}

GlResource::~GlResource() {
    if (mapping_) {
        // Unregistering ends the mapping even if unmapping fails.
        mapping_->revoke();
        attempt([this] { end_mapping(); });
    }
    context_->device().addresses().erase_all(this);
}

void GlResource::check(CUresult result, std::string_view action) const {
    if (result == CUDA_SUCCESS) {
        return;
    }
    // With no OpenGL context, the code differs from one system and driver to the next.
    const bool is_about_object =
        result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_HANDLE;
    context_->driver().raise(result, action,
                             is_about_object
                                 ? " The object must exist, and have storage in a format that CUDA "
                                   "knows, in the OpenGL context that is current."
                                 : " The usual cause is that no OpenGL context is current on this "
                                   "thread, or that it is on another GPU.");
}

template <class Inspect>
auto GlResource::map(bool as_texture, Inspect inspect) {
    if (as_texture != is_texture_) {
        fail(Status::argument, "The OpenGL resource is a ", is_texture_ ? "texture" : "buffer",
             ", so map it as one.");
    }
    const std::scoped_lock lock(mutex_);
    if (mapping_) {
        fail(Status::state, "The OpenGL resource is mapped already. Unmap it first.");
    }
    auto lease = std::make_shared<Lease>();
    const Submission submission(context_->queue(), Submission::no_memory());
    CUgraphicsResource resource = native_.get();
    check(context_->api().GraphicsMapResources(1, &resource, submission.stream()),
          "map the OpenGL resource");
    context_->device().addresses().erase_all(this);
    mapping_ = std::move(lease);
    try {
        return inspect();
    } catch (...) {
        attempt([this] { end_mapping(); });
        throw;
    }
}

GlResource::Mapping GlResource::map_buffer() {
    return map(false, [this] {
        CUdeviceptr address = 0;
        std::size_t bytes = 0;
        check(context_->api().GraphicsResourceGetMappedPointer(&address, &bytes, native_.get()),
              "map the OpenGL buffer");
        context_->device().addresses().insert(
            {address, bytes, AddressMap::Kind::graphics, mapping_}, this);
        return Mapping{address, bytes};
    });
}

std::shared_ptr<Array> GlResource::map_texture() {
    return map(true, [this] {
        CUarray array = nullptr;
        check(context_->api().GraphicsSubResourceGetMappedArray(&array, native_.get(), 0, 0),
              "map the OpenGL texture");
        return std::make_shared<Array>(context_, array, mapping_);
    });
}

void GlResource::unmap() {
    const std::scoped_lock lock(mutex_);
    if (!mapping_) {
        fail(Status::state, "The OpenGL resource is not mapped.");
    }
    end_mapping();
}

void GlResource::end_mapping() {
    TrackedStream& queue = context_->queue();
    Fence users;
    context_->device().work()->add_all_to(users);
    for (const Fence::Point& user : users.points()) {
        queue.wait_for(*user.timeline);
    }
    const Submission submission(queue, Submission::no_memory());
    CUgraphicsResource resource = native_.get();
    const CUresult result =
        context_->api().GraphicsUnmapResources(1, &resource, submission.stream());
    // Even if that failed, nothing more may use the memory.
    mapping_->revoke();
    check(result, "unmap the OpenGL resource");
    // The driver still takes the address for valid, so it stays in the map, to be refused.
    ended_mapping_ = std::move(mapping_);
}

} // namespace gx::core
