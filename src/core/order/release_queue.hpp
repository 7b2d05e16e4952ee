#pragma once

#include "core/order/deferred.hpp"
#include "core/order/queued_work.hpp"

namespace gx::core {

/// Destroys the objects whose destruction makes the driver wait for every running kernel, and hold
/// up other threads meanwhile: modules, arrays, textures and pinned memory.
class ReleaseQueue {
public:
    ReleaseQueue(Timeline::SharedContext context, std::shared_ptr<QueuedWork> work);
    ~ReleaseQueue();

    /// Destroys it at once if the device is idle, and otherwise on gx's own thread, after the work
    /// queued so far. `more` is other work to wait for.
    template <class Object>
    void release(Object object, Fence more = {}) noexcept {
        std::shared_ptr<void> kept;
        const auto defer = [&] {
            work_->add_all_to(more);
            if (more.poll() != Progress::ended) {
                kept = std::make_shared<Object>(std::move(object));
                objects_.add(more, kept);
                poller_.request();
            }
        };
        if (!attempt(defer)) {
            work_->finish();
            more.wait();
        }
    }

    /// Destroys those whose work has ended, and says how the rest stand.
    Progress sweep() noexcept;

private:
    Timeline::SharedContext context_; ///< The objects need it.
    std::shared_ptr<QueuedWork> work_;
    Deferred<std::shared_ptr<void>> objects_;
    platform::Poller poller_;
};

} // namespace gx::core
