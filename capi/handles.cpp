#include "handles.hpp"

#include "core/images/texture.hpp"
#include "core/operations/mirror.hpp"

namespace gx::capi {
namespace {

// Never destroyed, and made with no allocation.
union ProcessHandles {
    constexpr ProcessHandles() : table() {}
    ~ProcessHandles() {}

    HandleTable table;
};

constinit ProcessHandles process_handles;

const char* kind_name(std::uint8_t kind) {
    switch (kind) {
#define GX_NAME_KIND(Handle, Class, number)                                                        \
    case number: return #Handle;
        GX_HANDLE_KINDS(GX_NAME_KIND)
#undef GX_NAME_KIND
    default: return "handle";
    }
}

template <class Handle>
std::shared_ptr<core::HandleArgument> find_as_argument(std::uint64_t handle) {
    return std::static_pointer_cast<typename HandleKind<Handle>::Object>(handles().find(handle));
}

} // namespace

HandleTable& handles() noexcept {
    return process_handles.table;
}

void refuse_handle(HandleTable::Handle given, std::uint8_t wanted_kind) {
    std::string problem = "has been released, or never was one";
    if (given == 0) {
        problem = "is null";
    } else if (handles().find(given)) {
        problem = concat("is really a ", kind_name(HandleTable::kind_of(given)));
    }
    throw Misuse(Status::handle, concat("the ", kind_name(wanted_kind), ' ', problem, '.'));
}

gx_status release_of_kind(HandleTable::Handle handle, std::uint8_t kind) noexcept {
    // Without gx's threads a release could wait for ever, and the system frees everything anyway.
    if (handle == 0 || platform::has_lost_threads()) {
        return GX_OK;
    }
    if (HandleTable::kind_of(handle) != kind) {
        return GX_ERROR_HANDLE;
    }
    if (platform::holds_loader_lock()) {
        return gx_release_later(reinterpret_cast<void*>(handle));
    }
    const platform::DefaultFloatingPoint floating_point;
    return handles().take(handle) ? GX_OK : GX_ERROR_HANDLE;
}

std::shared_ptr<core::HandleArgument> find_argument(std::uint64_t handle) {
    switch (HandleTable::kind_of(handle)) {
    case HandleKind<gx_texture>::kind: return find_as_argument<gx_texture>(handle);
    case HandleKind<gx_surface>::kind: return find_as_argument<gx_surface>(handle);
    case HandleKind<gx_mirror>::kind: return find_as_argument<gx_mirror>(handle);
    default: return nullptr;
    }
}

} // namespace gx::capi
