#include "support.hpp"

#include <csignal>

namespace gx::test {
namespace {

void under_wddm(const std::function<void(StandIn&)>& body) {
    in_own_process([&] {
        setenv("GX_STAND_IN_WDDM", "1", 1);
        body(load_stand_in());
    });
}

std::string message_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

TEST(Wddm, RegisteredMemoryHasAnotherAddressOnTheDevice) {
    under_wddm([](StandIn& /*driver*/) {
        const Context gpu("cuda:0");
        const Module kernels = gpu.load(kernel_image());
        std::vector total = {40};
        const auto registered = gpu.register_host(total);
        const auto host_address = reinterpret_cast<gx_device_ptr>(total.data());
        EXPECT_NE(registered.address(), host_address);
        kernels["add"].launch(one_thread, registered, 2);
        gpu.synchronize();
        EXPECT_EQ(total.front(), 42);
        EXPECT_EQ(gx_check_range(gpu.handle(), host_address, sizeof(int)), GX_ERROR_ARGUMENT);
        EXPECT_THAT(gx_last_error(), HasSubstr("host's address of registered memory"));
    });
}

TEST(Wddm, AGraphKnowsWhenItsRegisteredMemoryHasGone) {
    under_wddm([](StandIn& /*driver*/) {
        const Context gpu("cuda:0");
        const Stream stream = gpu.create_stream();
        const auto buffer = gpu.allocate<int>(1);
        std::vector host = {7};
        std::optional registered = gpu.register_host(host);
        const Graph graph = stream.record_graph([&] {
            check(gx_copy_htod_async(stream.handle(), buffer.address(), host.data(), sizeof(int)));
        });
        graph.launch();
        EXPECT_EQ(buffer.to_vector().front(), 7);
        registered.reset();
        EXPECT_EQ(gx_graph_launch(graph.handle(), nullptr), GX_ERROR_STATE);
    });
}

TEST(Wddm, AGraphCopiesManagedMemory) {
    under_wddm([](StandIn& /*driver*/) {
        const Context gpu("cuda:0");
        const Stream stream = gpu.create_stream();
        const auto buffer = gpu.allocate<int>(1);
        const auto managed = gpu.allocate_host<int>(2, HostKind::managed);
        managed[0] = 7;
        const Graph graph = stream.record_graph([&] {
            check(gx_copy_htod_async(stream.handle(), buffer.address(), &managed[0], sizeof(int)));
            check(gx_copy_dtod_async(stream.handle(), managed.address() + sizeof(int),
                                     buffer.address(), sizeof(int)));
        });
        graph.launch();
        gpu.synchronize();
        EXPECT_EQ(managed[1], 7);
    });
}

/// It runs until the flag is set.
const std::string waiting_kernel = ptx_preamble + R"(
    .visible .entry wait(.param .u64 flag) {
        .reg .b64 address; .reg .b32 value; .reg .pred is_clear;
        ld.param.u64 address, [flag];
    again:
        ld.volatile.u32 value, [address];
        setp.eq.u32 is_clear, value, 0;
        @is_clear bra again;
        ret;
    })";

HostBuffer<int> start_waiting(const Context& gpu, const Stream& stream) {
    HostBuffer<int> flag = gpu.allocate_host<int>(1, HostKind::mapped);
    flag[0] = 0;
    gpu.load(std::as_bytes(std::span(waiting_kernel)))["wait"].launch(one_thread.on(stream), flag);
    return flag;
}

TEST(Wddm, ManagedMemoryIsLeftToTheDriverWhileAnyKernelRuns) {
    under_wddm([](StandIn& /*driver*/) {
        const Context gpu("cuda:0");
        const Stream busy = gpu.create_stream();
        const auto managed = gpu.allocate_host<int>(2 << 20, HostKind::managed);
        const auto buffer = gpu.allocate<int>(managed.size());
        managed[1] = 7;
        const HostBuffer<int> flag = start_waiting(gpu, busy);
        check(gx_copy_htod(gpu.handle(), buffer.address(), &managed[0], buffer.size_bytes()));
        check(gx_copy_dtoh(gpu.handle(), &managed[0], buffer.address() + sizeof(int), sizeof(int)));
        std::atomic_ref<int>(flag[0]).store(1);
        busy.synchronize();
        EXPECT_EQ(managed[0], 7);

        // And the stand-in would have noticed.
        const HostBuffer<int> never_set = start_waiting(gpu, busy);
        std::signal(SIGSEGV, [](int) { std::_Exit(testing::Test::HasFailure() ? 1 : 0); });
        std::atomic_ref<int>(managed[0]).store(8);
        std::_Exit(1);
    });
}

TEST(Wddm, AFullCardIsEmptiedOfWhatGxKeepsAndThenWarnedOf) {
    under_wddm([](StandIn& driver) {
        constexpr std::size_t mebibyte = 1 << 20;
        driver.card_bytes = 100 * mebibyte;
        static std::string warnings;
        check(gx_set_log_callback([](void*, const char* text) { warnings += text; }, nullptr));
        const Context gpu("cuda:0");
        gpu.allocate<char>(20 * mebibyte); // Freed, and kept.
        const auto most = gpu.allocate<char>(90 * mebibyte);
        EXPECT_GT(gpu.memory().free_bytes, 0U);
        EXPECT_EQ(warnings, "");
        const auto spilled = gpu.allocate<char>(50 * mebibyte);
        EXPECT_THAT(warnings, AllOf(HasSubstr("cuda:0 is full"), HasSubstr("host memory")));
    });
}

TEST(Wddm, ALongKernelMeetsTheWatchdog) {
    under_wddm([](StandIn& driver) {
        driver.watchdog = {};
        const Context gpu("cuda:0");
        const auto total = gpu.upload(std::array{0});
        gpu.load(kernel_image())["add"].launch(one_thread, total, 1);
        EXPECT_THAT(message_of([&] { gpu.synchronize(); }),
                    AllOf(HasSubstr("watchdog"), HasSubstr("must restart")));
    });
}

} // namespace
} // namespace gx::test
