#pragma once

#include "core/streams/event.hpp"
#include "core/streams/owed_calls.hpp"

namespace gx::core {

/// Call the listener exactly once, on gx's own thread, unless they throw or it is cancelled.
void notify_when_done(const Stream& stream, Listener listener);
void notify_when_done(const WorkTarget& live_target, Listener listener);
void notify_when_done(const Event& event, Listener listener);

/// The same, once a call has met a fault of the context's device, or else the context has ended.
void notify_of_fault(const Context& context, Listener listener);

} // namespace gx::core
