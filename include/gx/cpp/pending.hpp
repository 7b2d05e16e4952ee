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
    /// `start(callback, user_data)` calls the C ABI. `collect` gives the result after a success.
    template <class Start>
    explicit Pending(Start start, std::function<Result()> collect = {})
        : state_(std::make_unique<State>(State{{}, std::move(collect)})),
          future_(state_->promise.get_future()) {
        check(start(settle, state_.get()));
    }

    Pending(Pending&&) noexcept = default;
    Pending& operator=(Pending&&) = delete;

    ~Pending() {
        std::uint32_t was_in_time = 0;
        if (future_.valid() &&
            gx_cancel_notification(settle, state_.get(), &was_in_time) == GX_OK &&
            was_in_time == 0) {
            future_.wait();
        }
    }

    /// Waits, and gives the result or throws the error, once.
    Result get() { return future_.get(); }

    /// Returns whether get() would now return at once.
    template <class Rep, class Period>
    bool wait_for(std::chrono::duration<Rep, Period> patience) const {
        return future_.wait_for(patience) == std::future_status::ready;
    }

private:
    struct State {
        std::promise<Result> promise;
        std::function<Result()> collect;
    };

    static void settle(void* data, gx_status status, const char* message) {
        // The waiter frees the state as soon as it wakes.
        State& state = *static_cast<State*>(data);
        std::promise<Result> promise = std::move(state.promise);
        if (status != GX_OK) {
            std::exception_ptr error = std::make_exception_ptr(Error(status, message));
            promise.set_exception(std::move(error));
        } else if constexpr (std::is_void_v<Result>) {
            promise.set_value();
        } else {
            promise.set_value(state.collect());
        }
    }

    std::unique_ptr<State> state_;
    std::future<Result> future_;
};

} // namespace gx
