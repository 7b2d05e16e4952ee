#include "core/buffers/buffer.hpp"

#include "base/arithmetic.hpp"

namespace gx::core {

Context& Buffer::require_context(std::string_view subject) const {
    if (!context) {
        fail(Status::argument, subject,
             " has no context, and so is ordinary host memory. Upload it first.");
    }
    return *context;
}

View allocate_buffer(Context& context, gx_type type, std::uint64_t length) {
    const View view = View::of(type, length);
    // C# and Pascal count bytes with a sign.
    if (view.bytes() > INT64_MAX && length <= INT64_MAX) {
        fail(Cause::overflow, "The size ", length, " x ", view.element_size(),
             " overflows 63 bits.");
    }
    return view.at(nullptr, context.allocate(view.bytes()));
}

View allocate_pitched_buffer(Context& context, gx_type type, Shape shape) {
    const std::uint64_t row_bytes = View::of(type, shape.width).bytes();
    const View view = View::of(type, shape, context.pitch_for(row_bytes));
    return view.at(nullptr,
                   context.allocate_rows(row_bytes, multiply_sizes(shape.height, shape.depth)));
}

gx_value to_value(const View& view) {
    const gx_buffer& buffer = view.raw();
    if (buffer.array != nullptr) {
        fail(Status::argument, "A CUDA array is no argument. Pass its texture or surface.");
    }
    if (buffer.context == nullptr) {
        view.require_dense("pass");
        return {.kind = GX_VALUE_ARRAY,
                .type = view.type(),
                .data = buffer.host,
                .count = view.length()};
    }
    const bool is_padded = view.has_shape() && !view.is_dense();
    return {.kind = GX_VALUE_DEVICE,
            .type = view.type(),
            .data = is_padded ? reinterpret_cast<void*>(buffer.row_pitch) : nullptr,
            .bits = buffer.address,
            .count = view.bytes() / view.element_size(),
            .flags = is_padded ? GX_VALUE_PADDED : 0U};
}

} // namespace gx::core
