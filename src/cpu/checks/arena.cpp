#include "cpu/checks/arena.hpp"

#include "base/immortal.hpp"

#include <algorithm>
#include <mutex>

namespace gx::cpu {
namespace {

constexpr std::size_t chunk_bytes = 512 << 10;
constexpr std::size_t most_spare_chunks = (64 << 20) / chunk_bytes;

struct SpareChunks {
    SpareChunks() { chunks.reserve(most_spare_chunks); }

    std::mutex mutex;
    std::vector<Storage> chunks;
};

Storage take_chunk(std::size_t least_bytes) {
    SpareChunks& spare = immortal<SpareChunks>();
    const std::lock_guard lock(spare.mutex);
    if (least_bytes > chunk_bytes || spare.chunks.empty()) {
        return Storage(std::max(least_bytes, chunk_bytes));
    }
    Storage chunk = std::move(spare.chunks.back());
    spare.chunks.pop_back();
    return chunk;
}

} // namespace

Arena::~Arena() {
    for (Storage& chunk : chunks_) {
        SpareChunks& spare = immortal<SpareChunks>();
        const std::lock_guard lock(spare.mutex);
        if (chunk.size() == chunk_bytes && spare.chunks.size() < most_spare_chunks) {
            spare.chunks.push_back(std::move(chunk));
        }
    }
}

void Arena::add_chunk(std::size_t least_bytes) {
    const Storage& chunk = chunks_.emplace_back(take_chunk(least_bytes));
    next_ = chunk.data();
    end_ = next_ + chunk.size();
}

} // namespace gx::cpu
