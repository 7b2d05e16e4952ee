#pragma once

#include "gx/cpp/algorithms.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace gx {

/// A size in elements.
struct Extent {
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;
};

namespace detail {

/// Host rows that start `pitch` bytes apart, in the shape of `like`.
template <class T>
gx_buffer host_rows(const T* first, std::uint64_t pitch, const gx_buffer& like) {
    gx_buffer rows = buffer_of<T>(like.length);
    rows.host = const_cast<T*>(first);
    rows.rank = like.rank;
    std::ranges::copy(like.shape, rows.shape);
    rows.row_pitch = pitch;
    return rows;
}

/// Joins ranges of ranges, to any depth. `lengths` has those met so far, for each depth.
template <class T, class Range>
void join_rows(const Range& rows, std::vector<T>& all, std::vector<std::size_t>& lengths,
               std::size_t depth = 0) {
    if (depth == lengths.size()) {
        lengths.push_back(std::ranges::size(rows));
    }
    if (lengths[depth] != std::ranges::size(rows)) {
        throw Error(GX_ERROR_ARGUMENT, "The rows have " + std::to_string(lengths[depth]) + " and " +
                                           std::to_string(std::ranges::size(rows)) +
                                           " elements. Give them all one length.");
    }
    for (const auto& item : rows) {
        if constexpr (std::is_same_v<std::remove_cvref_t<decltype(item)>, T>) {
            all.push_back(item);
        } else {
            join_rows(item, all, lengths, depth + 1);
        }
    }
}

} // namespace detail

template <class T>
class PitchedSpan;

/// Elements in device memory, which something else owns. Copies must match it in length.
template <class T>
class DeviceSpan : public detail::Algorithms<DeviceSpan<T>, T> {
    static_assert(std::is_trivially_copyable_v<T>, "Device memory holds plain bytes");

public:
    DeviceSpan() = default;
    DeviceSpan(gx_context context, gx_device_ptr address, std::size_t size) noexcept
        : context_(context), address_(address), size_(size) {}

    /// From a buffer of `T` that has no gaps.
    explicit DeviceSpan(const gx_buffer& buffer) noexcept
        : DeviceSpan(buffer.context, buffer.address, buffer.length) {}

    /// For the C ABI.
    gx_buffer raw() const {
        gx_buffer buffer = detail::buffer_of<T>(size_);
        buffer.context = context_;
        buffer.address = address_;
        return buffer;
    }

    gx_context context() const noexcept { return context_; }
    gx_device_ptr address() const noexcept { return address_; }
    std::size_t size() const noexcept { return size_; }
    std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

    /// For structs that kernels share, and other CUDA libraries. The host must not follow it.
    T* device_pointer() const noexcept { return reinterpret_cast<T*>(address_); }

    DeviceSpan slice(std::size_t offset, std::size_t count) const {
        return DeviceSpan(view(gx_buffer_slice, offset, count));
    }

    /// The same bytes as elements of another type.
    template <class Other>
    DeviceSpan<Other> as() const {
        return DeviceSpan<Other>(view(gx_buffer_view, detail::element_type<Other>()));
    }

    /// The same elements as rows and slices, with no gaps.
    PitchedSpan<T> reshape(Extent extent) const {
        return PitchedSpan<T>(
            view(gx_buffer_reshape, extent.width, extent.height, extent.depth, 0U));
    }

    void upload(std::span<const T> from) const { detail::copy(raw(), detail::host_buffer(from)); }
    void download(std::span<T> to) const { detail::copy(detail::host_buffer(to), raw()); }

    std::vector<T> to_vector() const {
        std::vector<T> elements(size_);
        download(elements);
        return elements;
    }

    /// From any context, on any device.
    void copy_from(DeviceSpan from) const { detail::copy(raw(), from.raw()); }

    void fill(const T& value) const { detail::fill(raw(), &value); }

    /// These take numbers of another type. Only the narrower type crosses the bus.
    template <HostRange Range>
    void upload_converted(const Range& from, Scaling scaling = {}) const {
        detail::convert(raw(), detail::host_buffer(from), scaling);
    }

    template <HostRange Range>
    void download_converted(Range&& to, Scaling scaling = {}) const {
        static_assert(
            !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<Range>>>,
            "A download writes to its argument");
        detail::convert(detail::host_buffer(to), raw(), scaling);
    }

private:
    template <class Function, class... Arguments>
    gx_buffer view(Function function, Arguments... arguments) const {
        const gx_buffer whole = raw();
        return detail::ask<gx_buffer>(function, &whole, arguments...);
    }

    gx_context context_ = nullptr;
    gx_device_ptr address_ = 0;
    std::size_t size_ = 0;
};

/// Device memory that is freed with the object, once the work that uses it has ended.
template <class T>
class Buffer : public DeviceSpan<T> {
public:
    Buffer() = default;

    /// Takes over what gx_alloc gave.
    Buffer(detail::SharedContext context, gx_device_ptr address, std::size_t size) noexcept
        : DeviceSpan<T>(context.get(), address, size), owner_(std::move(context)) {}

    Buffer(Buffer&& other) noexcept { swap(other); }

    Buffer& operator=(Buffer other) noexcept {
        swap(other);
        return *this;
    }

    ~Buffer() {
        if (owner_) {
            gx_free(owner_.get(), this->address());
        }
    }

    void swap(Buffer& other) noexcept {
        std::swap<DeviceSpan<T>>(*this, other);
        owner_.swap(other.owner_);
    }

private:
    detail::SharedContext owner_;
};

enum class HostKind : std::uint32_t {
    pinned = GX_HOST_PINNED,
    mapped = GX_HOST_MAPPED,
    managed = GX_HOST_MANAGED,
};

/// Host memory that the device reaches: a range for the host, and an argument for kernels.
template <class T>
class HostBuffer : public Owner<gx_host_memory> {
public:
    HostBuffer(gx_host_memory memory, std::size_t size)
        : Owner(memory, gx_host_release), size_(size) {
        void* host = nullptr;
        check(gx_host_get_addresses(memory, &host, &address_));
        data_ = static_cast<T*>(host);
    }

    T* data() const noexcept { return handle() != nullptr ? data_ : nullptr; }
    std::size_t size() const noexcept { return handle() != nullptr ? size_ : 0; }
    T* begin() const noexcept { return data(); }
    T* end() const noexcept { return data() + size(); }
    T& operator[](std::size_t index) const noexcept { return data_[index]; }

    gx_device_ptr address() const noexcept { return address_; }

private:
    T* data_ = nullptr;
    std::size_t size_;
    gx_device_ptr address_ = 0;
};

} // namespace gx
