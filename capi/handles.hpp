#pragma once

#include "barrier.hpp"
#include "handle_table.hpp"

namespace gx::core {
class HandleArgument;
class Array;
class Context;
class Event;
class GlResource;
class Graph;
class HostMemory;
class Kernel;
class Mirror;
class Module;
class Program;
class Stream;
class Surface;
class Texture;
} // namespace gx::core

namespace gx::libraries {
class Communicator;
class Tensor;
} // namespace gx::libraries

/// Each kind of handle, with its class and its number.
#define GX_HANDLE_KINDS(X)                                                                         \
    X(gx_context, core::Context, 1)                                                                \
    X(gx_host_memory, core::HostMemory, 2)                                                         \
    X(gx_stream, core::Stream, 3)                                                                  \
    X(gx_event, core::Event, 4)                                                                    \
    X(gx_module, core::Module, 5)                                                                  \
    X(gx_program, core::Program, 6)                                                                \
    X(gx_kernel, core::Kernel, 7)                                                                  \
    X(gx_mirror, core::Mirror, 8)                                                                  \
    X(gx_graph, core::Graph, 9)                                                                    \
    X(gx_array, core::Array, 10)                                                                   \
    X(gx_texture, core::Texture, 11)                                                               \
    X(gx_surface, core::Surface, 12)                                                               \
    X(gx_gl_resource, core::GlResource, 13)                                                        \
    X(gx_communicator, libraries::Communicator, 14)                                                \
    X(gx_tensor, libraries::Tensor, 15)

namespace gx::capi {

template <class Handle>
struct HandleKind;

#define GX_DEFINE_KIND(Handle, Class, number)                                                      \
    template <>                                                                                    \
    struct HandleKind<Handle> {                                                                    \
        using Object = Class;                                                                      \
        static constexpr std::uint8_t kind = number;                                               \
    };
GX_HANDLE_KINDS(GX_DEFINE_KIND)
#undef GX_DEFINE_KIND

template <class Handle>
using SharedObject = std::shared_ptr<typename HandleKind<Handle>::Object>;

HandleTable& handles() noexcept;

[[noreturn]] void refuse_handle(HandleTable::Handle given, std::uint8_t wanted_kind);

/// The object, which stays alive for the call even if another thread releases the handle.
template <class Handle>
SharedObject<Handle> object(Handle handle) {
    const auto value = reinterpret_cast<HandleTable::Handle>(handle);
    std::shared_ptr<void> found = handles().find(value);
    if (!found || HandleTable::kind_of(value) != HandleKind<Handle>::kind) [[unlikely]] {
        refuse_handle(value, HandleKind<Handle>::kind);
    }
    return std::static_pointer_cast<typename HandleKind<Handle>::Object>(std::move(found));
}

template <class Handle>
SharedObject<Handle> object_or_null(Handle handle) {
    return handle != nullptr ? object(handle) : nullptr;
}

/// Guards a function that gives a new handle to the object that `make` returns.
template <class Handle, class Make>
gx_status create(Handle* out, Make make,
                 std::source_location function = std::source_location::current()) noexcept {
    if (out != nullptr) {
        *out = nullptr;
    }
    const auto body = [&] {
        if (out == nullptr) {
            misuse("`out` is null.");
        }
        SharedObject<Handle> made = make();
        *out =
            reinterpret_cast<Handle>(handles().insert(HandleKind<Handle>::kind, std::move(made)));
    };
    return guarded(body, function);
}

/// Never touches the last error, so that clean-up cannot hide what went wrong before it.
gx_status release_of_kind(HandleTable::Handle handle, std::uint8_t kind) noexcept;

template <class Handle>
gx_status release(Handle handle) noexcept {
    return release_of_kind(reinterpret_cast<HandleTable::Handle>(handle), HandleKind<Handle>::kind);
}

/// The texture, surface or mirror, or null.
std::shared_ptr<core::HandleArgument> find_argument(std::uint64_t handle);

} // namespace gx::capi
