#include "support.hpp"

#include <sys/mman.h>

namespace gx::test {
namespace {

using namespace std::chrono_literals;

using AsyncRun = OrderTest;
GX_ON_BOTH_DEVICES(AsyncRun);

TEST_P(AsyncRun, ReturnsWhileItsStreamIsHeldAndKeepsItsPlaceInTheOrder) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const auto shared = rig.filled(2, 0);
        Words seen = {0, 0};
        Gate gate(rig, stream);
        stream.fill(shared, 5U);
        auto run = rig.mix.run_async(one_thread.on(stream), seen, shared, 2, 1, 0);
        stream.fill(shared, 9U);
        EXPECT_FALSE(run.wait_for(0s));
        EXPECT_TRUE(gate.is_holding());
        gate.open();
        run.get();
        EXPECT_THAT(seen, Each(6U));
    });
}

TEST_P(AsyncRun, IsNotHeldUpByAnotherStreamOrItsRun) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream busy = rig.gpu.create_stream();
        const Stream idle = rig.gpu.create_stream();
        State held{{1}};
        State free{Words(3 << 20, 1), 2};
        Gate gate(rig, busy);
        auto held_run = rig.advance.run_async(one_thread.on(busy), held);
        rig.advance.run_async(one_thread.on(idle), free).get();
        EXPECT_EQ(free.turns, 1U);
        EXPECT_THAT(std::span(free.values).first(3), ElementsAre(2, 2, 1));
        EXPECT_TRUE(gate.is_holding());
        gate.open();
        held_run.get();
        EXPECT_EQ(held, (State{{2}, 1, 1, 1}));
    });
}

TEST_P(AsyncRun, NeverTouchesTheHostsDataOnceItIsCancelled) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const auto witness = rig.filled(1, 0);
        const std::uint64_t memory_before = counters().memory_bytes;
        constexpr std::size_t bytes = 4096;
        void* const page =
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        const std::span host(static_cast<std::uint32_t*>(page), 1);
        host[0] = 40;

        Gate gate(rig, stream);
        {
            const auto reads = rig.mix.run_async(one_thread.on(stream), witness, host, 1, 2, 0);
            const auto writes = rig.mix.run_async(one_thread.on(stream), host, witness, 1, 0, 0);
        }
        ASSERT_EQ(mprotect(page, bytes, PROT_NONE), 0);
        EXPECT_TRUE(gate.is_holding());
        gate.open();
        // A stream's runs end in order.
        rig.mix.run_async(one_thread.on(stream), witness, witness, 0, 0, 0).get();
        EXPECT_THAT(witness.to_vector(), ElementsAre(42U));
        EXPECT_EQ(counters().memory_bytes, memory_before);
        munmap(page, bytes);
    });
}

TEST_P(AsyncRun, OutlivesAllThatItWasStartedFrom) {
    on_device([](const char* device) {
        State state{{1, 2}};
        auto run = [&] {
            const Rig rig(device);
            return rig.advance.run_async(one_thread.on(rig.gpu.create_stream()), state);
        }();
        run.get();
        EXPECT_THAT(state.values, ElementsAre(2, 3));
    });
}

TEST_P(AsyncRun, RefusesAtOnceWhatRunRefuses) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        State state{{1}};
        const auto start = [&] { rig.advance.run_async(one_thread.on(stream), state).get(); };
        EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { stream.record_graph(start); }),
                    testing::HasSubstr("gx_run_async"));
        EXPECT_THAT(refusal(GX_ERROR_MISMATCH,
                            [&] { std::ignore = rig.advance.run_async(one_thread, 1.5); }),
                    testing::HasSubstr("'state'"));
    });
}

TEST(AsyncCompile, GivesAModuleOrTheCompilersMessages) {
    const Context gpu;
    auto good = gpu.compile_async("__global__ void k(int* x) { *x = N; }", {.defines = {"N=7"}});
    auto bad = gpu.compile_async("__global__ void k() { oops; }", {.name = "bad.cu"});
    auto absent = gpu.compile_file_async("absent.cu");
    int x = 0;
    good.get()["k"].run_async(one_thread, x).get();
    EXPECT_EQ(x, 7);
    EXPECT_THAT(refusal(GX_ERROR_COMPILE, [&] { bad.get(); }), testing::HasSubstr("bad.cu(1)"));
    EXPECT_THAT(refusal(GX_ERROR_IO, [&] { absent.get(); }), testing::HasSubstr("absent.cu"));
}

TEST(AsyncCompile, ReleasesAModuleThatNoOneTakes) {
    const Context gpu;
    const std::uint64_t handles = count_handles();
    EXPECT_TRUE(gpu.compile_async("__global__ void k() {}").wait_for(60s));
    EXPECT_EQ(count_handles(), handles);
}

} // namespace
} // namespace gx::test
