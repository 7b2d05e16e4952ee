#pragma once

#include "base/spin_lock.hpp"

#include <array>
#include <cstdint>
#include <memory>

namespace gx::capi {

/// Maps handles to objects. A handle is a kind, a generation and a slot, so one that is stale,
/// forged or of another kind finds nothing. Lookups of different handles share no lock.
class HandleTable {
public:
    using Handle = std::uint64_t;

    static constexpr std::uint8_t kind_of(Handle handle) noexcept {
        return static_cast<std::uint8_t>(handle >> kind_shift);
    }

    /// `kind` must not be 0.
    Handle insert(std::uint8_t kind, std::shared_ptr<void> object);

    /// Both give null for a handle that is not live.
    std::shared_ptr<void> find(Handle handle) const noexcept;
    std::shared_ptr<void> take(Handle handle) noexcept;

    std::uint64_t count() const noexcept { return count_; }

private:
    static constexpr int generation_shift = 24;
    static constexpr int kind_shift = 56;
    static constexpr std::uint32_t most_slots = 1U << generation_shift;
    static constexpr std::uint32_t chunk_size = 1024;
    static constexpr std::uint32_t none = most_slots;

    // A cache line each, so that threads that use different handles do not slow one another.
    struct alignas(64) Slot {
        SpinLock lock;
        Handle handle = 0;
        std::shared_ptr<void> object;
        std::uint32_t generation = 0;
        std::uint32_t next_vacant = none;
    };

    Slot* slot_of(Handle handle) const noexcept;
    std::uint32_t claim_slot();

    std::array<std::atomic<Slot*>, most_slots / chunk_size> chunks_{};
    std::atomic<std::uint64_t> count_ = 0;
    SpinLock vacancy_lock_;
    std::uint32_t first_vacant_ = none;
    std::uint32_t slots_made_ = 0;
};

} // namespace gx::capi
