#pragma once

#include "gx/cpp/memory.hpp"

#include <algorithm>

namespace gx {

/// One side of a 2D or 3D copy.
template <class T>
class Place {
public:
    explicit Place(const gx_place& place) noexcept : place_(place) {
        place_.struct_size = sizeof place_;
    }

    /// Rows of `width` elements, in slices of `height` rows. 0 means as in the copy itself.
    static Place on_host(std::span<T> elements, std::uint64_t width = 0, std::uint64_t height = 0) {
        gx_place place = laid_out(elements.size_bytes(), width, height);
        place.host =
            elements.empty() ? nullptr : const_cast<std::remove_const_t<T>*>(elements.data());
        return Place(place);
    }

    static Place on_device(DeviceSpan<std::remove_const_t<T>> elements, std::uint64_t width = 0,
                           std::uint64_t height = 0) {
        gx_place place = laid_out(elements.size_bytes(), width, height);
        place.address = elements.size() == 0 ? 0 : elements.address();
        return Place(place);
    }

    /// The same memory, from that element on.
    Place at(std::uint64_t x, std::uint64_t y = 0, std::uint64_t z = 0) const {
        gx_place moved = place_;
        moved.origin[0] = detail::bytes_of<T>(x);
        moved.origin[1] = y;
        moved.origin[2] = z;
        return Place(moved);
    }

    const gx_place& raw() const noexcept { return place_; }

private:
    static gx_place laid_out(std::uint64_t bytes, std::uint64_t width, std::uint64_t height) {
        gx_place place{};
        place.bytes = bytes;
        place.row_pitch = detail::bytes_of<T>(width);
        place.rows_per_slice = height;
        return place;
    }

    gx_place place_;
};

namespace detail {

/// Calls gx_copy_region or gx_copy_region_async.
template <class Function, class Target, class T, class From>
void copy_region(Function copy, Target target, const Place<T>& to, const Place<From>& from,
                 Extent extent) {
    static_assert(
        std::is_same_v<T, std::remove_const_t<From>>,
        "A copy needs one element type on both sides, and a destination that is not const");
    check(copy(target, &to.raw(), &from.raw(), bytes_of<T>(extent.width), extent.height,
               extent.depth));
}

/// Rows that lie nowhere yet, of a size that gx has accepted before.
template <class T>
gx_buffer shaped_buffer_of(Extent extent) {
    gx_buffer buffer = buffer_of<T>(extent.width * extent.height * extent.depth);
    buffer.rank = extent.depth == 1 ? 2 : 3;
    buffer.shape[0] = extent.width;
    buffer.shape[1] = buffer.rows_per_slice = extent.height;
    buffer.shape[2] = extent.depth;
    return buffer;
}

/// What all buffers with a shape can do, given a raw() that describes one.
template <class Derived, class T>
class Rows : public Algorithms<Derived, T> {
public:
    /// The host's rows have no gaps.
    void upload(std::span<const T> from) const { copy(self().raw(), host_buffer(from)); }
    void download(std::span<T> to) const { copy(host_buffer(to), self().raw()); }

    std::vector<T> to_vector() const {
        std::vector<T> elements(self().raw().length);
        download(elements);
        return elements;
    }

    /// These take rows of another number, which start `pitch` bytes apart.
    template <class Host>
    void upload_converted(const Host* from, std::uint64_t pitch, Scaling scaling = {}) const {
        convert(self().raw(), host_rows(from, pitch, self().raw()), scaling);
    }

    template <class Host>
    void download_converted(Host* to, std::uint64_t pitch, Scaling scaling = {}) const {
        static_assert(!std::is_const_v<Host>, "A download writes to its argument");
        convert(host_rows(to, pitch, self().raw()), self().raw(), scaling);
    }

    void fill(const T& value) const { detail::fill(self().raw(), &value); }

private:
    Rows() = default;
    friend Derived;

    const Derived& self() const noexcept { return static_cast<const Derived&>(*this); }
};

} // namespace detail

/// Rows of device memory, which something else owns. A kernel takes it together with its pitch().
template <class T>
class PitchedSpan : public detail::Rows<PitchedSpan<T>, T> {
public:
    /// From a buffer of `T`, as one of gx's functions gave it.
    explicit PitchedSpan(const gx_buffer& buffer) noexcept : buffer_(buffer) {}

    /// For the C ABI.
    const gx_buffer& raw() const noexcept { return buffer_; }

    gx_context context() const noexcept { return buffer_.context; }
    gx_device_ptr address() const noexcept { return buffer_.address; }
    Extent extent() const noexcept {
        return {buffer_.shape[0], buffer_.shape[1], buffer_.shape[2]};
    }

    /// The distance between rows, in bytes.
    std::uint64_t pitch() const noexcept { return buffer_.row_pitch; }

    /// From the first element to the end of the last, with the gaps.
    DeviceSpan<std::byte> bytes() const {
        return {context(), address(), detail::ask<std::uint64_t>(gx_buffer_get_bytes, &buffer_)};
    }

    /// The part of that size whose first element is at (x, y, z).
    PitchedSpan region(Extent size, std::uint64_t x, std::uint64_t y, std::uint64_t z = 0) const {
        const gx_box box = {{x, y, z}, {size.width, size.height, size.depth}};
        return PitchedSpan(detail::ask<gx_buffer>(gx_buffer_region, &buffer_, &box));
    }

    /// The same bytes as elements of another type.
    template <class Other>
    PitchedSpan<Other> as() const {
        return PitchedSpan<Other>(
            detail::ask<gx_buffer>(gx_buffer_view, &buffer_, detail::element_type<Other>()));
    }

    /// From one of the same shape.
    void copy_from(const PitchedSpan& from) const { detail::copy(buffer_, from.buffer_); }

    Place<T> place() const {
        return Place<T>(
            Place<std::byte>::on_device(bytes(), pitch(), buffer_.rows_per_slice).raw());
    }

private:
    gx_buffer buffer_;
};

/// A 2D or 3D buffer that is freed with the object.
template <class T>
class PitchedBuffer : public PitchedSpan<T> {
public:
    PitchedBuffer(Buffer<std::byte> bytes, Extent extent, std::uint64_t pitch)
        : PitchedSpan<T>(describe(bytes, extent, pitch)), bytes_(std::move(bytes)) {}

    PitchedBuffer(PitchedBuffer&& other) noexcept : PitchedSpan<T>(gx_buffer{}) { swap(other); }

    PitchedBuffer& operator=(PitchedBuffer other) noexcept {
        swap(other);
        return *this;
    }

    ~PitchedBuffer() = default;

    void swap(PitchedBuffer& other) noexcept {
        std::swap<PitchedSpan<T>>(*this, other);
        bytes_.swap(other.bytes_);
    }

    /// All of it, with the last row's padding too.
    DeviceSpan<std::byte> bytes() const noexcept { return bytes_; }

private:
    static gx_buffer describe(DeviceSpan<std::byte> bytes, Extent extent, std::uint64_t pitch) {
        gx_buffer buffer = detail::shaped_buffer_of<T>(extent);
        buffer.context = bytes.context();
        buffer.address = bytes.address();
        buffer.row_pitch = pitch;
        return buffer;
    }

    Buffer<std::byte> bytes_;
};

} // namespace gx
