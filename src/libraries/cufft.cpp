#include "libraries/cufft.hpp"

namespace gx::libraries {
namespace {

constexpr std::size_t most_plans = 32;

/// A cufftType.
int transform_type(const TransformShape& shape) {
    constexpr int complex_to_complex = 0x29;
    constexpr int real_to_complex = 0x2A;
    constexpr int complex_to_real = 0x2C;
    constexpr int of_doubles = 0x40;
    const int real = shape.is_inverse ? complex_to_real : real_to_complex;
    return (shape.has_real_signal ? real : complex_to_complex) |
           (shape.number == Number::float64 ? of_doubles : 0);
}

} // namespace

Cufft::Cufft(core::Device& device) : device_(device) {
    const compiler::Target target = device.target();
    const OptionalLibrary library({"cuFFT", "GX_CUFFT", toolkit_file_names("cufft", 1, target)},
                                  target);
    library.find(create_, "cufftCreate");
    library.find(destroy_, "cufftDestroy");
    library.find(set_auto_allocation_, "cufftSetAutoAllocation");
    library.find(make_plan_, "cufftMakePlanMany64");
    library.find(set_stream_, "cufftSetStream");
    library.find(set_work_area_, "cufftSetWorkArea");
    library.find(execute_, "cufftXtExec");
}

void Cufft::queue(algorithms::Job& job, const Transform& transform) {
    const std::scoped_lock lock(mutex_);
    const Plan& plan = plan_for(transform.shape);
    const CUdeviceptr work_area = job.scratch(plan.work_bytes);
    const core::Submission submission(job.target().queue, job.uses());
    check(set_stream_(*plan.handle, submission.stream()));
    if (work_area != 0) {
        check(set_work_area_(*plan.handle, work_area));
    }
    check(execute_(*plan.handle, transform.input, transform.output,
                   transform.shape.is_inverse ? 1 : -1));
}

const Cufft::Plan& Cufft::plan_for(const TransformShape& shape) {
    if (const auto found = std::ranges::find(plans_, shape, &Plan::shape); found != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, found);
    } else {
        plans_.push_front(make_plan(shape));
    }
    if (plans_.size() > most_plans) {
        device_.releases().release(std::move(plans_.back().handle));
        plans_.pop_back();
    }
    return plans_.front();
}

Cufft::Plan Cufft::make_plan(const TransformShape& shape) const {
    const driver::Current current(device_.driver());
    auto created = std::make_unique<int>();
    check(create_(created.get()));
    const auto destroy = [driver = device_.shared_driver(), destroy = destroy_](const int* handle) {
        attempt([&] {
            const driver::Current destroying(*driver);
            destroy(*handle);
        });
        delete handle;
    };
    Plan plan{shape, {created.release(), destroy}};

    // cuFFT lists the sizes from the outermost in. With no layouts given, both sides are dense.
    std::vector<std::int64_t> sizes(shape.sizes.rend() - shape.dimensions, shape.sizes.rend());
    check(set_auto_allocation_(*plan.handle, 0));
    check(make_plan_(*plan.handle, shape.dimensions, sizes.data(), nullptr, 1, 0, nullptr, 1, 0,
                     transform_type(shape), shape.batch, &plan.work_bytes));
    return plan;
}

void Cufft::check(int result) const {
    constexpr int allocation_failed = 2;
    constexpr int invalid_size = 8;
    if (result == allocation_failed) {
        fail(Status::out_of_memory, "cuFFT ran out of memory on ", device_.driver().id(), '.');
    }
    if (result == invalid_size) {
        fail(Status::unsupported, "cuFFT does not take a transform of that size. Past 4 GiB, its ",
             "sizes must have no prime factor above 127.");
    }
    if (result != 0) {
        fail(Status::driver, "cuFFT failed on ", device_.driver().id(), ", with cufftResult ",
             result, '.');
    }
}

} // namespace gx::libraries
