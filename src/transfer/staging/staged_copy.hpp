#pragma once

#include "transfer/staging/pinned_pool.hpp"

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

namespace gx::transfer {

enum class Direction : std::uint8_t { upload, download };

/// Fills or drains the part of a slot that starts `offset` bytes into a copy. Parts start at
/// multiples of 4096, and are handed to several threads at once, in any order.
using HostWork = std::function<void(std::span<std::byte> part, std::uint64_t offset)>;

/// How a copy is cut into pieces, which take turns in a ring of pinned slots.
struct Ring {
    static constexpr unsigned most_slots = 16;

    Ring(Direction direction, std::uint64_t copy_bytes, std::uint64_t largest_piece);

    std::uint64_t piece_bytes;
    unsigned slots;
    std::uint64_t bytes;
    PinnedPool::Place place;
};

/// A copy of ordinary memory, on its way through a ring. The device moves whole pieces, and the
/// host's threads fill or drain them in small parts, so that all can work on the next one.
///
/// Any thread may call work_on_a_part(). The rest is for the one that leads the copy.
class StagedCopy {
public:
    struct Piece {
        std::span<std::byte> slot;
        std::uint64_t offset;
    };

    StagedCopy(Direction direction, std::uint64_t bytes, Ring ring, std::byte* memory,
               HostWork work);

    std::uint64_t bytes() const noexcept { return bytes_; }
    std::uint64_t piece_count() const noexcept { return piece_count_; }

    Piece piece(std::uint64_t index) const noexcept;

    /// How many pieces the host must have done before the device may move that one.
    std::uint64_t needed_before(std::uint64_t index) const noexcept;

    /// The host does nothing before the first such call, which may say 0.
    void set_moved(std::uint64_t pieces) noexcept;

    /// How many pieces, from the first, the host has filled or drained.
    std::uint64_t count_done() noexcept;

    bool has_work() const noexcept { return next_ < limit_; }

    /// Returns false if there was none to take.
    bool work_on_a_part();

private:
    const Direction direction_;
    const std::uint64_t bytes_;
    const Ring ring_;
    const std::uint64_t piece_count_;
    std::byte* const memory_;
    const HostWork work_;
    const std::uint64_t part_bytes_;
    std::uint64_t done_ = 0;

    // The parts from `next_` up to `limit_` are free to take.
    std::atomic<std::uint64_t> next_ = 0;
    std::atomic<std::uint64_t> limit_ = 0;
    std::array<std::atomic<std::uint64_t>, Ring::most_slots> bytes_through_slot_{};
};

} // namespace gx::transfer
