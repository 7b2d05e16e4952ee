#pragma once

#include "cpu/runtime/checking.hpp"
#include "cpu/runtime/error.hpp"
#include "cpu/runtime/kernel_limits.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace gx::cpu {

class Stream;

/// A device's primary context, from its first retain to its last release.
class Context : public std::enable_shared_from_this<Context> {
public:
    explicit Context(int device) : device_(device) { set_checking(checking_from_environment()); }

    int device() const { return device_; }
    KernelLimits& kernel_limits() { return kernel_limits_; }

    Checking checking() const { return checking_.load(std::memory_order_relaxed); }
    void set_checking(Checking checking);

    /// The first fault stays for the context's life.
    void record_fault(const Error& fault) noexcept;
    bool has_faulted() const { return faulted_; }
    void throw_if_faulted() const;

    /// Returns false if it was enabled already.
    bool enable_peer_access() { return !reaches_peer_.exchange(true); }
    bool reaches_peer() const { return reaches_peer_; }

    /// A blocking stream is ordered against the null stream.
    std::shared_ptr<Stream> create_stream(bool blocking);
    std::shared_ptr<Stream> null_stream();
    std::vector<std::shared_ptr<Stream>> streams();

    /// Forgets the streams that are idle and have no other owner.
    void drop_unused_streams() noexcept;

    /// Waits for all the work that has been queued.
    void wait();

    /// Waits for all work, and lets go of the streams.
    void shut_down() noexcept;

private:
    const int device_;
    KernelLimits kernel_limits_;
    std::atomic<Checking> checking_;
    std::atomic<bool> faulted_ = false;
    std::atomic<bool> reaches_peer_ = false;
    std::mutex mutex_;
    std::optional<Error> fault_;
    std::shared_ptr<Stream> null_stream_;
    std::vector<std::shared_ptr<Stream>> streams_;
};

} // namespace gx::cpu
