#pragma once

#include "core/buffers/buffer.hpp"

// include/gx/c/dlpack.h has the contracts.

namespace gx::libraries {

/// Returns a DLManagedTensorVersioned, or else a DLManagedTensor.
void* export_tensor(const core::Buffer& buffer, CUstream consumer, bool is_versioned);

/// Another library's memory, which goes back to it once gx's work has ended.
class Tensor {
public:
    Tensor(std::shared_ptr<core::Context> context, void* managed, bool is_versioned, gx_type type,
           CUstream producer);
    ~Tensor();

    Tensor(const Tensor&) = delete;
    Tensor& operator=(const Tensor&) = delete;

    const core::Context& context() const noexcept { return *context_; }

    /// Its context handle is null.
    const core::View& view() const noexcept { return view_; }

    /// Until this, the deleter is the caller's to call.
    void take_over() noexcept;

private:
    class Deleter;

    std::shared_ptr<core::Context> context_;
    core::View view_;
    std::shared_ptr<void> registration_;
    std::shared_ptr<Deleter> deleter_;
};

} // namespace gx::libraries
