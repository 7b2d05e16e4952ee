#include "support.hpp"

#include <cmath>

namespace gx::test {
namespace {

using Launches = ApiTest;

void launch_plainly(const Kernel& kernel, std::vector<void*> parameters) {
    check(gx_launch(kernel.handle(), &one_thread.raw(), parameters.data(),
                    static_cast<std::uint32_t>(parameters.size())));
}

TEST_F(Launches, RunsSaxpy) {
    constexpr int n = 100'001;
    const auto x = gpu.upload(counting<float>(n));
    const auto y = gpu.upload(std::vector(n, 1.0F));
    kernels["saxpy"].launch(Grid::covering(n), n, 2.0F, x, y);
    std::vector<float> expected(n);
    std::ranges::transform(counting<float>(n), expected.begin(), [](float i) { return 2 * i + 1; });
    EXPECT_TRUE(y.to_vector() == expected);
}

TEST_F(Launches, NumbersConvertWhereOnlyRoundingIsLost) {
    const auto real = cell(0.0F);
    kernels["echo_float"].launch(one_thread, 1.5, real);
    EXPECT_EQ(value_of(real), 1.5F);
    kernels["echo_float"].launch(one_thread, 3, real);
    EXPECT_EQ(value_of(real), 3.0F);
    const auto whole = cell(0);
    kernels["echo_int"].launch(one_thread, -2.0, whole);
    EXPECT_EQ(value_of(whole), -2);
    kernels["echo_int"].launch(one_thread, std::size_t{7}, whole);
    EXPECT_EQ(value_of(whole), 7);
}

TEST_F(Launches, NumbersThatDoNotFitAreRefused) {
    const auto whole = cell(0);
    const auto size = cell(0ULL);
    const Kernel echo = kernels["echo_int"];
    EXPECT_REFUSED(GX_ERROR_MISMATCH, echo.launch(one_thread, 2.5, whole),
                   "echo_int(int value, int* out): argument 1 'value' is 2.5");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, echo.launch(one_thread, 1LL << 31, whole), "2147483648");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, echo.launch(one_thread, std::nan(""), whole), "'value'");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["echo_size"].launch(one_thread, -1, size), "-1");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["echo_size"].launch(one_thread, 0x1p64, size),
                   "'value'");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["echo_float"].launch(one_thread, 1e300, nullptr),
                   "float");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["flags"].launch(one_thread, 2, 0, whole), "'first'");
}

TEST_F(Launches, ArgumentsOfTheWrongKindAreRefused) {
    const Kernel saxpy = kernels["saxpy"];
    const auto floats = cell(0.0F);
    const auto doubles = cell(0.0);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, saxpy.launch(one_thread, 1, 2.0F, doubles, floats),
                   "saxpy(int n, float a, const float* x, float* y): argument 3 'x' is a buffer of "
                   "double, but the kernel reads float.");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, saxpy.launch(one_thread, 1, 2.0F, floats, std::size_t{8}),
                   "argument 4 'y'", "Pass a buffer");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, saxpy.launch(one_thread, floats, 2.0F, floats, floats),
                   "argument 1 'n' is a buffer");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, saxpy.launch(one_thread, 1, 2.0F, floats), "takes 4",
                   "3 were");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, saxpy.launch(one_thread, 1, 2.0F, std::vector{1.0F}, floats),
                   "host array", "Run");
    saxpy.launch(one_thread, 1, 2.0F, floats, floats);
    kernels["take_anything"].launch(one_thread, doubles);
}

TEST_F(Launches, PointersThatTheDeviceReachesPass) {
    const auto buffer = gpu.allocate<float>(64);
    const auto mapped = gpu.allocate_host<float>(1, HostKind::mapped);
    const auto managed = gpu.allocate_host<float>(1, HostKind::managed);
    const Kernel kernel = kernels["take_pointer"];
    for (gx_device_ptr address : {gx_device_ptr{0}, buffer.address() + 8, buffer.address() + 256,
                                  mapped.address(), managed.address()}) {
        EXPECT_NO_THROW(launch_plainly(kernel, {&address}));
    }
}

TEST_F(Launches, HostFreedAndMisalignedPointersAreRefused) {
    const Kernel kernel = kernels["take_pointer"];
    std::vector<float> host(4);
    float* host_pointer = host.data();
    EXPECT_REFUSED(GX_ERROR_MISMATCH, launch_plainly(kernel, {&host_pointer}), "'pointer'",
                   "host pointer", "upload");

    const auto neighbour = gpu.allocate<float>(1024);
    gx_device_ptr freed = gpu.allocate<float>(1024).address();
    EXPECT_REFUSED(GX_ERROR_MISMATCH, launch_plainly(kernel, {&freed}), "has been freed");
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   kernels["take_vectors"].launch(one_thread, neighbour.slice(1, 4).as<Float4>()),
                   "aligned to 16");
}

