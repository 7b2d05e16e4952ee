#include "core/operations/own_kernel.hpp"

#include "core/streams/branch.hpp"

namespace gx::core {

void queue_own_kernel(const WorkTarget& target, const OwnLaunch& launch, const KeepAlive& uses) {
    if (target.recording) {
        return target.recording->add_kernel({.func = launch.function,
                                             .gridDimX = launch.blocks,
                                             .gridDimY = 1,
                                             .gridDimZ = 1,
                                             .blockDimX = launch.threads,
                                             .blockDimY = 1,
                                             .blockDimZ = 1,
                                             .sharedMemBytes = launch.shared_bytes,
                                             .kernelParams = launch.parameters},
                                            uses);
    }
    const Submission submission(target.queue, uses);
    target.context.driver().check(
        target.context.api().LaunchKernel(launch.function, launch.blocks, 1, 1, launch.threads, 1,
                                          1, launch.shared_bytes, submission.stream(),
                                          launch.parameters, nullptr),
        "launch a kernel of gx's own");
    target.context.driver().count(driver::Counter::launches);
}

} // namespace gx::core
