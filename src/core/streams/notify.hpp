#pragma once

#include "core/streams/event.hpp"

namespace gx::core {

/// A gx_done_callback and its argument.
struct Listener {
    gx_done_callback callback;
    void* user_data;
};

/// Call the listener exactly once, on gx's own thread, unless they throw.
void notify_when_done(const Stream& stream, Listener listener);
void notify_when_done(const Event& event, Listener listener);

} // namespace gx::core
