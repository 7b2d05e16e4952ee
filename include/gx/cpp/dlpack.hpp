#pragma once

#include "gx/cpp/context.hpp"

namespace gx {

struct DlpackOptions {
    void* native_stream = nullptr; ///< The other library's. Null is CUDA's default stream.
    bool unversioned = false;      ///< A DLManagedTensor, and not a DLManagedTensorVersioned.

    std::uint32_t flags() const noexcept { return unversioned ? GX_DLPACK_UNVERSIONED : 0; }
};

/// Gives a tensor of the same memory, which outlives the buffer until its deleter is called.
inline void* to_dlpack(detail::AnyBuffer buffer, DlpackOptions options = {}) {
    return detail::ask<void*>(gx_dlpack_export, &buffer.described, options.native_stream,
                              options.flags());
}

/// Another library's tensor, whose deleter it calls. The context must outlive its views.
template <class T>
class DlpackTensor : public Owner<gx_tensor> {
public:
    /// If this throws, the tensor is still the caller's.
    DlpackTensor(const Context& context, void* managed, DlpackOptions options = {})
        : Owner(detail::ask<gx_tensor>(gx_dlpack_import, context.handle(), managed, type_of<T>(),
                                       options.native_stream, options.flags()),
                gx_tensor_release),
          context_(context.handle()) {}

    PitchedSpan<T> rows() const { return PitchedSpan<T>(raw()); }

    /// Throws if there are gaps between its rows.
    DeviceSpan<T> elements() const {
        const gx_buffer all = raw();
        return DeviceSpan<T>(detail::ask<gx_buffer>(gx_buffer_slice, &all, 0U, all.length));
    }

    gx_buffer raw() const {
        return detail::ask<gx_buffer>(gx_tensor_get_buffer, handle(), context_);
    }

private:
    gx_context context_;
};

} // namespace gx
