#include "core/buffers/copies.hpp"

#include "core/operations/convert.hpp"
#include "core/operations/copy.hpp"
#include "core/operations/fill.hpp"
#include "core/operations/region.hpp"

namespace gx::core {
namespace {

enum class CopyKind : std::uint8_t { upload, download, within_devices };

/// Pinned or managed memory counts as the host's, unless the other side does already.
CopyKind direction_of(const Buffer& to, const Buffer& from) {
    if (!to.context && !from.context) {
        fail(Status::argument, "Both sides of the copy are ordinary host memory. Set `context` "
                               "for the side that is on the device.");
    }
    if (!to.context) {
        return CopyKind::download;
    }
    if (!from.context || from.host() != nullptr) {
        return CopyKind::upload;
    }
    return to.host() != nullptr ? CopyKind::download : CopyKind::within_devices;
}

/// The context through which the device's side is reached.
const std::shared_ptr<Context>& context_for(const Buffer& to, const Buffer& from) {
    return direction_of(to, from) == CopyKind::download ? from.context : to.context;
}

WorkTarget target_for(Context& context, const Stream* stream) {
    return stream != nullptr ? stream->work_target() : context.work_target();
}

/// A pointer that comes with a length of 0 is nearly always a length left unset.
void warn_if_length_is_unset(const Buffer& one, const Buffer& other) {
    if (one.context && !other.context && other.host() != nullptr) {
        warn_of_empty_copy(one.context->device(), one.address());
    }
}

void copy_dense(const Buffer& to, const Buffer& from, const Stream* stream) {
    const std::uint64_t bytes = to.view.bytes();
    switch (direction_of(to, from)) {
    case CopyKind::upload:
        return stream ? queue_upload(stream->work_target(), to.address(), from.host(), bytes)
                      : upload(*to.context, to.address(), from.host(), bytes);
    case CopyKind::download:
        return stream ? queue_download(stream->work_target(), to.host(), from.address(), bytes)
                      : download(*from.context, to.host(), from.address(), bytes);
    case CopyKind::within_devices:
        if (stream == nullptr && to.context != from.context) {
            return copy_between(*to.context, to.address(), *from.context, from.address(), bytes);
        }
        return queue_copy(target_for(*to.context, stream), to.address(), from.address(), bytes);
    }
}

Place place_of(const Buffer& buffer, bool is_host, std::string_view subject) {
    const gx_buffer& raw = buffer.view.raw();
    if (buffer.array) {
        const std::uint64_t size = buffer.view.element_size();
        if (size != texel_size(buffer.array->shape())) {
            fail(Status::argument, subject, " has texels of ",
                 ByteSize{texel_size(buffer.array->shape())}, ", which ", buffer.view.type_name(),
                 " does not match.");
        }
        const std::uint64_t x = View::of(raw.type, raw.origin[0]).bytes();
        return {{.origin = {x, raw.origin[1], raw.origin[2]}}, buffer.array};
    }
    if (is_host ? raw.host == nullptr : raw.address == 0) {
        fail(Status::argument, subject, " is null.");
    }
    // With no shape of its own, it takes the copy's.
    const bool has_rows = buffer.view.has_shape();
    return {{.host = is_host ? raw.host : nullptr,
             .address = is_host ? 0 : raw.address,
             .row_pitch = has_rows ? raw.row_pitch : 0,
             .rows_per_slice = has_rows ? raw.rows_per_slice : 0},
            nullptr};
}

void copy_rows(const Buffer& to, const Buffer& from, Shape shape, const Stream* stream) {
    const CopyKind direction = direction_of(to, from);
    const Place target = place_of(to, direction == CopyKind::download, copy_destination);
    const Place source = place_of(from, direction == CopyKind::upload, copy_source);
    const Extent extent{shape.width * to.view.element_size(), shape.height, shape.depth};
    if (stream != nullptr) {
        return queue_region(stream->work_target(), target, source, extent);
    }
    Context& context = *context_for(to, from);
    const bool spans_contexts = direction == CopyKind::within_devices &&
                                to.context != from.context &&
                                &context.api() == &from.context->api();
    if (spans_contexts) {
        context.queue().wait_for(from.context->queue().timeline());
    }
    copy_region(context, target, source, extent);
    if (spans_contexts) {
        from.context->queue().wait_for(context.queue().timeline());
    }
}

/// Whether the gaps between its rows are padding that gx put there, and so may be written.
bool has_only_padding_between_rows(const Buffer& buffer) {
    const View& view = buffer.view;
    const auto region = buffer.context->device().addresses().find(buffer.address());
    const auto* const memory =
        region ? dynamic_cast<const Memory*>(region->resource.get()) : nullptr;
    return memory != nullptr && view.raw().rows_per_slice == view.shape().height &&
           memory->padded_rows() == PaddedRows{view.row_bytes(), view.raw().row_pitch} &&
           (buffer.address() - memory->address()) % view.raw().row_pitch == 0;
}

void fill_padded_rows(const WorkTarget& target, const Buffer& buffer,
                      std::span<const std::byte> value) {
    const std::uint64_t pitch = buffer.view.raw().row_pitch;
    const std::uint64_t rows = buffer.view.shape().height * buffer.view.shape().depth;
    if (pitch % value.size() == 0) {
        return queue_fill(target, buffer.address(), value, rows * (pitch / value.size()));
    }
    std::vector<std::byte> row(pitch);
    for (std::size_t index = 0; index < row.size(); ++index) {
        row[index] = value[index % value.size()];
    }
    queue_fill(target, buffer.address(), row, rows);
}

} // namespace

void copy_buffer(const Buffer& to, const Buffer& from, const Stream* stream) {
    if (to.view.type() != from.view.type()) {
        fail(Status::mismatch, "Cannot copy elements of ", from.view.type_name(), " into ",
             to.view.type_name(), ". Convert them, or view one side as the other's type.");
    }
    const Shape shape = common_shape(to.view, from.view);
    if (to.view.length() == 0) {
        warn_if_length_is_unset(to, from);
        warn_if_length_is_unset(from, to);
    } else if (to.view.is_dense() && from.view.is_dense()) {
        copy_dense(to, from, stream);
    } else {
        copy_rows(to, from, shape, stream);
    }
}

void convert_buffer(const Buffer& to, const Buffer& from, double scale, double offset,
                    const Stream* stream) {
    if (scale == 0) {
        fail(Cause::out_of_range, "A scale of 0 would drop the data. Fill the buffer for that.");
    }
    common_shape(to.view, from.view);
    const std::uint64_t length = to.view.length();
    const std::shared_ptr<Context>& context = context_for(to, from);
    const gx_conversion onward{.host_type = from.view.type(),
                               .device_type = to.view.type(),
                               .scale = scale,
                               .offset = offset};

    // These two can narrow on the host, and need little scratch memory.
    if (stream == nullptr && to.view.is_dense() && from.view.is_dense()) {
        const CopyKind direction = direction_of(to, from);
        if (direction == CopyKind::upload) {
            return upload_converted(*context, to.address(), from.host(), length, onward);
        }
        if (direction == CopyKind::download) {
            gx_conversion back = onward;
            std::swap(back.host_type, back.device_type);
            return download_converted(*context, to.host(), from.address(), length, back);
        }
    }

    const bool is_source_at_hand = from.is_linear_on_device() && from.context == context;
    const bool is_target_at_hand = to.is_linear_on_device() && to.host() == nullptr;
    const ScratchBuffer source(context, from.view.type(), is_source_at_hand ? 0 : length);
    const ScratchBuffer target(context, to.view.type(), is_target_at_hand ? 0 : length);
    if (!is_source_at_hand) {
        copy_buffer(source, from, stream);
    }
    queue_conversion(target_for(*context, stream), (is_target_at_hand ? to : target).address(),
                     (is_source_at_hand ? from : source).address(), length, onward);
    if (!is_target_at_hand) {
        copy_buffer(to, target, stream);
    }
}

void fill_buffer(const Buffer& buffer, std::span<const std::byte> value, const Stream* stream) {
    const View& view = buffer.view;
    if (view.length() == 0) {
        return;
    }
    const WorkTarget target = target_for(buffer.require_context("The buffer to fill"), stream);
    if (view.is_dense()) {
        queue_fill(target, buffer.address(), value, view.length());
    } else if (has_only_padding_between_rows(buffer)) {
        fill_padded_rows(target, buffer, value);
    } else {
        const ScratchBuffer filled(buffer.context, view.type(), view.length());
        queue_fill(target, filled.address(), value, view.length());
        copy_buffer(buffer, filled, stream);
    }
}

} // namespace gx::core
