#include "platform/guest_library.hpp"

namespace gx::platform {

// Windows has no stack limit to raise, each C runtime keeps its own signal handlers, and all other
// threads have been ended before a DLL's exit handlers run.

GuestCall::GuestCall() = default;
GuestCall::~GuestCall() = default;

std::optional<Library> open_guest_library(const Path& file, std::string& reason) {
    return Library::open(file, reason);
}

} // namespace gx::platform
