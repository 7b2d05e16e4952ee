#include "driver/fault_watch.hpp"

namespace gx::driver {

FaultWatch::Fault FaultWatch::fault() const {
    const std::scoped_lock lock(mutex_);
    return fault_;
}

void FaultWatch::report(const Failure& fault) {
    const std::scoped_lock lock(mutex_);
    if (fault_) {
        return;
    }
    fault_ = std::make_shared<const Failure>(fault);
    for (const auto& [owner, watcher] : watchers_) {
        watcher(fault_);
    }
    watchers_.clear();
}

void FaultWatch::watch(const void* owner, Watcher watcher) {
    const std::scoped_lock lock(mutex_);
    if (fault_) {
        watcher(fault_);
    } else {
        watchers_.emplace_back(owner, std::move(watcher));
    }
}

void FaultWatch::dismiss(const void* owner) noexcept {
    const std::scoped_lock lock(mutex_);
    watchers_.remove_if([owner](const auto& entry) {
        if (entry.first == owner) {
            entry.second(nullptr);
        }
        return entry.first == owner;
    });
}

} // namespace gx::driver
