#include "platform/process_state.hpp"

namespace gx::platform {

// Windows has no stack limit to raise, and each C runtime keeps its own signal handlers.

KeepProcessState::KeepProcessState(const void* library_code) : library_code_(library_code) {}

KeepProcessState::~KeepProcessState() {
    static_cast<void>(library_code_);
}

} // namespace gx::platform
