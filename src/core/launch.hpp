#pragma once

#include "core/argument.hpp"
#include "core/geometry.hpp"
#include "core/stream.hpp"

namespace gx::core {

/// One launch of a kernel, on a stream or, if that is null, on its context's default stream.
class Launch {
public:
    Launch(const std::shared_ptr<Kernel>& kernel, const gx_launch_config& config,
           const Stream* stream)
        : kernel_(kernel), route_(route_for(kernel->context(), stream)),
          geometry_(*kernel, config) {}

    void queue(std::span<void*> parameters);
    void queue(Values values);

    /// Carries the values' host data to the device and back, and waits.
    void run(Values values);

private:
    Admission make_admission(Values::Resolver resolve = nullptr) const;
    void submit(void** parameters, Admission& admission);
    [[noreturn]] void raise(CUresult result) const;

    const std::shared_ptr<Kernel>& kernel_;
    Route route_;
    Geometry geometry_;
};

} // namespace gx::core
