#pragma once

#include "base/error.hpp"

#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace gx::driver {

/// Keeps the fault that has ended a device's use, and tells those who wait for one.
class FaultWatch {
public:
    using Fault = std::shared_ptr<const Failure>;

    /// Is called once, under a lock, and must not throw. Null means that the owner has gone.
    using Watcher = std::function<void(Fault)>;

    /// Null until one has been reported.
    Fault fault() const;

    /// Only the first counts.
    void report(const Failure& fault);

    /// `owner` is just a label.
    void watch(const void* owner, Watcher watcher);
    void dismiss(const void* owner) noexcept;

private:
    mutable std::mutex mutex_;
    Fault fault_;
    std::list<std::pair<const void*, Watcher>> watchers_;
};

} // namespace gx::driver
