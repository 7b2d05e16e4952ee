#include "cpu/runtime/stream.hpp"

#include "cpu/runtime/threads.hpp"

#include <algorithm>
#include <chrono>

namespace gx::cpu {

Stream::Position Stream::submit(Work work, AfterFault after_fault) {
    if (kind_ != Kind::independent) {
        order_against_null_stream();
    }
    return enqueue({std::move(work), after_fault});
}

void Stream::submit_wait(std::shared_ptr<Stream> other, Position position) {
    if (other.get() != this && !other->has_reached(position)) {
        enqueue({[other = std::move(other), position] { other->wait(position); }, AfterFault::run});
    }
}

Stream::Position Stream::end() {
    const std::lock_guard lock(mutex_);
    return submitted_;
}

bool Stream::has_reached(Position position) {
    const std::lock_guard lock(mutex_);
    return completed_ >= position;
}

void Stream::wait(Position position) {
    std::unique_lock lock(mutex_);
    awaited_ = std::max(awaited_, position);
    hurried_.notify_one();
    progressed_.wait(lock, [&] { return completed_ >= position; });
}

void Stream::throw_if_failed() {
    context_->throw_if_faulted();
    if (lacked_memory_.exchange(false)) {
        refuse(CUDA_ERROR_OUT_OF_MEMORY, "The host ran out of memory while running queued work.");
    }
}

Stream::Position Stream::enqueue(Task task) {
    std::list<Task> added;
    added.push_back(std::move(task));
    const std::lock_guard lock(mutex_);
    if (completed_ == submitted_) {
        run_on_own_thread([this] { drain(); });
    }
    tasks_.splice(tasks_.end(), added);
    return ++submitted_;
}

void Stream::order_against_null_stream() {
    for (const std::shared_ptr<Stream>& other : context_->streams()) {
        if (other->kind_ != Kind::independent && other->kind_ != kind_) {
            submit_wait(other, other->end());
        }
    }
}

void Stream::drain() noexcept {
    // Work that nobody waits for starts late, so that a missing synchronisation shows.
    constexpr std::chrono::milliseconds head_start(1);
    std::unique_lock lock(mutex_);
    hurried_.wait_for(lock, head_start, [this] { return awaited_ > completed_; });
    while (completed_ != submitted_) {
        std::list<Task> current;
        current.splice(current.end(), tasks_, tasks_.begin());
        lock.unlock();
        perform(current.front());
        current.clear();
        lock.lock();
        ++completed_;
        progressed_.notify_all();
    }
}

void Stream::perform(const Task& task) noexcept {
    if (task.after_fault == AfterFault::skip && context_->has_faulted()) {
        return;
    }
    try {
        task.work();
    } catch (const Error& fault) {
        context_->record_fault(fault);
    } catch (...) {
        lacked_memory_ = true;
    }
}

} // namespace gx::cpu
