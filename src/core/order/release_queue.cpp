#include "core/order/release_queue.hpp"

#include "base/backoff.hpp"

namespace gx::core {

ReleaseQueue::ReleaseQueue(Timeline::SharedContext context, std::shared_ptr<QueuedWork> work)
    : context_(std::move(context)), work_(std::move(work)),
      poller_([this] { return sweep() != Progress::ended; }) {}

ReleaseQueue::~ReleaseQueue() {
    poller_.stop();
    work_->finish();
    for (const Backoff backoff; sweep() == Progress::running;) {
        backoff.pause();
    }
}

Progress ReleaseQueue::sweep() noexcept {
    return objects_.sweep([](std::shared_ptr<void>& object) { object.reset(); });
}

} // namespace gx::core
