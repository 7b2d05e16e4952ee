#include "transfer/staging/gatekeeper.hpp"

#include "base/immortal.hpp"
#include "platform/task_thread.hpp"
#include "transfer/staging/copy_threads.hpp"

#include <algorithm>

namespace gx::transfer {

Gatekeeper& Gatekeeper::instance() {
    return immortal<Gatekeeper>();
}

void Gatekeeper::add(std::shared_ptr<GatedCopy> copy) {
    {
        const std::scoped_lock lock(arrivals_mutex_);
        if (!is_started_) {
            platform::start_service_thread([this] { serve(); });
            is_started_ = true;
        }
        arrivals_.push_back(std::move(copy));
    }
    wake();
}

void Gatekeeper::abandon(FunctionRef<bool(const GatedCopy&)> is_meant) noexcept {
    ++waiting_to_abandon_;
    const std::scoped_lock lock(serving_);
    --waiting_to_abandon_;
    take_arrivals();
    copies_.remove_if([&](const auto& copy) {
        const bool goes = is_meant(*copy);
        if (goes) {
            copy->abandon();
        }
        return goes;
    });
}

void Gatekeeper::serve() {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_event = Clock::now();
    for (std::uint32_t seen = wakes_.read();;) {
        // A mutex lets the thread that has just left it in first.
        const Outcome outcome = waiting_to_abandon_ == 0 ? serve_once() : Outcome::no_change;
        const Clock::duration quiet = Clock::now() - last_event;
        if (outcome == Outcome::progress || wakes_.read() != seen) {
            seen = wakes_.read();
            last_event = Clock::now();
        } else if (quiet < 200us) {
            std::this_thread::yield();
        } else if (outcome == Outcome::no_copies) {
            wakes_.wait_past(seen);
        } else {
            // A stream cannot wake it. This adds about a fiftieth to the wait behind a kernel.
            wakes_.wait_past(seen, std::min<Clock::duration>(quiet / 32, 500us));
        }
    }
}

Gatekeeper::Outcome Gatekeeper::serve_once() {
    const std::scoped_lock lock(serving_);
    take_arrivals();
    if (copies_.empty()) {
        return Outcome::no_copies;
    }
    std::array<GatedCopy*, 16> ready{};
    std::size_t ready_count = 0;
    bool has_progress = false;
    for (auto next = copies_.begin(); next != copies_.end();) {
        GatedCopy& copy = **next;
        has_progress = copy.exchange_signals() || has_progress;
        if (copy.staged().has_work() && ready_count < ready.size()) {
            ready[ready_count++] = &copy;
        }
        next = copy.has_ended() ? copies_.erase(next) : std::next(next);
    }
    if (ready_count != 0) {
        work_on(std::span(ready).first(ready_count));
    }
    return has_progress || ready_count != 0 ? Outcome::progress : Outcome::no_change;
}

void Gatekeeper::take_arrivals() noexcept {
    const std::scoped_lock lock(arrivals_mutex_);
    copies_.splice(copies_.end(), arrivals_);
}

void Gatekeeper::work_on(std::span<GatedCopy* const> ready) {
    std::uint64_t bytes = 0;
    for (GatedCopy* copy : ready) {
        bytes += copy->staged().bytes();
    }
    // A part of each in turn, so that a small copy does not wait for a large one.
    const auto work_on_each = [&] {
        bool has_worked = false;
        for (GatedCopy* copy : ready) {
            has_worked = copy->staged().work_on_a_part() || has_worked;
        }
        return has_worked;
    };
    const auto exchange_signals = [&] {
        for (GatedCopy* copy : ready) {
            copy->exchange_signals();
        }
    };
    work_for_a_spell(copy_threads_for(bytes), work_on_each, exchange_signals);
}

} // namespace gx::transfer
