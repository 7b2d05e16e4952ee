#include "transfer/staging/staged_copy.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>

namespace gx::transfer {
namespace {

/// Large pieces keep one side waiting for the other at the start and the end, and each piece costs
/// some microseconds. The best balance grows as the square root of the copy.
std::uint64_t piece_size(std::uint64_t bytes, std::uint64_t largest) {
    std::uint64_t piece = small_copy_bytes;
    while (piece < largest && (2 * piece) * (2 * piece) / small_copy_bytes <= bytes) {
        piece *= 2;
    }
    return piece;
}

/// An upload's ring is short, so that it stays in the shared cache. A download's is longer than
/// the cores' own caches, since the device writes at half its speed to lines that are still there.
unsigned slot_count(Direction direction, std::uint64_t piece) {
    constexpr std::uint64_t least = 4;
    constexpr std::uint64_t past_the_cores_caches = std::uint64_t{32} << 20;
    const std::uint64_t wanted =
        direction == Direction::upload
            ? least
            : std::clamp<std::uint64_t>(past_the_cores_caches / piece, least, Ring::most_slots);
    return static_cast<unsigned>(
        std::min(wanted, PinnedPool::chunk_bytes(PinnedPool::Size::large) / piece));
}

/// Enough for each thread to have a few of every piece.
std::uint64_t part_size(std::uint64_t piece) {
    return std::clamp<std::uint64_t>(piece / 32, 64 << 10, 256 << 10);
}

} // namespace

Ring::Ring(Direction direction, std::uint64_t copy_bytes, std::uint64_t largest_piece)
    : piece_bytes(piece_size(copy_bytes, largest_piece)), slots(slot_count(direction, piece_bytes)),
      bytes(std::min(copy_bytes, slots * piece_bytes)),
      place(direction == Direction::download && copy_bytes > small_copy_bytes
                ? PinnedPool::Place::cold
                : PinnedPool::Place::warm) {}

StagedCopy::StagedCopy(Direction direction, std::uint64_t bytes, Ring ring, std::byte* memory,
                       HostWork work)
    : direction_(direction), bytes_(bytes), ring_(ring),
      piece_count_(divide_up(bytes, ring.piece_bytes)), memory_(memory), work_(std::move(work)),
      part_bytes_(part_size(ring.piece_bytes)) {}

StagedCopy::Piece StagedCopy::piece(std::uint64_t index) const noexcept {
    const std::uint64_t offset = index * ring_.piece_bytes;
    std::byte* const slot = memory_ + index % ring_.slots * ring_.piece_bytes;
    return {{slot, std::min(ring_.piece_bytes, bytes_ - offset)}, offset};
}

std::uint64_t StagedCopy::needed_before(std::uint64_t index) const noexcept {
    if (direction_ == Direction::upload) {
        return index + 1;
    }
    return index < ring_.slots ? 0 : index + 1 - ring_.slots;
}

void StagedCopy::set_moved(std::uint64_t pieces) noexcept {
    const std::uint64_t open = direction_ == Direction::upload ? pieces + ring_.slots : pieces;
    if (const std::uint64_t limit = std::min(bytes_, open * ring_.piece_bytes); limit > limit_) {
        limit_ = limit;
    }
}

std::uint64_t StagedCopy::count_done() noexcept {
    const auto is_done = [this](std::uint64_t index) {
        const std::uint64_t in_earlier_turns = index / ring_.slots * ring_.piece_bytes;
        return bytes_through_slot_[index % ring_.slots] >=
               in_earlier_turns + piece(index).slot.size();
    };
    while (done_ < piece_count_ && is_done(done_)) {
        ++done_;
    }
    return done_;
}

bool StagedCopy::work_on_a_part() {
    std::uint64_t offset = next_;
    do {
        if (offset >= limit_) {
            return false;
        }
    } while (!next_.compare_exchange_weak(offset, offset + part_bytes_));

    const std::uint64_t index = offset / ring_.piece_bytes;
    const std::uint64_t size = std::min(part_bytes_, bytes_ - offset);
    work_(piece(index).slot.subspan(offset % ring_.piece_bytes, size), offset);
    bytes_through_slot_[index % ring_.slots] += size;
    return true;
}

} // namespace gx::transfer
