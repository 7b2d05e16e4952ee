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

void Stream::submit_callback(Work callback) {
    const auto call = [this, callback = std::move(callback)] {
        // Only this thread changes the count.
        stream_order::note_seen({id_, completed_ + 1});
        callback();
    };
    submit(call, AfterFault::run);
}

void Stream::submit_wait(std::shared_ptr<Stream> other, Position position) {
    if (other.get() != this && (stream_order::is_followed() || !other->has_reached(position))) {
        const StreamPoint awaited{other->id_, position};
        enqueue({[other = std::move(other), position] { other->await(position); }, AfterFault::run},
                awaited);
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

bool Stream::query(Position position) {
    if (!has_reached(position)) {
        return false;
    }
    stream_order::note_seen({id_, position});
    return true;
}

void Stream::wait(Position position) {
    stream_order::note_awaited({id_, position});
    await(position);
    stream_order::note_seen({id_, position});
}

void Stream::await(Position position) {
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

Stream::Position Stream::enqueue(Task task, std::optional<StreamPoint> awaited) {
    task.is_checked = context_->checking().has(Check::streams);
    std::list<Task> added;
    added.push_back(std::move(task));
    const std::lock_guard lock(mutex_);
    added.front().step.operation =
        stream_order::note_queued(context_->device(), {id_, submitted_ + 1}, awaited);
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
        if (const auto& operation = current.front().step.operation) {
            stream_order::note_ended(*operation);
        }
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
    stream_order::current_step() = task.is_checked && task.step.operation ? &task.step : nullptr;
    try {
        task.work();
    } catch (const Error& fault) {
        context_->record_fault(fault);
    } catch (...) {
        lacked_memory_ = true;
    }
    stream_order::current_step() = nullptr;
}

} // namespace gx::cpu
