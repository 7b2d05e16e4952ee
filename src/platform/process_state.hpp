#pragma once

namespace gx::platform {

/// Undoes what a library does to the process's signal handlers and stack limit during a scope.
/// Scopes may overlap on several threads: the last to end puts back what the first found.
class KeepProcessState {
public:
    /// `library_code` is any address inside the library.
    explicit KeepProcessState(const void* library_code);
    ~KeepProcessState();

    KeepProcessState(const KeepProcessState&) = delete;
    KeepProcessState& operator=(const KeepProcessState&) = delete;

private:
    const void* library_code_;
};

} // namespace gx::platform
