#include "cpu/runtime/storage.hpp"

#include "platform/pages.hpp"

#include <cstdlib>
#include <cstring>
#include <new>

namespace gx::cpu {

Storage::Storage(std::size_t size, std::size_t alignment) : size_(size) {
    constexpr std::size_t smallest_mapped = 128 << 10;
    std::size_t room = size + alignment;
    if (room < size) {
        throw std::bad_alloc();
    }
    if (room < smallest_mapped) {
        block_.reset(std::malloc(room));
    } else {
        block_ = {platform::map_pages(room), Release{room}};
    }
    void* start = block_.get();
    if (start == nullptr) {
        throw std::bad_alloc();
    }
    data_ = static_cast<std::byte*>(std::align(alignment, size, start, room));
}

void Storage::poison(std::size_t end_bytes) {
    constexpr int pattern = std::to_integer<int>(poison_byte);
    if (size_ <= 2 * end_bytes) {
        std::memset(data_, pattern, size_);
    } else {
        std::memset(data_, pattern, end_bytes);
        std::memset(data_ + size_ - end_bytes, pattern, end_bytes);
    }
}

void Storage::clear() {
    if (block_.get_deleter().mapped_bytes == 0) {
        std::memset(data_, 0, size_);
    }
}

void Storage::discard() noexcept {
    if (block_ && block_.get_deleter().mapped_bytes != 0) {
        platform::discard_pages(block_.get(), block_.get_deleter().mapped_bytes);
    }
}

void Storage::Release::operator()(void* block) const noexcept {
    if (mapped_bytes != 0) {
        platform::unmap_pages(block, mapped_bytes);
    } else {
        std::free(block);
    }
}

} // namespace gx::cpu
