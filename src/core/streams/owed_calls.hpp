#pragma once

#include "gx/gx.h"

#include <cstdint>
#include <list>

namespace gx::core {

/// A gx_done_callback and its argument.
struct Listener {
    gx_done_callback callback;
    void* user_data;

    bool operator==(const Listener&) const = default;
};

/// A listener's call, which counts as owed while this exists. A plug-in that is being unloaded
/// takes its callback's code with it, so the call can be cancelled.
class OwedCall {
public:
    explicit OwedCall(Listener listener);
    ~OwedCall();

    OwedCall(const OwedCall&) = delete;
    OwedCall& operator=(const OwedCall&) = delete;

    /// Ends the time in which the call can be cancelled. Returns false if it has been.
    bool begin();

    /// Does nothing if the call was cancelled.
    void make(gx_status status, const char* message);

    /// With one that is running.
    static std::uint64_t count(gx_done_callback callback);

    /// Those that have not begun.
    static void cancel(gx_done_callback callback);

    /// One such call. Returns whether there was one.
    static bool cancel(Listener listener);

private:
    enum class State { waiting, running, cancelled };

    Listener listener_;
    State state_ = State::waiting;
    std::list<OwedCall*>::iterator place_;
};

} // namespace gx::core
