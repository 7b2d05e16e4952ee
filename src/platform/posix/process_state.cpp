#include "platform/process_state.hpp"

#include "base/immortal.hpp"

#include <dlfcn.h>
#include <sys/resource.h>

#include <array>
#include <csignal>
#include <mutex>

namespace gx::platform {
namespace {

constexpr int standard_signals = 32;

struct SavedState {
    std::mutex mutex;
    unsigned scopes = 0;
    std::array<struct sigaction, standard_signals> actions{};
    rlimit stack{};
};

const void* base_of_library(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) == 0 ? nullptr : info.dli_fbase;
}

/// A handler that the host installed meanwhile stays.
void restore_signal(int number, const struct sigaction& saved, const void* library) {
    struct sigaction current{};
    if (sigaction(number, nullptr, &current) != 0) {
        return;
    }
    // Putting an ignored signal back would discard one that is pending, so leave what is intact.
    const bool is_same = current.sa_handler == saved.sa_handler;
    const bool has_handler = saved.sa_handler != SIG_DFL && saved.sa_handler != SIG_IGN;
    const bool may_be_altered = is_same && (has_handler || current.sa_flags != saved.sa_flags);
    const bool is_taken =
        !is_same && base_of_library(reinterpret_cast<void*>(current.sa_handler)) == library;
    if (may_be_altered || is_taken) {
        sigaction(number, &saved, nullptr);
    }
}

} // namespace

KeepProcessState::KeepProcessState(const void* library_code) : library_code_(library_code) {
    SavedState& saved = immortal<SavedState>();
    const std::lock_guard lock(saved.mutex);
    if (saved.scopes++ == 0) {
        for (int number = 1; number < standard_signals; ++number) {
            sigaction(number, nullptr, &saved.actions[number]);
        }
        getrlimit(RLIMIT_STACK, &saved.stack);
    }
}

KeepProcessState::~KeepProcessState() {
    SavedState& saved = immortal<SavedState>();
    const std::lock_guard lock(saved.mutex);
    if (--saved.scopes == 0) {
        const void* library = base_of_library(library_code_);
        for (int number = 1; number < standard_signals; ++number) {
            restore_signal(number, saved.actions[number], library);
        }
        setrlimit(RLIMIT_STACK, &saved.stack);
    }
}

} // namespace gx::platform
