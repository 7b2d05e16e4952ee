#include "transfer/staging/pinned_pool.hpp"

#include "base/arithmetic.hpp"
#include "driver/capture.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>

namespace gx::transfer {
namespace {

constexpr unsigned units_per_chunk = 64;
constexpr std::uint64_t most_kept_bytes = std::uint64_t{256} << 20;

std::uint64_t unit_mask(unsigned first, unsigned count) {
    return (~std::uint64_t{0} >> (units_per_chunk - count)) << first;
}

} // namespace

/// Its units come first, and then a Signals for each.
struct PinnedPool::Chunk {
    Chunk(const driver::PrimaryContext& context, std::uint64_t size) : bytes(size) {
        const driver::BesideCaptures current(context);
        memory = driver::make_pinned(context, bytes + units_per_chunk * sizeof(Signals));
        std::uninitialized_default_construct_n(signals(), units_per_chunk);
    }

    std::byte* data() const { return static_cast<std::byte*>(memory.get()); }
    Signals* signals() const { return reinterpret_cast<Signals*>(data() + bytes); }
    std::uint64_t unit_bytes() const { return bytes / units_per_chunk; }

    unsigned units_for(std::uint64_t size) const {
        return static_cast<unsigned>(divide_up(size, unit_bytes()));
    }

    /// A block starts at a multiple of its length, so that few gaps are left.
    std::optional<unsigned> claim(unsigned units, Place place) {
        const unsigned step = std::bit_ceil(units);
        const auto start =
            static_cast<unsigned>(place == Place::cold ? align_up(after_last_cold, step) : 0);
        for (unsigned passed = 0; passed < units_per_chunk; passed += step) {
            const unsigned first = (start + passed) % units_per_chunk;
            if ((taken & unit_mask(first, units)) == 0) {
                taken |= unit_mask(first, units);
                after_last_cold = place == Place::cold ? first + units : after_last_cold;
                return first;
            }
        }
        return std::nullopt;
    }

    std::uint64_t bytes;
    driver::OwnedPinned memory;
    std::uint64_t taken = 0; ///< A bit for each unit.
    unsigned after_last_cold = 0;
    int polls_unused = 0;
};

PinnedPool::Block::~Block() {
    const std::scoped_lock lock(pool_.mutex_);
    chunk_.taken &= ~unit_mask(first_unit_, units_);
    chunk_.polls_unused = 0;
}

std::byte* PinnedPool::Block::data() const noexcept {
    return chunk_.data() + first_unit_ * chunk_.unit_bytes();
}

std::uint64_t PinnedPool::Block::size() const noexcept {
    return units_ * chunk_.unit_bytes();
}

Signals& PinnedPool::Block::signals() const noexcept {
    return chunk_.signals()[first_unit_];
}

PinnedPool::PinnedPool(const driver::PrimaryContext& context,
                       std::function<void(driver::OwnedPinned)> release)
    : context_(context), release_(std::move(release)), poller_([this] { return shed_surplus(); }) {
    // Pinning the first chunk takes a millisecond, which hides best in the opening of a device.
    attempt([this] { take(1, Size::small, Place::warm); });
}

PinnedPool::~PinnedPool() = default;

PinnedPool::Block PinnedPool::take(std::uint64_t bytes, Size size, Place place) {
    Claim claimed = claim(bytes, size, place);
    if (claimed.chunk == nullptr) {
        claimed = grow_and_claim(bytes, size);
    }
    return {*this, *claimed.chunk, claimed.first_unit, claimed.chunk->units_for(bytes)};
}

PinnedPool::Claim PinnedPool::claim(std::uint64_t bytes, Size size, Place place) {
    const std::scoped_lock lock(mutex_);
    for (Chunk& chunk : chunks_) {
        if (chunk.bytes != chunk_bytes(size)) {
            continue;
        }
        if (const auto first = chunk.claim(chunk.units_for(bytes), place)) {
            return {&chunk, *first};
        }
    }
    return {};
}

PinnedPool::Claim PinnedPool::grow_and_claim(std::uint64_t bytes, Size size) {
    // Threads that run short together then share one new chunk.
    const std::scoped_lock growing(growing_);
    if (const Claim claimed = claim(bytes, size, Place::warm); claimed.chunk != nullptr) {
        return claimed;
    }
    std::list<Chunk> added;
    Chunk& chunk = added.emplace_back(context_, chunk_bytes(size));
    chunk.claim(chunk.units_for(bytes), Place::warm);

    const std::scoped_lock lock(mutex_);
    chunks_.splice(chunks_.end(), added);
    pinned_bytes_ += chunk.bytes;
    if (pinned_bytes_ > most_kept_bytes) {
        poller_.request();
    }
    return {&chunk, 0};
}

bool PinnedPool::shed_surplus() {
    // Not at once, since the next burst would pin it all again.
    constexpr int polls_before_shedding = std::chrono::seconds(1) / platform::Poller::interval;
    std::list<Chunk> surplus;
    std::unique_lock lock(mutex_);
    for (auto next = chunks_.begin(); next != chunks_.end() && pinned_bytes_ > most_kept_bytes;) {
        const auto chunk = next++;
        if (chunk->taken == 0 && ++chunk->polls_unused >= polls_before_shedding) {
            pinned_bytes_ -= chunk->bytes;
            surplus.splice(surplus.end(), chunks_, chunk);
        }
    }
    const bool has_more = pinned_bytes_ > most_kept_bytes;
    lock.unlock();
    for (Chunk& chunk : surplus) {
        release_(std::move(chunk.memory));
    }
    return has_more;
}

} // namespace gx::transfer
