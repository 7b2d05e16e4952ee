#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace gx {

/// A fixed number of zeroed items, which need the heap only if there are more than `Inline`.
template <class T, std::size_t Inline>
class SmallBuffer {
public:
    explicit SmallBuffer(std::size_t size) : size_(size) {
        if (size > Inline) {
            large_.resize(size);
        } else {
            std::fill_n(small_.begin(), size, T{});
        }
    }

    std::span<T> items() noexcept {
        return {size_ > Inline ? large_.data() : small_.data(), size_};
    }

    std::span<const T> items() const noexcept {
        return {size_ > Inline ? large_.data() : small_.data(), size_};
    }

private:
    std::size_t size_;
    std::vector<T> large_;
    alignas(std::max_align_t) std::array<T, Inline> small_;
};

} // namespace gx
