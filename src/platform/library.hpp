#pragma once

#include "platform/path.hpp"

#include <optional>
#include <string>

namespace gx::platform {

/// A shared library. It is never unloaded, since its threads and exit handlers outlive any user.
class Library {
public:
    /// Opens a file, or a bare name through the system's search. On failure, `reason` says why.
    static std::optional<Library> open(const Path& name, std::string& reason);

    /// Opens NVIDIA's driver, from where the system keeps it and nowhere else.
    static std::optional<Library> open_cuda_driver(std::string& reason);

    /// The address of an exported function, or null.
    void* find(const char* symbol) const;

private:
    explicit Library(void* handle) : handle_(handle) {}

    void* handle_;
};

/// The file of the library or program that holds `address`.
Path file_containing(const void* address);

/// Keeps gx's code mapped until the process ends, for its threads and thread-exit handlers.
void pin_own_library();

} // namespace gx::platform
