#include "platform/thread_numbers.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace gx::platform {

const ThreadNumbers::Seat* ThreadNumbers::take_seat() noexcept {
    Seat* const shared = &seats_[none];
    Seat* const seat =
        std::find_if(seats_.data(), shared, [](Seat& each) { return !each.exchange(true); });
    if (attempt([&] { slot_.set(seat); })) {
        return seat;
    }
    leave_seat(seat);
    return shared;
}

void ThreadNumbers::leave_seat(void* seat) {
    *static_cast<Seat*>(seat) = false;
}

} // namespace gx::platform
