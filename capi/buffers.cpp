#include "buffers.hpp"

#include "core/buffers/copies.hpp"
#include "core/device/address_check.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

gx_buffer of_context(gx_context context, const core::View& view) {
    return view.at(context, view.raw().address).raw();
}

} // namespace

gx_status gx_buffer_alloc(gx_context context, gx_type type, uint64_t length, gx_buffer* out) {
    return answer_struct(out, [&] {
        return of_context(context, core::allocate_buffer(*object(context), type, length));
    });
}

gx_status gx_buffer_alloc_pitched(gx_context context, gx_type type, uint64_t width, uint64_t height,
                                  uint64_t depth, gx_buffer* out) {
    return answer_struct(out, [&] {
        const core::Shape shape{width, height, depth};
        return of_context(context, core::allocate_pitched_buffer(*object(context), type, shape));
    });
}

gx_status gx_buffer_borrow(gx_context context, gx_type type, gx_device_ptr address, uint64_t length,
                           gx_buffer* out) {
    return answer_struct(out, [&] {
        const auto owner = object(context);
        const core::View view = core::View::of(type, length).at(context, address);
        core::KeepAlive keep_alive;
        core::require_range(owner->device(), address, view.bytes(), keep_alive, "The range");
        return view.raw();
    });
}

gx_status gx_buffer_get_bytes(const gx_buffer* buffer, uint64_t* out) {
    return answer(out, [&] { return read_view(buffer).bytes(); });
}

gx_status gx_buffer_get_value(const gx_buffer* buffer, gx_value* out) {
    return answer(out, [&] { return core::to_value(read_view(buffer)); });
}

gx_status gx_buffer_slice(const gx_buffer* buffer, uint64_t start, uint64_t length,
                          gx_buffer* out) {
    return answer_struct(out, [&] { return read_view(buffer).slice(start, length).raw(); });
}

gx_status gx_buffer_region(const gx_buffer* buffer, const gx_box* box, gx_buffer* out) {
    return answer_struct(out,
                         [&] { return read_view(buffer).region(*required(box, "box")).raw(); });
}

gx_status gx_buffer_reshape(const gx_buffer* buffer, uint64_t width, uint64_t height,
                            uint64_t depth, uint64_t row_stride, gx_buffer* out) {
    return answer_struct(
        out, [&] { return read_view(buffer).reshaped({width, height, depth}, row_stride).raw(); });
}

gx_status gx_buffer_view(const gx_buffer* buffer, gx_type type, gx_buffer* out) {
    return answer_struct(out, [&] { return read_view(buffer).as(type).raw(); });
}

gx_status gx_buffer_copy(const gx_buffer* to, const gx_buffer* from, gx_stream stream) {
    return guarded([&] {
        core::copy_buffer(read_buffer(to, "to"), read_buffer(from, "from"),
                          object_or_null(stream).get());
    });
}

gx_status gx_buffer_convert(const gx_buffer* to, const gx_buffer* from, double scale, double offset,
                            gx_stream stream) {
    return guarded([&] {
        core::convert_buffer(read_buffer(to, "to"), read_buffer(from, "from"), scale, offset,
                             object_or_null(stream).get());
    });
}

gx_status gx_buffer_fill(const gx_buffer* buffer, const void* value, gx_stream stream) {
    return guarded([&] {
        const core::Buffer target = read_buffer(buffer);
        core::fill_buffer(
            target,
            items(static_cast<const std::byte*>(value), target.view.element_size(), "value"),
            object_or_null(stream).get());
    });
}
