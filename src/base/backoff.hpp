#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace gx {

/// The pauses of a loop that waits for something that cannot wake it. Each is a tenth of the time
/// waited so far, so a short wait ends promptly and a long one costs little.
class Backoff {
public:
    void pause() const noexcept {
        using namespace std::chrono_literals;
        const auto waited = Clock::now() - start_;
        if (waited < 200us) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(std::min<Clock::duration>(waited / 10, 1ms));
        }
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
};

} // namespace gx
