#pragma once

#include "algorithms/job.hpp"
#include "libraries/optional_library.hpp"
#include "libraries/tables.hpp"

#include <list>

namespace gx::libraries {

/// A device's cuFFT plans. They have no work area of their own, so any stream may use any of them.
class Cufft {
public:
    explicit Cufft(core::Device& device);

    void queue(algorithms::Job& job, const Transform& transform);

private:
    struct Plan {
        TransformShape shape;
        std::shared_ptr<const int> handle; ///< It destroys the plan.
        std::size_t work_bytes = 0;
    };

    const Plan& plan_for(const TransformShape& shape);
    Plan make_plan(const TransformShape& shape) const;
    void check(int result) const;

    core::Device& device_;
    std::mutex mutex_;
    std::list<Plan> plans_; ///< The last used first.

    int (*create_)(int*) = nullptr;
    int (*destroy_)(int) = nullptr;
    int (*set_auto_allocation_)(int, int) = nullptr;
    int (*make_plan_)(int, int, std::int64_t*, std::int64_t*, std::int64_t, std::int64_t,
                      std::int64_t*, std::int64_t, std::int64_t, int, std::int64_t,
                      std::size_t*) = nullptr;
    int (*set_stream_)(int, CUstream) = nullptr;
    int (*set_work_area_)(int, CUdeviceptr) = nullptr;
    int (*execute_)(int, CUdeviceptr, CUdeviceptr, int) = nullptr;
};

} // namespace gx::libraries
