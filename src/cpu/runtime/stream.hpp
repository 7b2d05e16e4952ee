#pragma once

#include "cpu/runtime/context.hpp"
#include "cpu/runtime/stream_order.hpp"

#include <condition_variable>
#include <functional>
#include <list>

namespace gx::cpu {

/// An Error that it throws is a fault of the stream's context.
using Work = std::function<void()>;

/// A queue of work. While it has any it has a thread of its own, so streams never starve each
/// other.
class Stream {
public:
    enum class Kind : u8 { independent, blocking, null };
    enum class AfterFault : u8 { skip, run };

    /// A place in the queue: the count of works up to it.
    using Position = u64;

    Stream(std::shared_ptr<Context> context, Kind kind)
        : context_(std::move(context)), kind_(kind) {}
    ~Stream() { wait(end()); }

    Context& context() const { return *context_; }

    Position submit(Work work, AfterFault after_fault = AfterFault::skip);

    /// For the host's own code, which runs even after a fault, and so learns how far the stream is.
    void submit_callback(Work callback);

    /// Holds later work back until `other` has reached `position`.
    void submit_wait(std::shared_ptr<Stream> other, Position position);

    Position end();
    bool has_reached(Position position);

    // These two are for the host, whose later work comes after what it has seen to end.
    bool query(Position position);
    void wait(Position position);

    /// Throws the context's fault, or once, that work here failed for want of host memory.
    void throw_if_failed();

private:
    struct Task {
        Work work;
        AfterFault after_fault;
        Step step; ///< Empty unless the order of streams is followed.
        bool is_checked = false;
    };

    static inline std::atomic<u64> latest_id_ = 0;

    Position enqueue(Task task, std::optional<StreamPoint> awaited = {});
    void await(Position position);
    void order_against_null_stream();
    void drain() noexcept;
    void perform(const Task& task) noexcept;

    const std::shared_ptr<Context> context_;
    const Kind kind_;
    const u64 id_ = ++latest_id_;
    std::mutex mutex_;
    std::condition_variable progressed_;
    std::condition_variable hurried_;
    std::list<Task> tasks_;
    Position submitted_ = 0;
    Position completed_ = 0;
    Position awaited_ = 0;
    std::atomic<bool> lacked_memory_ = false;
};

} // namespace gx::cpu
