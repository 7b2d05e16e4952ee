#pragma once

#include "gx/cpp/memory.hpp"

#include <algorithm>

namespace gx {

/// A size in elements.
struct Extent {
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;
};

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
        moved.origin[0] = detail::product(x, sizeof(T));
        moved.origin[1] = y;
        moved.origin[2] = z;
        return Place(moved);
    }

    const gx_place& raw() const noexcept { return place_; }

private:
    static gx_place laid_out(std::uint64_t bytes, std::uint64_t width, std::uint64_t height) {
        gx_place place{};
        place.bytes = bytes;
        place.row_pitch = detail::product(width, sizeof(T));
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
    check(copy(target, &to.raw(), &from.raw(), product(extent.width, sizeof(T)), extent.height,
               extent.depth));
}

/// Whole copies between packed host rows and a class that has a place() and an extent().
template <class Derived, class T>
class Rows {
public:
    void upload(std::span<const T> from) const {
        require_same_length(count(), from.size());
        copy_region(gx_copy_region, self().context(), self().place(), Place<const T>::on_host(from),
                    self().extent());
    }

    void download(std::span<T> to) const {
        require_same_length(to.size(), count());
        copy_region(gx_copy_region, self().context(), Place<T>::on_host(to), self().place(),
                    self().extent());
    }

    std::vector<T> to_vector() const {
        std::vector<T> elements(count());
        download(elements);
        return elements;
    }

private:
    Rows() = default;
    friend Derived;

    const Derived& self() const noexcept { return static_cast<const Derived&>(*this); }

    std::uint64_t count() const {
        const Extent extent = self().extent();
        return extent.width * extent.height * extent.depth;
    }
};

} // namespace detail

/// A 2D or 3D buffer whose rows are aligned. Pass it to a kernel together with its pitch().
template <class T>
class PitchedBuffer : public detail::Rows<PitchedBuffer<T>, T> {
public:
    PitchedBuffer(Buffer<std::byte> bytes, Extent extent, std::uint64_t pitch) noexcept
        : bytes_(std::move(bytes)), extent_(extent), pitch_(pitch) {}

    gx_context context() const noexcept { return bytes_.context(); }
    gx_device_ptr address() const noexcept { return bytes_.address(); }
    Extent extent() const noexcept { return extent_; }

    /// The distance between rows, in bytes.
    std::uint64_t pitch() const noexcept { return pitch_; }

    /// All of it, with the padding.
    DeviceSpan<std::byte> bytes() const noexcept { return bytes_; }

    Place<T> place() const {
        return Place<T>(Place<std::byte>::on_device(bytes_, pitch_, extent_.height).raw());
    }

private:
    Buffer<std::byte> bytes_;
    Extent extent_;
    std::uint64_t pitch_;
};

} // namespace gx
