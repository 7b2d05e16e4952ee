#include "core/buffers/views.hpp"

#include "base/arithmetic.hpp"
#include "transfer/packing/host_types.hpp"

namespace gx::core {
namespace {

bool fits(std::uint64_t start, std::uint64_t count, std::uint64_t limit) {
    return start <= limit && count <= limit - start;
}

void set_shape(gx_buffer& buffer, Shape shape) {
    buffer.length = shape.count();
    buffer.rank = shape.depth == 1 ? 2 : 3;
    buffer.shape[0] = shape.width;
    buffer.shape[1] = shape.height;
    buffer.shape[2] = shape.depth;
}

} // namespace

std::uint64_t Shape::count() const {
    return multiply_sizes(multiply_sizes(width, height), depth);
}

std::string Shape::text() const {
    return concat(width, " x ", height, " x ", depth);
}

View::View(const gx_buffer& given)
    : raw_(given), element_size_(transfer::host_type(given.type).layout.size) {
    if (raw_.rank > 3) {
        fail(Status::argument, "A buffer's rank is at most 3, not ", raw_.rank, ".");
    }
    if (raw_.array != nullptr && (raw_.address != 0 || raw_.host != nullptr || !has_shape())) {
        fail(Status::argument, "A buffer of a CUDA array has a shape, and no address or host.");
    }
    if (!has_shape()) [[likely]] {
        bytes_ = multiply_sizes(raw_.length, element_size_);
        raw_.rank = 1;
        raw_.shape[0] = raw_.length;
        raw_.shape[1] = raw_.shape[2] = raw_.rows_per_slice = 1;
        raw_.row_pitch = bytes_;
        return;
    }

    raw_.shape[2] = raw_.rank == 2 ? 1 : raw_.shape[2];
    const auto [width, height, depth] = shape();
    if (shape().count() != raw_.length) {
        fail(Status::argument, "A buffer's shape is ", shape().text(), ", but its length is ",
             raw_.length, ".");
    }
    const std::uint64_t row = multiply_sizes(width, element_size_);
    raw_.row_pitch = raw_.row_pitch != 0 ? raw_.row_pitch : row;
    raw_.rows_per_slice = raw_.rows_per_slice != 0 ? raw_.rows_per_slice : height;
    if (raw_.row_pitch < row || raw_.rows_per_slice < height) {
        fail(Status::argument, "A buffer of ", shape().text(), ", with rows of ", row,
             " bytes, cannot have them ", raw_.row_pitch, " bytes apart, ", raw_.rows_per_slice,
             " to a slice.");
    }
    if (raw_.length != 0) {
        const std::uint64_t last_row =
            add_sizes(multiply_sizes(depth - 1, raw_.rows_per_slice), height - 1);
        bytes_ = add_sizes(multiply_sizes(last_row, raw_.row_pitch), row);
    }
}

View View::of(gx_type type, std::uint64_t length) {
    return View({.struct_size = sizeof(gx_buffer), .type = type, .length = length});
}

View View::of(gx_type type, Shape shape, std::uint64_t row_pitch) {
    gx_buffer buffer{.struct_size = sizeof(gx_buffer), .type = type, .row_pitch = row_pitch};
    set_shape(buffer, shape);
    return View(buffer);
}

const std::string& View::type_name() const {
    return transfer::host_type(type()).layout.name;
}

View View::at(gx_context context, gx_device_ptr address) const {
    View placed = *this;
    placed.raw_.context = context;
    placed.raw_.address = address;
    return placed;
}

gx_buffer View::advanced(std::uint64_t bytes) const {
    const auto host = reinterpret_cast<std::uintptr_t>(raw_.host);
    return {.struct_size = sizeof(gx_buffer),
            .type = raw_.type,
            .context = raw_.context,
            .address = raw_.address != 0 ? add_sizes(raw_.address, bytes) : 0,
            .host = host != 0 ? reinterpret_cast<void*>(add_sizes(host, bytes)) : nullptr,
            .array = raw_.array};
}

void View::require_dense(std::string_view action) const {
    if (!is_dense()) {
        fail(Status::argument, "Cannot ", action,
             " a buffer whose rows do not lie side by side. "
             "Take a region of it, or copy it into one with no gaps.");
    }
}

View View::slice(std::uint64_t start, std::uint64_t count) const {
    require_dense("slice");
    if (!fits(start, count, length())) {
        fail(Cause::out_of_range, "A slice of ", count, " elements from index ", start,
             " does not fit a buffer of ", length(), ".");
    }
    gx_buffer part = advanced(start * element_size_);
    part.length = count;
    return View(part);
}

View View::region(const gx_box& box) const {
    const auto [x, y, z] = box.origin;
    const Shape size{box.shape[0], box.shape[1], box.shape[2]};
    const Shape whole = shape();
    if (!fits(x, size.width, whole.width) || !fits(y, size.height, whole.height) ||
        !fits(z, size.depth, whole.depth)) {
        fail(Cause::out_of_range, "A region of ", size.text(), " at (", x, ", ", y, ", ", z,
             ") does not fit in ", whole.text(), ".");
    }
    // An empty region may start past the last element, where there is no address.
    const std::uint64_t first_row = z * raw_.rows_per_slice + y;
    gx_buffer part =
        advanced(size.count() != 0 ? first_row * raw_.row_pitch + x * element_size_ : 0);
    set_shape(part, size);
    part.row_pitch = raw_.row_pitch;
    part.rows_per_slice = raw_.rows_per_slice;
    for (int axis = 0; axis < 3 && raw_.array != nullptr; ++axis) {
        part.origin[axis] = add_sizes(raw_.origin[axis], box.origin[axis]);
    }
    return View(part);
}

View View::reshaped(Shape size, std::uint64_t row_stride) const {
    require_dense("reshape");
    if (row_stride != 0 && row_stride < size.width) {
        fail(Status::argument, "Rows of ", size.width, " elements cannot be ", row_stride,
             " apart.");
    }
    gx_buffer shaped = advanced(0);
    set_shape(shaped, size);
    shaped.row_pitch = multiply_sizes(row_stride, element_size_);
    const View result(shaped);
    const bool must_match = row_stride == 0 || length() == 0;
    if (must_match && result.length() != length()) {
        fail(Cause::sizes_differ, "The shape ", size.text(), " needs ", result.length(),
             " elements, but the other side has ", length(), ".");
    }
    if (result.bytes() > bytes()) {
        fail(Status::argument, "The shape ", size.text(), ", in rows ", row_stride,
             " apart, needs ", result.bytes() / element_size_, " elements, but the other side has ",
             length(), ".");
    }
    return result;
}

View View::as(gx_type other) const {
    const reflect::Type& wanted = transfer::host_type(other).layout;
    if (raw_.array != nullptr && wanted.size != element_size_) {
        fail(Status::argument, "A CUDA array of ", type_name(), " cannot be viewed as ",
             wanted.name, ", which has another size.");
    }
    if (row_bytes() % wanted.size != 0) {
        fail(Status::argument, has_shape() ? "A row's " : "", row_bytes(),
             " bytes are not a whole number of ", wanted.name, " (", ByteSize{wanted.size},
             " each).");
    }
    gx_buffer viewed = raw_;
    viewed.type = other;
    viewed.shape[0] = row_bytes() / wanted.size;
    viewed.length = Shape{viewed.shape[0], viewed.shape[1], viewed.shape[2]}.count();
    return View(viewed);
}

Shape common_shape(const View& to, const View& from) {
    if (to.has_shape() && from.has_shape()) {
        if (to.shape() != from.shape()) {
            fail(Cause::sizes_differ, "Cannot copy ", from.shape().text(), " elements into ",
                 to.shape().text(), ": the shapes must match.");
        }
    } else if (to.length() != from.length()) {
        fail(Cause::sizes_differ, "Cannot copy ", from.length(), " elements into ", to.length(),
             ": the lengths must match. Slice the longer side to copy a part.");
    }
    return to.has_shape() ? to.shape() : from.shape();
}

} // namespace gx::core
