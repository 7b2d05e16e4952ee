#include "transfer/staging/copy_threads.hpp"

#include "base/immortal.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "platform/environment.hpp"
#include "platform/fork_join_pool.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <chrono>
#include <thread>

namespace gx::transfer {
namespace {

/// More threads would only contend for memory.
constexpr unsigned most_copy_threads = 12;

/// Waking a thread takes about as long as copying this much.
constexpr std::uint64_t least_bytes_per_thread = std::uint64_t{512} << 10;

std::atomic<unsigned> chosen_threads = 0;

unsigned default_threads() {
    if (const auto text = platform::variable("GX_COPY_THREADS")) {
        unsigned count = 0;
        const char* const end = text->data() + text->size();
        if (std::from_chars(text->data(), end, count).ptr == end && count > 0) {
            return count;
        }
        warn(concat("GX_COPY_THREADS is '", *text, "', not a number from 1 up, so it is ignored."));
    }
    return platform::usable_cores();
}

/// Apart from the CPU device's, whose kernels could keep them busy.
struct CopyThreads : platform::ForkJoinPool {};

} // namespace

void set_copy_threads(unsigned count) noexcept {
    chosen_threads = count;
}

unsigned copy_threads_for(std::uint64_t bytes) {
    static const unsigned by_default = default_threads();
    const unsigned chosen = chosen_threads;
    const unsigned most = std::min(chosen != 0 ? chosen : by_default, most_copy_threads);
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(bytes / least_bytes_per_thread, 1, most));
}

void work_for_a_spell(unsigned threads, FunctionRef<bool()> work, FunctionRef<void()> lead) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point end = Clock::now() + std::chrono::microseconds(500);
    std::atomic<bool> is_over = false;
    const auto lead_until_over = [&] {
        while (work()) {
            lead();
            if (Clock::now() >= end) {
                break;
            }
        }
    };
    const auto help_until_over = [&] {
        // The leader may be about to open more, and a helper that has left cannot come back.
        while (!is_over) {
            if (!work()) {
                std::this_thread::yield();
            }
        }
    };
    immortal<CopyThreads>().run(threads, [&](bool is_caller) {
        try {
            is_caller ? lead_until_over() : help_until_over();
        } catch (...) {
            is_over = true;
            throw;
        }
        is_over = true;
    });
}

void rouse_copy_threads(unsigned threads) {
    immortal<CopyThreads>().rouse(threads);
}

} // namespace gx::transfer
