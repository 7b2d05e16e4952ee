#include "platform/host_process.hpp"

#include "base/error.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

namespace gx::platform {
namespace {

std::atomic<unsigned> fork_hazards = 0;
std::atomic<bool> is_stranded_child = false;

[[maybe_unused]] const int watching_forks =
    pthread_atfork(nullptr, nullptr, [] { is_stranded_child = fork_hazards != 0; });

} // namespace

ForkHazard::ForkHazard() noexcept {
    ++fork_hazards;
}

ForkHazard::~ForkHazard() {
    --fork_hazards;
}

bool has_lost_threads() noexcept {
    return is_stranded_child.load(std::memory_order_relaxed);
}

void refuse_without_threads() {
    fail(Status::state, "This process was made by fork() while gx was in use, and neither gx's ",
         "threads nor a GPU's context survive that. Fork before the first device is opened, or ",
         "start a new program with exec.");
}

bool holds_loader_lock() noexcept {
    // Threads start and end freely during dlopen and dlclose.
    return false;
}

std::uint32_t process_id() noexcept {
    return static_cast<std::uint32_t>(getpid());
}

} // namespace gx::platform
