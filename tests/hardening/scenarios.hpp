#pragma once

#include "support.hpp"

#include <ostream>

namespace gx::test {

/// What a scenario is given.
struct Stage {
    Stage(const char* device, bool needs_kernels);

    /// It outlives every context, and so any copy that a failure leaves queued.
    static inline std::vector<std::uint8_t> received;

    Context gpu;
    std::optional<Module> kernels;
};

/// One ordinary use of gx, from making its objects to releasing them.
struct Scenario {
    const char* name;

    /// Returns whether the result was right. Throws what gx throws.
    bool (*play)(Stage&);

    bool needs_kernels = false;
    bool needs_opengl = false;

    friend std::ostream& operator<<(std::ostream& out, const Scenario& scenario) {
        return out << scenario.name;
    }
};

const std::vector<Scenario>& scenarios();

/// Expects a right result from each scenario that needs no OpenGL.
void play_scenarios(const char* device);

} // namespace gx::test
