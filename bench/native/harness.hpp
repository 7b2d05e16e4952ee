#pragma once

#include "bare_driver.hpp"

#include "gx/gx.hpp"

#include <functional>
#include <optional>

namespace bench {

inline constexpr std::size_t kibibyte = 1 << 10;
inline constexpr std::size_t mebibyte = 1 << 20;
inline constexpr const char* kernel_file = "bench/kernels.cu";

struct Case {
    std::string name; ///< "work/who"
    int calls = 1;    ///< Of `work`, in each timed round.
    int operations_per_call = 1;
    std::function<void()> work;
    std::function<void()> before = [] {}; ///< Untimed, like `verify`, in each round.
    std::function<bool()> verify;
    bool is_bare = false; ///< Runs with the context current, as a driver program does.
    int rounds = 15;
    bool needs_warming = true;       ///< Whether each round first does the work once, untimed.
    std::function<double()> seconds; ///< If set, it gives the time, in place of the clock.
};

/// The GPU, opened by gx and as the bare driver, and the list of what to time on it.
struct Rig {
    Rig();

    CUfunction bare_kernel(const std::string& name) const;

    gx::Context gpu{"cuda:0"};
    gx::Module kernels = gpu.compile_file(kernel_file);
    BareDriver driver{gpu.native()};
};

/// Rounds of all cases are shuffled together, so that drift in the machine favours none.
void add_case(Case timed, const Rig* rig);

void add_copy_cases(Rig& rig);
void add_concurrency_cases(Rig& rig);
void add_crowd_cases(Rig& rig);
void add_launch_cases(Rig& rig);
void add_nesting_cases(Rig& rig);
void add_setup_cases(Rig& rig);
void add_cpu_device_cases();

/// For what cases share, which lives until the process ends.
template <class T>
T& keep(T value) {
    return *new T(std::move(value));
}

} // namespace bench
