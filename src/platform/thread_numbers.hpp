#pragma once

#include "platform/per_thread.hpp"

#include <array>
#include <atomic>

namespace gx::platform {

/// Gives each thread a small number that no other living thread has.
class ThreadNumbers {
public:
    /// For a thread that comes when all the numbers below it are taken.
    static constexpr std::size_t none = 128;

    static ThreadNumbers& instance() { return immortal<ThreadNumbers>(); }

    std::size_t of_this_thread() noexcept {
        const auto* const seat = static_cast<const Seat*>(slot_.get());
        return static_cast<std::size_t>((seat != nullptr ? seat : take_seat()) - seats_.data());
    }

private:
    using Seat = std::atomic<bool>; ///< Whether it is taken.

    const Seat* take_seat() noexcept;
    static void leave_seat(void* seat);

    ThreadSlot slot_{leave_seat};
    std::array<Seat, none + 1> seats_{};
};

} // namespace gx::platform
