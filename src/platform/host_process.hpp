#pragma once

#include <cstdint>

// gx lives in someone else's process, which may fork, exit or unload a plug-in at any time.

namespace gx::platform {

/// While one of these exists, gx depends on threads that the child of a fork would not have.
class ForkHazard {
public:
    ForkHazard() noexcept;
    ~ForkHazard();

    ForkHazard(const ForkHazard&) = delete;
    ForkHazard& operator=(const ForkHazard&) = delete;
};

/// Whether gx's threads have gone, perhaps with locks held: in the child of a fork, and while
/// Windows ends the process. Nothing may then wait or take a lock.
bool has_lost_threads() noexcept;

/// Throws Status::state, saying how they were lost.
[[noreturn]] void refuse_without_threads();

/// Whether this thread is inside a DllMain, and so keeps all other threads from starting or ending.
bool holds_loader_lock() noexcept;

std::uint32_t process_id() noexcept;

} // namespace gx::platform
