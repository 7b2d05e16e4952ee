#pragma once

#include <cuda.h>

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

namespace gx::test {

/// Memory that the stand-in hands out at one address, and that the CPU device knows at another.
struct Alias {
    CUdeviceptr shown = 0;
    CUdeviceptr actual = 0;
    std::size_t bytes = 0;
    bool is_managed = false;
};

/// Registered memory is shown at addresses that the host cannot touch. Managed memory is shown
/// through a second mapping, which the host cannot touch while any kernel is queued or running.
class Aliases {
public:
    void add_registered(CUdeviceptr host, std::size_t bytes);
    std::optional<Alias> add_managed(std::size_t bytes);
    void remove(const Alias& alias);

    /// It takes the address one past the end too.
    std::optional<Alias> showing(CUdeviceptr shown);
    std::optional<Alias> of_registered(CUdeviceptr host);

    void count_kernels(int change);

private:
    void guard(const Alias& alias) const;

    std::mutex mutex_;
    std::map<CUdeviceptr, Alias> by_shown_;
    int kernels_ = 0;
};

Aliases& aliases();

} // namespace gx::test
