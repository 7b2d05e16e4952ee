#include "core/launch.hpp"

#include "core/arguments.hpp"
#include "core/graph.hpp"
#include "core/shipping.hpp"

namespace gx::core {

Admission Launch::make_admission(Values::Resolver resolve) const {
    return {kernel_->context().device(),
            address_policy(geometry_.is_checked, route_.recording != nullptr), resolve};
}

void Launch::queue(std::span<void*> parameters) {
    Admission admission = make_admission();
    admit_parameters(*kernel_, parameters, admission);
    submit(parameters.data(), admission);
}

void Launch::queue(Values values) {
    Admission admission = make_admission(values.resolve);
    if (SimpleArguments simple; simple.admit(*kernel_, values.items, admission)) [[likely]] {
        return submit(simple.parameters(), admission);
    }
    PackedArguments arguments(*kernel_, values.items, admission, false);
    submit(arguments.parameters(), admission);
}

void Launch::run(Values values) {
    route_.require_live("gx_run");
    Admission admission = make_admission(values.resolve);
    PackedArguments arguments(*kernel_, values.items, admission, true);
    transfer::Parcel& parcel = arguments.parcel();
    const Memory memory(route_.context.allocator(), parcel.seal(true));
    // The stream's earlier work may still be writing the host arrays.
    route_.queue.finish();
    send_parcel(route_.context, parcel, memory);
    submit(arguments.parameters(), admission);
    route_.queue.synchronize();
    fetch_parcel(route_.context, parcel, memory);
}

void Launch::submit(void** parameters, Admission& admission) {
    if (geometry_.is_cooperative) {
        route_.require_live("A cooperative launch");
    }
    if (route_.recording) {
        return route_.recording->add_launch(kernel_, geometry_, parameters,
                                            std::move(admission.holds()));
    }
    if (geometry_.is_empty()) {
        return;
    }
    const driver::Api& api = route_.context.api();
    const auto& [grid, block, shared_bytes, is_cooperative, is_checked] = geometry_;
    const Submission submission(route_.queue);
    const CUresult result =
        is_cooperative
            ? api.LaunchCooperativeKernel(kernel_->native(), grid[0], grid[1], grid[2], block[0],
                                          block[1], block[2], shared_bytes, submission.stream(),
                                          parameters)
            : api.LaunchKernel(kernel_->native(), grid[0], grid[1], grid[2], block[0], block[1],
                               block[2], shared_bytes, submission.stream(), parameters, nullptr);
    if (result != CUDA_SUCCESS) [[unlikely]] {
        raise(result);
    }
}

void Launch::raise(CUresult result) const {
    std::string advice;
    if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE) {
        advice = " Launch at most the kernel's occupancy times the device's multiprocessors.";
    }
    route_.context.driver().raise(result, concat("launch '", kernel_->signature().name, "'"),
                                  advice);
}

} // namespace gx::core
