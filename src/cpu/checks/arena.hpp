#pragma once

#include "cpu/runtime/storage.hpp"

#include <type_traits>
#include <vector>

namespace gx::cpu {

/// Memory for one core's records of a launch, which all end together. Some is kept for the next
/// launch, since fresh pages would cost more than the records do.
class Arena {
public:
    Arena() = default;
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    /// Uninitialised room.
    template <class T>
    T* take(std::size_t count) {
        static_assert(std::is_trivially_destructible_v<T> && sizeof(T) % 16 == 0);
        const std::size_t bytes = count * sizeof(T);
        if (bytes > static_cast<std::size_t>(end_ - next_)) {
            add_chunk(bytes);
        }
        next_ += bytes;
        return reinterpret_cast<T*>(next_ - bytes);
    }

private:
    void add_chunk(std::size_t least_bytes);

    std::vector<Storage> chunks_;
    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
};

} // namespace gx::cpu
