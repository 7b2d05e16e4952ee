#pragma once

#include "algorithms/job.hpp"
#include "libraries/host_math.hpp"

namespace gx::libraries {

using algorithms::Job;
using core::Buffer;
using core::Stream;

/// Queues the work: with `GpuLibrary`, which the device keeps, or on the CPU device with Eigen.
template <class GpuLibrary, class Work>
void queue_math(Job& job, const Work& work) {
    core::Context& context = *job.context();
    if (context.api().run_on_host == nullptr) {
        return context.device().attachment<GpuLibrary>().queue(job, work);
    }
    const core::Submission submission(job.target().queue, job.uses());
    context.driver().check(context.api().run_on_host(
                               submission.stream(), [work] { run_on_host(work); }, uses_of(work)),
                           "queue a library's work");
}

} // namespace gx::libraries
