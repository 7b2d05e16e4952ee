#include "core/streams/recording_threads.hpp"

#include "base/immortal.hpp"
#include "base/spin_lock.hpp"

#include <mutex>
#include <set>

namespace gx::core {
namespace {

struct RecordingThreads {
    SpinLock lock;
    std::multiset<std::thread::id> ids;
};

/// Spares an ordinary launch the lock.
constinit std::atomic<int> open_recordings = 0;

} // namespace

RecordingThread::RecordingThread() {
    auto& threads = immortal<RecordingThreads>();
    const std::scoped_lock guard(threads.lock);
    threads.ids.insert(id_);
    ++open_recordings;
}

RecordingThread::~RecordingThread() {
    auto& threads = immortal<RecordingThreads>();
    const std::scoped_lock guard(threads.lock);
    threads.ids.erase(threads.ids.find(id_));
    --open_recordings;
}

bool RecordingThread::is_this_one() noexcept {
    if (open_recordings == 0) [[likely]] {
        return false;
    }
    auto& threads = immortal<RecordingThreads>();
    const std::scoped_lock guard(threads.lock);
    return threads.ids.contains(std::this_thread::get_id());
}

} // namespace gx::core
