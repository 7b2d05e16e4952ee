#pragma once

#include "gx/cpp/types.hpp"

#include <limits>
#include <ranges>
#include <span>
#include <utility>

namespace gx {

/// A vector, an array, a span or the like.
template <class Range>
concept HostRange = std::ranges::contiguous_range<Range> && std::ranges::sized_range<Range>;

/// Makes each number value * scale + offset as it is copied.
struct Scaling {
    double scale = 1;
    double offset = 0;
};

namespace detail {

inline std::uint64_t product(std::uint64_t a, std::uint64_t b) {
    if (a != 0 && b > std::numeric_limits<std::uint64_t>::max() / a) {
        throw Error(GX_ERROR_ARGUMENT, "The size " + std::to_string(a) + " x " + std::to_string(b) +
                                           " overflows 64 bits.");
    }
    return a * b;
}

inline void require_same_length(std::uint64_t to, std::uint64_t from) {
    if (to != from) {
        throw Error(GX_ERROR_ARGUMENT, "The copy's source has " + std::to_string(from) +
                                           " elements, but its destination has " +
                                           std::to_string(to) + ". Slice the longer one.");
    }
}

template <class Host, class Device>
gx_conversion conversion(Scaling scaling) {
    if (scaling.scale == 0) {
        throw Error(GX_ERROR_ARGUMENT, "A scale of 0 would drop the data. Use fill() for that.");
    }
    return {sizeof(gx_conversion), type_of<Host>(), type_of<Device>(), 0,
            scaling.scale,         scaling.offset};
}

} // namespace detail

/// Elements in device memory, which something else owns. Copies must match it in length.
template <class T>
class DeviceSpan {
    static_assert(std::is_trivially_copyable_v<T>, "Device memory holds plain bytes");

public:
    DeviceSpan() = default;
    DeviceSpan(gx_context context, gx_device_ptr address, std::size_t size) noexcept
        : context_(context), address_(address), size_(size) {}

    gx_context context() const noexcept { return context_; }
    gx_device_ptr address() const noexcept { return address_; }
    std::size_t size() const noexcept { return size_; }
    std::size_t size_bytes() const noexcept { return size_ * sizeof(T); }

    /// For structs that kernels share, and other CUDA libraries. The host must not follow it.
    T* device_pointer() const noexcept { return reinterpret_cast<T*>(address_); }

    DeviceSpan slice(std::size_t offset, std::size_t count) const {
        if (offset > size_ || count > size_ - offset) {
            throw Error(GX_ERROR_ARGUMENT, "A slice of " + std::to_string(count) + " from " +
                                               std::to_string(offset) + " does not lie within " +
                                               std::to_string(size_) + " elements.");
        }
        return {context_, address_ + offset * sizeof(T), count};
    }

    /// The same bytes as elements of another type.
    template <class Other>
    DeviceSpan<Other> as() const {
        if (size_bytes() % sizeof(Other) != 0) {
            throw Error(GX_ERROR_ARGUMENT, std::to_string(size_bytes()) +
                                               " bytes are not a whole number of " +
                                               std::to_string(sizeof(Other)) + "-byte elements.");
        }
        return {context_, address_, size_bytes() / sizeof(Other)};
    }

    void upload(std::span<const T> from) const {
        detail::require_same_length(size_, from.size());
        check(gx_copy_htod(context_, address_, from.data(), size_bytes()));
    }

    void download(std::span<T> to) const {
        detail::require_same_length(to.size(), size_);
        check(gx_copy_dtoh(context_, to.data(), address_, size_bytes()));
    }

    std::vector<T> to_vector() const {
        std::vector<T> elements(size_);
        download(elements);
        return elements;
    }

    /// From any context, on any device.
    void copy_from(DeviceSpan from) const {
        detail::require_same_length(size_, from.size_);
        check(gx_copy_peer(context_, address_, from.context_, from.address_, size_bytes()));
    }

    void fill(const T& value) const {
        check(gx_fill(context_, address_, &value, sizeof(T), size_));
    }

    /// These take numbers of another type. Only the narrower type crosses the bus.
    template <HostRange Range>
    void upload_converted(const Range& from, Scaling scaling = {}) const {
        detail::require_same_length(size_, std::ranges::size(from));
        const auto conversion = detail::conversion<std::ranges::range_value_t<Range>, T>(scaling);
        check(gx_convert_htod(context_, address_, std::ranges::data(from), size_, &conversion));
    }

    template <HostRange Range>
    void download_converted(Range&& to, Scaling scaling = {}) const {
        detail::require_same_length(std::ranges::size(to), size_);
        const auto conversion = detail::conversion<std::ranges::range_value_t<Range>, T>(scaling);
        check(gx_convert_dtoh(context_, std::ranges::data(to), address_, size_, &conversion));
    }

private:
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
