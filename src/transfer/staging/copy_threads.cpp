#include "transfer/staging/copy_threads.hpp"

#include "base/immortal.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "platform/environment.hpp"
#include "platform/fork_join_pool.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>

namespace gx::transfer {
namespace {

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

void work_together(unsigned threads, FunctionRef<void(bool is_caller)> work) {
    immortal<CopyThreads>().run(threads, work);
}

} // namespace gx::transfer
