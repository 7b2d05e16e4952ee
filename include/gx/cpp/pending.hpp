#pragma once

#include "gx/cpp/handle.hpp"

#include <functional>
#include <future>

namespace gx {

/// A run or a compile that goes on beside the caller. When this object goes, gx has let go of the
/// caller's data: the wait is cancelled or, where the results are already arriving, finished.
template <class Result>
class [[nodiscard]] Pending {
public:
    /// `start(callback, user_data)` calls the C ABI. `collect` takes the result after a success.
    template <class Start>
    Pending(Start start, std::function<Result()> collect)
        : collect_(std::move(collect)), future_(promise_->get_future()) {
        check(start(settle, promise_.get()));
    }

    Pending(Pending&&) noexcept = default;
    Pending& operator=(Pending&&) = delete;

    ~Pending() {
        std::uint32_t was_in_time = 0;
        if (future_.valid() &&
            gx_cancel_notification(settle, promise_.get(), &was_in_time) == GX_OK &&
            was_in_time == 0 && future_.get().status == GX_OK) {
            collect_(); // To release it.
        }
    }

    /// Waits, and gives the result or throws the error, once.
    Result get() {
        if (const Outcome outcome = future_.get(); outcome.status != GX_OK) {
            throw Error(outcome.status, outcome.message);
        }
        return collect_();
    }

    /// Returns whether get() would now return at once.
    template <class Rep, class Period>
    bool wait_for(std::chrono::duration<Rep, Period> patience) const {
        return future_.wait_for(patience) == std::future_status::ready;
    }

private:
    struct Outcome {
        gx_status status;
        std::string message;
    };

    static void settle(void* data, gx_status status, const char* message) {
        // The waiter frees the promise as soon as it wakes.
        std::promise<Outcome> promise = std::move(*static_cast<std::promise<Outcome>*>(data));
        promise.set_value({status, message});
    }

    std::function<Result()> collect_;
    std::unique_ptr<std::promise<Outcome>> promise_ = std::make_unique<std::promise<Outcome>>();
    std::future<Outcome> future_;
};

} // namespace gx
