#include "platform/guest_library.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"
#include "platform/host_process.hpp"
#include "platform/posix/imports.hpp"

#include <sys/resource.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

namespace gx::platform {
namespace {

/// A call that comes too late is held up, since an error that its thread does not expect would
/// spoil the exit. It fails in the end, because an exit handler may be waiting for that thread.
constexpr std::chrono::seconds time_to_exit(2);

struct GuestCalls {
    std::mutex mutex;
    std::condition_variable one_ended;
    unsigned running = 0;
    bool is_exiting = false;
};

thread_local bool is_in_guest_call = false;

void finish_guest_calls() {
    if (has_lost_threads()) {
        return;
    }
    GuestCalls& calls = immortal<GuestCalls>();
    std::unique_lock lock(calls.mutex);
    calls.is_exiting = true;
    // exit() may have been called by the library, or by a signal handler that interrupted it.
    calls.one_ended.wait(lock, [&] { return calls.running == 0 || is_in_guest_call; });
}

constinit std::mutex loading;

/// A library's constructors register exit handlers one after another, so no handler of gx's can
/// come before them all. The destructors of the exiting thread's own variables do.
struct WaitForLoading {
    ~WaitForLoading() {
        if (!has_lost_threads()) {
            const std::lock_guard lock(loading);
        }
    }
};

// The thread that loads gx is nearly always the one that will exit.
[[gnu::constructor]] void watch_this_thread_exit() {
    [[maybe_unused]] thread_local const WaitForLoading waiter;
}

sighandler_t ignore_signal_change(int /*number*/, sighandler_t /*handler*/) {
    return SIG_DFL;
}

int ignore_action_change(int number, const struct sigaction* /*wanted*/, struct sigaction* before) {
    return sigaction(number, nullptr, before);
}

int ignore_limit_change(int /*resource*/, const rlimit* /*wanted*/) {
    return 0;
}

int ignore_exit_handler(void (* /*handler*/)(void*), void* /*argument*/, void* /*library*/) {
    return 0;
}

} // namespace

GuestCall::GuestCall() {
    GuestCalls& calls = immortal<GuestCalls>();
    std::unique_lock lock(calls.mutex);
    if (calls.is_exiting) {
        lock.unlock();
        std::this_thread::sleep_for(time_to_exit);
        fail(Status::state, "Cannot compile, because the process is exiting and the compiler has ",
             "been shut down. Finish compiling before main returns.");
    }
    ++calls.running;
    is_in_guest_call = true;
}

GuestCall::~GuestCall() {
    GuestCalls& calls = immortal<GuestCalls>();
    const std::lock_guard lock(calls.mutex);
    is_in_guest_call = false;
    --calls.running;
    calls.one_ended.notify_all();
}

std::optional<Library> open_guest_library(const Path& file, std::string& reason) {
    const std::lock_guard lock(loading);
    // The newest exit handler runs first. So one is needed for an exit while the library loads, and
    // one to come before those that it registers as it loads. It may register no later ones.
    std::atexit(finish_guest_calls);
    const std::optional<Library> library = Library::open(file, reason);
    if (library) {
        redirect_import(file, "__cxa_atexit", reinterpret_cast<void*>(ignore_exit_handler));
        redirect_import(file, "signal", reinterpret_cast<void*>(ignore_signal_change));
        redirect_import(file, "sigaction", reinterpret_cast<void*>(ignore_action_change));
        redirect_import(file, "setrlimit", reinterpret_cast<void*>(ignore_limit_change));
        std::atexit(finish_guest_calls);
    }
    return library;
}

} // namespace gx::platform
