#pragma once

#include "platform/library.hpp"

// NVIDIA's compilers act as if the process were theirs. They replace its signal handlers and raise
// its stack limit, and their exit handlers free what a compile on another thread is still using.

namespace gx::platform {

/// Every call into such a library is made within one of these, for which exit() waits.
class GuestCall {
public:
    /// Throws Status::state once exit() has shut the libraries down.
    GuestCall();
    ~GuestCall();

    GuestCall(const GuestCall&) = delete;
    GuestCall& operator=(const GuestCall&) = delete;
};

/// As Library::open, and the library then leaves the process's signals and limits alone.
std::optional<Library> open_guest_library(const Path& file, std::string& reason);

} // namespace gx::platform
