#include "support.hpp"

namespace gx::test {
namespace {

using UnrelatedKernel = OrderTest;
GX_ON_BOTH_DEVICES(UnrelatedKernel);

TEST_P(UnrelatedKernel, DoesNotHoldUpAnIdleContext) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Context idle(device);
        std::optional<Stream> busy = rig.gpu.create_stream();
        const Gate gate(rig, *busy);
        idle.synchronize();
        busy.reset();
        idle.synchronize();
        EXPECT_TRUE(gate.is_holding());
    });
}

TEST_P(UnrelatedKernel, DoesNotHoldUpOpeningOrClosingAContext) {
    on_device([](const char* device) {
        const Rig rig(device);
        std::uint32_t own = 0;
        // Unregistering waits for the kernel, on the thread that does finalizers' releases.
        const auto registered =
            detail::ask<gx_host_memory>(gx_host_register, rig.gpu.handle(), &own, sizeof own);
        Gate gate(rig, rig.gpu.create_stream());
        check(gx_release_later(registered));
        EXPECT_EQ(Context(device).allocate<int>(1).size(), 1U);
        EXPECT_TRUE(gate.is_holding());
        gate.open();
        count_handles();
    });
}

TEST_P(UnrelatedKernel, DoesNotHoldUpAMirror) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        State state{.values = {10}};
        const Mirror mirror = rig.advance.mirror(0, state);
        const Gate gate(rig, rig.gpu.create_stream());
        mirror.push(state);
        rig.advance.launch(one_thread.on(stream), mirror);
        rig.advance_copy.launch(one_thread.on(stream), mirror);
        mirror.pull(state);
        EXPECT_THAT(state.values, ElementsAre(13));
        EXPECT_TRUE(gate.is_holding());
    });
}

TEST_P(UnrelatedKernel, DoesNotHoldUpReleases) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        auto triples = rig.gpu.allocate<std::array<float, 3>>(10);
        std::optional graph = stream.record_graph([&] { stream.fill(triples, {1, 2, 3}); });
        std::optional array = rig.gpu.create_array<float>(4);
        std::optional texture = array->texture();
        std::optional pinned = rig.gpu.allocate_host<int>(1);
        std::optional module = rig.gpu.load(kernel_image());
        const Gate gate(rig, rig.gpu.create_stream());
        graph.reset();
        triples = {};
        array.reset();
        texture.reset();
        pinned.reset();
        module.reset();
        EXPECT_TRUE(gate.is_holding());
    });
}

} // namespace
} // namespace gx::test
