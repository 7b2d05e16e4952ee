#pragma once

#include <cstddef>
#include <memory>

namespace gx::cpu {

/// Aligned, uninitialised host memory. A large one is committed as it is touched.
class Storage {
public:
    Storage() = default;
    explicit Storage(std::size_t size, std::size_t alignment = 64);

    std::byte* data() const { return data_; }
    std::size_t size() const { return size_; }

    static constexpr std::byte poison_byte{0xCD};

    /// Fills it, or the two ends of a very large one, with bytes that no one would count on.
    void poison(std::size_t end_bytes = 8 << 20);

    /// Zeroes one that has not been written yet.
    void clear();

    /// Gives back as much memory as can be while keeping the addresses from being reused.
    void discard() noexcept;

private:
    struct Release {
        std::size_t mapped_bytes;
        void operator()(void* block) const noexcept;
    };

    std::unique_ptr<void, Release> block_{nullptr, Release{0}};
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace gx::cpu
