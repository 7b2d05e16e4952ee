#include "core/streams/owed_calls.hpp"

#include "base/immortal.hpp"

#include <algorithm>
#include <mutex>

namespace gx::core {
namespace {

struct OwedCalls {
    std::mutex mutex; ///< Also guards the state of each call.
    std::list<OwedCall*> all;
};

} // namespace

OwedCall::OwedCall(Listener listener) : listener_(listener) {
    OwedCalls& calls = immortal<OwedCalls>();
    const std::scoped_lock lock(calls.mutex);
    place_ = calls.all.insert(calls.all.end(), this);
}

OwedCall::~OwedCall() {
    OwedCalls& calls = immortal<OwedCalls>();
    const std::scoped_lock lock(calls.mutex);
    calls.all.erase(place_);
}

bool OwedCall::begin() {
    const std::scoped_lock lock(immortal<OwedCalls>().mutex);
    if (state_ == State::waiting) {
        state_ = State::running;
    }
    return state_ == State::running;
}

void OwedCall::make(gx_status status, const char* message) {
    if (begin()) {
        listener_.callback(listener_.user_data, status, message);
    }
}

std::uint64_t OwedCall::count(gx_done_callback callback) {
    OwedCalls& calls = immortal<OwedCalls>();
    const std::scoped_lock lock(calls.mutex);
    return static_cast<std::uint64_t>(std::ranges::count_if(calls.all, [=](const OwedCall* call) {
        return call->listener_.callback == callback && call->state_ != State::cancelled;
    }));
}

void OwedCall::cancel(gx_done_callback callback) {
    OwedCalls& calls = immortal<OwedCalls>();
    const std::scoped_lock lock(calls.mutex);
    for (OwedCall* call : calls.all) {
        if (call->listener_.callback == callback && call->state_ == State::waiting) {
            call->state_ = State::cancelled;
        }
    }
}

bool OwedCall::cancel(Listener listener) {
    OwedCalls& calls = immortal<OwedCalls>();
    const std::scoped_lock lock(calls.mutex);
    const auto found = std::ranges::find_if(calls.all, [=](const OwedCall* call) {
        return call->listener_ == listener && call->state_ == State::waiting;
    });
    if (found != calls.all.end()) {
        (*found)->state_ = State::cancelled;
    }
    return found != calls.all.end();
}

} // namespace gx::core
