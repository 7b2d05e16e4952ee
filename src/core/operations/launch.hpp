#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/modules/geometry.hpp"
#include "core/streams/owed_calls.hpp"
#include "core/streams/stream.hpp"

namespace gx::core {

/// One launch of a kernel, on a stream or, if that is null, on its context's default stream.
class Launch {
public:
    Launch(const std::shared_ptr<Kernel>& kernel, const gx_launch_config& config,
           const Stream* stream)
        : kernel_(kernel), target_(work_target(kernel->context(), stream)),
          geometry_(*kernel, config), has_stream_(stream != nullptr) {}

    void queue(std::span<void*> parameters);
    void queue(Values values);

    /// Carries the values' host data to the device and back, and waits.
    void run(Values values);
    void run_async(Values values, Listener listener); ///< The same with no wait: async_run.cpp

private:
    ArgumentChecker make_checker(Values::Resolver resolve = nullptr) const;
    void submit(void** parameters, ArgumentChecker& checker);
    [[noreturn]] void raise(CUresult result) const;

    const std::shared_ptr<Kernel>& kernel_;
    WorkTarget target_;
    Geometry geometry_;
    bool has_stream_;
};

} // namespace gx::core