TEST_F(Launches, MemoryFreedLongAgoIsStillRefused) {
    std::vector<Buffer<float>> buffers(600);
    std::ranges::generate(buffers, [&] { return gpu.allocate<float>(100); });
    const auto keeps_pool_in_use = gpu.allocate<float>(100);
    gx_device_ptr first = buffers.front().address();
    buffers.clear();
    gpu.synchronize();
    EXPECT_REFUSED(GX_ERROR_MISMATCH, launch_plainly(kernels["take_pointer"], {&first}),
                   "'pointer'");
}

TEST_F(Launches, APlainLaunchChecksPointersInsideStructs) {
    const auto input = cell(1.0F);
    float on_host = 0;
    struct {
        std::array<float, 4> matrix;
        std::array<const float*, 2> inputs;
    } with = {{}, {input.device_pointer(), &on_host}};
    gx_device_ptr out = input.address();
    const Kernel kernel = kernels["transform"];
    EXPECT_REFUSED(GX_ERROR_MISMATCH, launch_plainly(kernel, {&with, &out}), "'with.inputs[1]'");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, launch_plainly(kernel, {&with, nullptr}), "'out'",
                   "null entry");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, launch_plainly(kernel, {&with}), "takes 2");
}

TEST_F(Launches, ChecksCanBeTurnedOff) {
    const Kernel kernel = kernels["take_pointer"];
    const auto doubles = cell(0.0);
    float on_host = 0;
    EXPECT_NO_THROW(kernel.launch(one_thread.unchecked(), doubles));
    gpu.set_checks(false);
    EXPECT_NO_THROW(kernel.launch(one_thread, &on_host));
    gpu.set_checks(true);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, &on_host), "host pointer");
}

TEST_F(Launches, LimitsAreNamed) {
    const Kernel kernel = kernels["take_pointer"];
    const auto refuse = [&](const Grid& grid) {
        return refusal(GX_ERROR_ARGUMENT, [&] { kernel.launch(grid, nullptr); });
    };
    EXPECT_THAT(refuse({0, 32}), HasSubstr("grid's x is 0"));
    EXPECT_THAT(refuse({1, {32, 64}}), HasSubstr("2048 threads is past the limit of 1024"));
    EXPECT_THAT(refuse({1, {1, 1, 65}}), HasSubstr("block's z is 65, past the limit of 64"));
    EXPECT_THAT(refuse({{1, 65536}, 1}), HasSubstr("grid's y is 65536, past the limit of 65535"));
    EXPECT_THAT(refuse(Grid::covering(1ULL << 60)), HasSubstr("limit of 2147483647"));
    EXPECT_THAT(refuse(one_thread.with_shared_bytes(1 << 20)), HasSubstr("shared memory"));
}

TEST_F(Launches, ACoveringGridReachesEveryPointOnce) {
    const Kernel kernel = kernels["count_threads"];
    for (const Dim3 size : {Dim3(1), Dim3(1000), Dim3(33, 17), Dim3(2, 300), Dim3(1, 1, 100),
                            Dim3(9, 7, 5), Dim3(0), Dim3(4, 0)}) {
        const auto total = cell(0);
        kernel.launch(Grid::covering(size.x, size.y, size.z), size.x, size.y, size.z, total);
        EXPECT_EQ(value_of(total), size.x * size.y * size.z);
    }
    const auto threads = cell(0);
    kernels["add"].launch(Grid::covering(100).with_block(48), threads, 1);
    EXPECT_EQ(value_of(threads), 144);
}

TEST_F(Launches, LargeSharedMemoryNeedsNoOptIn) {
    const Kernel kernel = kernels["use_shared"];
    const std::uint32_t most = kernel.info().max_dynamic_shared_bytes;
    ASSERT_GT(most, 48U << 10);
    const auto out = cell(0);
    kernel.launch(Grid::covering(1).with_shared_bytes(most), most / sizeof(int) - 1, out);
    EXPECT_EQ(value_of(out), 7);
    EXPECT_EQ(kernel.occupancy(32, most), 1U);
    EXPECT_EQ(kernel.suggest_block() % 32, 0U);
}

TEST_F(Launches, CooperativeBlocksRunTogether) {
    const Kernel kernel = kernels["meet"];
    const auto out = gpu.allocate<int>(2);
    kernel.launch(Grid(2, 1).cooperative(), cell(0), out);
    EXPECT_THAT(out.to_vector(), Each(2));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, kernel.launch(Grid(1 << 20, 1).cooperative(), cell(0), out),
                   "occupancy");
}

} // namespace
} // namespace gx::test
