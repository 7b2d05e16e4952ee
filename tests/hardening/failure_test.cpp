#include "scenarios.hpp"

#include <new>

namespace {

/// The allocation that brings this to zero fails. It stays negative while none is to.
thread_local std::int64_t allocations_until_failure = -1;

/// If set, its own allocations are spared: a real driver's do not go through operator new.
const gx::test::StandIn* spared_driver = nullptr;

void* allocate_unless_failing(std::size_t size) noexcept {
    const bool counts = allocations_until_failure > 0 &&
                        (spared_driver == nullptr || !spared_driver->is_running_on_this_thread());
    return counts && --allocations_until_failure == 0 ? nullptr : std::malloc(size == 0 ? 1 : size);
}

} // namespace

void* operator new(std::size_t size) {
    void* memory = allocate_unless_failing(size);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return allocate_unless_failing(size);
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}

namespace gx::test {
namespace {

/// Makes one step of a scenario fail, and plays it again for every step that it has.
class Saboteur {
public:
    /// `set_countdown` says which step is to fail, and returns what was left of the last count.
    Saboteur(StandIn& driver, gx_status expected,
             std::function<std::int64_t(std::int64_t)> set_countdown)
        : driver_(driver), expected_(expected), set_countdown_(std::move(set_countdown)) {}

    void fail_each_step(const Scenario& scenario, const char* device) {
        constexpr std::int64_t every_step_below = 200;
        const bool is_exhaustive =
            std::string_view(device) != "cpu" || std::getenv("GX_TEST_EXHAUSTIVE");
        set_copy_threads(2);
        std::int64_t step = 1;
        while (fail_step(step, scenario, device) && !testing::Test::HasFailure()) {
            // Only the CPU device's own loading of PTX has so many steps that some are passed over.
            step += step < every_step_below || is_exhaustive ? 1 : step / 8;
        }
        EXPECT_GT(refusals_, 0);
    }

private:
    /// Returns whether the scenario has that many steps.
    bool fail_step(std::int64_t step, const Scenario& scenario, const char* device) {
        const std::uint64_t handles = count_handles();
        const std::int64_t objects = driver_.live_objects;
        driver_.failed_function = "";
        bool has_step = false;
        {
            Stage stage(device, scenario.needs_kernels);
            has_step = play_once(step, scenario, stage);
            stage.gpu.synchronize();
            EXPECT_TRUE(scenario.play(stage)) << "after " << describe(step);
            EXPECT_EQ(stage.gpu.memory().live_bytes, 0U) << describe(step);
        }
        EXPECT_EQ(count_handles(), handles) << describe(step);
        EXPECT_EQ(driver_.live_objects, objects) << describe(step);
        return has_step;
    }

    bool play_once(std::int64_t step, const Scenario& scenario, Stage& stage) {
        bool is_right = true;
        gx_status status = GX_OK;
        set_countdown_(step);
        try {
            is_right = scenario.play(stage);
        } catch (const Error& error) {
            status = error.status();
        } catch (const std::bad_alloc&) {
            status = GX_ERROR_OUT_OF_MEMORY;
        }
        const bool has_step = set_countdown_(-1) <= 0;
        refusals_ += status != GX_OK ? 1 : 0;
        EXPECT_TRUE(is_right) << describe(step);
        EXPECT_TRUE(status == GX_OK || (has_step && status == expected_))
            << describe(step) << " gave status " << status << ": " << gx_last_error();
        return has_step;
    }

    std::string describe(std::int64_t step) const {
        return "step " + std::to_string(step) + ' ' + driver_.failed_function.load();
    }

    StandIn& driver_;
    gx_status expected_;
    std::function<std::int64_t(std::int64_t)> set_countdown_;
    int refusals_ = 0;
};

class Failing : public testing::TestWithParam<Scenario> {};

TEST_P(Failing, EachDriverCallInTurn) {
    with_stand_in([](StandIn& driver) {
        const auto count = [&](std::int64_t to) { return driver.calls_until_failure.exchange(to); };
        Saboteur(driver, GX_ERROR_DRIVER, count).fail_each_step(GetParam(), "cuda:0");
        // This one has paths of its own, which give memory back and try again.
        driver.failure = CUDA_ERROR_OUT_OF_MEMORY;
        driver.fails_only_makers = true;
        Saboteur(driver, GX_ERROR_OUT_OF_MEMORY, count).fail_each_step(GetParam(), "cuda:0");
    });
}

TEST_P(Failing, EachHostAllocationInTurn) {
    with_stand_in([](StandIn& driver) {
        spared_driver = &driver;
        const auto count = [](std::int64_t to) {
            return std::exchange(allocations_until_failure, to);
        };
        Saboteur(driver, GX_ERROR_OUT_OF_MEMORY, count).fail_each_step(GetParam(), "cuda:0");
        if (!GetParam().needs_opengl) {
            Saboteur(driver, GX_ERROR_OUT_OF_MEMORY, count).fail_each_step(GetParam(), "cpu");
        }
    });
}

INSTANTIATE_TEST_SUITE_P(Scenarios, Failing, testing::ValuesIn(scenarios()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace gx::test
