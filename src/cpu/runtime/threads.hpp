#pragma once

#include <functional>

namespace gx::cpu {

/// Starts `job`, which must not throw, on an idle thread or else a new one. It never waits behind
/// another job, so a job may block for as long as it likes.
void run_on_own_thread(std::function<void()> job);

/// Runs `job`, which must not throw, here and on as many spare cores as there are, up to `most`
/// runs in all. A run that has not begun by the time this thread's ends is dropped.
void run_on_spare_cores(unsigned most, const std::function<void()>& job);

} // namespace gx::cpu
