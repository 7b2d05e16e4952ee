#include "scenarios.hpp"

#include <dlfcn.h>

namespace gx::test {
namespace {

/// Expects the GPU to be refused for that reason, and all that needs none to work.
void expect_no_gpu(const testing::Matcher<std::string>& reason) {
    gx_context context = nullptr;
    EXPECT_EQ(gx_context_create("cuda:0", &context), GX_ERROR_UNAVAILABLE);
    EXPECT_THAT(gx_last_error(), AllOf(reason, HasSubstr("GX_DEVICE=cpu")));
    EXPECT_EQ(devices().size(), 2U);
    EXPECT_STREQ(Context("any").info().id, "cpu:0");
}

void expect_no_driver(const testing::Matcher<std::string>& reason) {
    expect_no_gpu(reason);
    EXPECT_EQ(installation().driver_version, 0U);
    EXPECT_THAT(installation().driver_problem, reason);
}

TEST(Loader, FindsTheDriverAndListsItsDevicesFirst) {
    with_stand_in([](StandIn& driver) {
        EXPECT_EQ(installation().driver_version, 13000U);
        EXPECT_THAT(installation().driver_path, HasSubstr("stand_in"));
        EXPECT_EQ(devices().size(), 4U);
        EXPECT_STREQ(Context("any").info().id, "cuda:0");
        play_scenarios("cuda:0");
        EXPECT_EQ(driver.live_objects, 0);
    });
}

TEST(Loader, WithNoLibrarySaysWhatItTried) {
    if (dlopen("libcuda.so.1", RTLD_LAZY) != nullptr) {
        GTEST_SKIP() << "The test of a missing driver needs a machine that has none.";
    }
    expect_no_driver(AllOf(HasSubstr("was not found"), HasSubstr("libcuda.so.1")));
}

TEST(Loader, RefusesADriverThatIsTooOld) {
    with_stand_in([](StandIn& driver) {
        driver.version = 11080;
        expect_no_driver(AllOf(HasSubstr("CUDA 11.8"), HasSubstr("525")));
    });
}

TEST(Loader, NamesARequiredFunctionThatIsMissing) {
    with_stand_in([](StandIn& driver) {
        driver.missing_functions = {"cuLaunchKernel"};
        expect_no_driver(HasSubstr("lacks cuLaunchKernel"));
    });
}

TEST(Loader, SaysWhyTheDriverDidNotStartAndTriesAgainLater) {
    with_stand_in([](StandIn& driver) {
        driver.start_result = CUDA_ERROR_NO_DEVICE;
        expect_no_driver(HasSubstr("did not start"));
        EXPECT_EQ(gx_last_driver_error(), CUDA_ERROR_NO_DEVICE);
        driver.start_result = CUDA_SUCCESS;
        EXPECT_STREQ(Context("any").info().id, "cuda:0");
    });
}

TEST(Loader, AcceptsADriverWithNoDevices) {
    with_stand_in([](StandIn& driver) {
        driver.device_count = 0;
        expect_no_gpu(HasSubstr("0 cuda devices"));
        EXPECT_EQ(installation().driver_version, 13000U);
    });
}

TEST(Loader, WorksWithTheOldestDriverAndNoOptionalFunctions) {
    with_stand_in([](StandIn& driver) {
        driver.version = 12000; // It cannot list kernels or their parameters.
        driver.missing_functions = {"cuMemPoolTrimTo", "cuGraphicsMapResources"};
        play_scenarios("cuda:0");
        gx_gl_resource resource = nullptr;
        EXPECT_EQ(gx_gl_register_buffer(Context("cuda:0").handle(), 1, 0, &resource),
                  GX_ERROR_UNSUPPORTED);
        EXPECT_EQ(driver.pool_allocations, 0);
        EXPECT_EQ(driver.live_objects, 0);
    });
}

TEST(Loader, RunsADeviceNewerThanNvrtcThroughPtx) {
    with_stand_in([](StandIn& driver) {
        driver.major_architecture = 99;
        const Context gpu("cuda:0");
        EXPECT_EQ(gpu.info().architecture, 995U);
        std::vector total = {40};
        // The stand-in would refuse machine code.
        gpu.compile_file(kernel_file)["add"].run(one_thread, total, 2);
        EXPECT_EQ(total.front(), 42);
    });
}

TEST(Loader, NamesBothVersionsWhenItRefusesNewerCode) {
    with_stand_in([](StandIn& /*driver*/) {
        const Context gpu("cuda:0");
        const auto refusal_of = [&](const std::string& release) {
            const std::string ptx = "// Cuda compilation tools, release " + release + "\n" +
                                    ptx_preamble + ".visible .entry k() { from_the_future; }";
            gx_module module = nullptr;
            EXPECT_EQ(gx_module_load(gpu.handle(), ptx.data(), ptx.size(), &module),
                      GX_ERROR_COMPILE);
            return std::string(gx_last_error());
        };
        EXPECT_THAT(refusal_of("13.90"), AllOf(HasSubstr("CUDA 13.90"), HasSubstr("CUDA 13.0"),
                                               HasSubstr("libnvJitLink.so.13")));
        EXPECT_THAT(refusal_of("14.1"), AllOf(HasSubstr("CUDA 14.1"), HasSubstr("CUDA 13.0"),
                                              testing::Not(HasSubstr("nvJitLink"))));
        EXPECT_THAT(refusal_of("12.9"), testing::Not(HasSubstr("Update the driver")));
    });
}

TEST(Loader, WithNoNvrtcSaysWhatItTriedAndStillLoadsModules) {
    in_own_process([] {
        setenv("GX_NVRTC", "tests/hardening", 1);
        const Context cpu("cpu");
        const auto tried = AllOf(HasSubstr("libnvrtc.so.13"), HasSubstr("libnvrtc.so.12"),
                                 HasSubstr("tests/hardening"), HasSubstr("GX_NVRTC"));
        gx_module module = nullptr;
        EXPECT_EQ(gx_module_compile_file(cpu.handle(), kernel_file, nullptr, &module),
                  GX_ERROR_UNAVAILABLE);
        EXPECT_THAT(gx_last_error(), tried);
        EXPECT_THAT(installation().compiler_problem, tried);
        EXPECT_FALSE(cpu.load_file("tests/data/version1.gxm").kernels().empty());
    });
}

TEST(GpuMemory, FreedBlocksAreReusedWithNoCallToTheDriver) {
    with_stand_in([](StandIn& driver) {
        const Context gpu("cuda:0");
        const std::int64_t at_start = driver.pool_allocations;
        for (int turn = 0; turn < 100; ++turn) {
            const std::array buffers = {gpu.allocate<int>(10 + turn), gpu.allocate<int>(2000)};
        }
        EXPECT_EQ(driver.pool_allocations - at_start, 2);

        const gx_device_ptr spare = gpu.allocate<int>(10).address();
        EXPECT_EQ(gx_check_range(gpu.handle(), spare, 4), GX_ERROR_ARGUMENT);
        EXPECT_THAT(gx_last_error(), HasSubstr("freed"));
    });
}

TEST(GpuMemory, FreedBlocksAreKeptOnlyUpToABound) {
    with_stand_in([](StandIn& driver) {
        const Context gpu("cuda:0");
        const std::int64_t objects = driver.live_objects;
        constexpr std::uint64_t block = 16 << 20;
        const std::uint64_t kept = std::max(4 * block, gpu.info().total_bytes / 128) / block;
        std::vector<Buffer<char>> buffers(kept + 16);
        std::ranges::generate(buffers, [&] { return gpu.allocate<char>(block); });
        buffers.clear();
        EXPECT_EQ(driver.live_objects - objects, kept);
    });
}

TEST(GpuMemory, NoAllocationCanEndWhereTheNextBegins) {
    with_stand_in([](StandIn& driver) {
        const Context gpu("cuda:0");
        const auto round = gpu.allocate<char>(512);
        EXPECT_EQ(driver.last_pool_request, 513U);
        EXPECT_EQ(gx_check_range(gpu.handle(), round.address(), 513), GX_ERROR_ARGUMENT);
        EXPECT_EQ(gx_check_range(gpu.handle(), round.address() + 512, 1), GX_ERROR_ARGUMENT);
    });
}

TEST(ModuleFile, FallsBackOnItsPtxIfTheDriverRefusesItsCubin) {
    with_stand_in([](StandIn& driver) {
        driver.major_architecture = 9;
        const Program program = Program::build(kernel_file, {}, std::array{90U});
        const Context gpu("cuda:0");
        int total = 1;
        gpu.load(program.image())["add"].run(one_thread, total, 2);
        EXPECT_EQ(total, 3);
    });
}

} // namespace
} // namespace gx::test
