#include "core/operations/launch.hpp"

#include "base/log.hpp"
#include "core/arguments/arguments.hpp"
#include "core/arguments/packed_transfer.hpp"
#include "core/streams/graph.hpp"

namespace gx::core {

ArgumentChecker Launch::make_checker(Values::Resolver resolve) const {
    return {kernel_->context().device(),
            address_policy(geometry_.is_checked, target_.recording != nullptr), resolve};
}

void Launch::queue(std::span<void*> parameters) {
    ArgumentChecker checker = make_checker();
    admit_parameters(*kernel_, parameters, checker);
    submit(parameters.data(), checker);
}

void Launch::queue(Values values) {
    ArgumentChecker checker = make_checker(values.resolve);
    if (SimpleArguments simple; simple.admit(*kernel_, values.items, checker)) [[likely]] {
        return submit(simple.parameters(), checker);
    }
    PackedArguments arguments(*kernel_, values.items, checker, false);
    submit(arguments.parameters(), checker);
}

void Launch::run(Values values) {
    target_.require_live("gx_run");
    ArgumentChecker checker = make_checker(values.resolve);
    PackedArguments arguments(*kernel_, values.items, checker, true);
    transfer::PackedImage& image = arguments.image();
    const auto memory = std::make_shared<Memory>(target_.context.allocator(), image.seal(true));
    checker.keep_alive().add(memory);
    // The stream's earlier work may still be writing the host arrays.
    target_.queue.finish();
    upload_image(target_.context, image, *memory);
    submit(arguments.parameters(), checker);
    target_.queue.synchronize();
    download_image(target_.context.device(), image, *memory);
}

void Launch::submit(void** parameters, ArgumentChecker& checker) {
    kernel_->require_references();
    if (geometry_.is_cooperative) {
        target_.require_live("A cooperative launch");
    }
    const DescribedArguments described(*kernel_, parameters, checker);
    KeepAlive& uses = checker.uses_of(kernel_->reach(), parameters);
    if (target_.recording) {
        return target_.recording->add_launch(kernel_, geometry_, parameters, std::move(uses));
    }
    if (!has_stream_ && RecordingThread::is_this_one()) [[unlikely]] {
        warn(concat(reflect::to_string(kernel_->signature()),
                    " was launched with no stream while this thread records a graph, so it runs "
                    "now and is not recorded. Give the launch the recording stream, or the default "
                    "stream if that is meant."));
    }
    if (geometry_.is_empty()) {
        return;
    }
    const Submission submission(target_.queue, uses);
    const CUresult result = geometry_.launch(*kernel_, submission.stream(), parameters);
    if (result != CUDA_SUCCESS) [[unlikely]] {
        raise(result);
    }
    target_.context.driver().count(driver::Counter::launches);
}

void Launch::raise(CUresult result) const {
    std::string advice;
    if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) {
        advice = " Launch at most the kernel's occupancy times the device's multiprocessors.";
    }
    target_.context.driver().raise(result, concat("launch '", kernel_->signature().name, "'"),
                                   advice);
}

} // namespace gx::core
