#pragma once

#include "core/buffers/views.hpp"
#include "core/images/array.hpp"

namespace gx::core {

/// A typed buffer, with the objects that its handles stand for.
struct Buffer {
    View view;
    std::shared_ptr<Context> context; ///< Null for host memory that the device does not reach.
    std::shared_ptr<Array> array;

    CUdeviceptr address() const noexcept { return view.raw().address; }
    void* host() const noexcept { return view.raw().host; }

    /// Whether a kernel can take it as one run of elements.
    bool is_linear_on_device() const noexcept { return address() != 0 && view.is_dense(); }

    /// Throws if it is host memory that the device does not reach. `subject` starts the sentence.
    Context& require_context(std::string_view subject) const;

    /// The same memory, seen another way.
    Buffer with(const View& other) const { return {other, context, array}; }
};

/// The result's context handle is null, for the C layer to fill in.
View allocate_buffer(Context& context, gx_type type, std::uint64_t length);
View allocate_pitched_buffer(Context& context, gx_type type, Shape shape);

/// The buffer as a kernel's argument.
gx_value to_value(const View& view);

/// Memory for the steps of one call. Work that is queued or recorded on it keeps it longer.
class ScratchBuffer : public Buffer {
public:
    ScratchBuffer(const std::shared_ptr<Context>& owner, gx_type type, std::uint64_t length)
        : Buffer{allocate_buffer(*owner, type, length), owner, nullptr} {}

    ~ScratchBuffer() {
        attempt([this] { context->free(address()); });
    }

    ScratchBuffer(const ScratchBuffer&) = delete;
    ScratchBuffer& operator=(const ScratchBuffer&) = delete;
};

} // namespace gx::core
