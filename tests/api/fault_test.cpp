#include "support.hpp"

#include <thread>

namespace gx::test {
namespace {

constexpr long long far_outside = 1LL << 40;

TEST(Faults, LaterErrorsPointBackAndSayHowToRecover) {
    expect_in_own_process([] {
        bool is_gpu = false;
        {
            const Context gpu;
            is_gpu = gpu.info().is_gpu != 0;
            const auto buffer = gpu.allocate<int>(1);
            load_kernels(gpu)["write_at"].launch(one_thread, buffer, far_outside);
            EXPECT_REFUSED(GX_ERROR_FAULT, gpu.synchronize(), "kernel fault",
                           is_gpu ? "ILLEGAL_ADDRESS" : "kernels.cu");
            EXPECT_REFUSED(GX_ERROR_FAULT, buffer.to_vector(), "earlier kernel fault",
                           is_gpu ? "must restart" : "works again");
        }
        if (!is_gpu) {
            EXPECT_THAT(Context().upload(std::array{1}).to_vector(), ElementsAre(1));
        }
    });
}

TEST(Faults, TheCpuDeviceReportsAFetchOfTheWrongKind) {
    expect_in_own_process([] {
        const auto fault_of = [](const auto& use) {
            const Context cpu("cpu");
            use(cpu, load_kernels(cpu), cpu.allocate<float>(1));
            return refusal(GX_ERROR_FAULT, gx_synchronize(cpu.handle()));
        };
        EXPECT_THAT(
            fault_of([](const Context& cpu, const Module& kernels, const auto& out) {
                const Texture volume = cpu.create_array<float>(2, 2, 2).texture();
                kernels["sample_layer"].launch(one_thread, volume, 0, 0, 1, 0, out);
            }),
            AllOf(HasSubstr("used a 3D texture as a layered 2D one"), HasSubstr("kernels.cu")));
        EXPECT_THAT(fault_of([](const Context& cpu, const Module& kernels, const auto& out) {
                        const Texture cube = cpu.create_cube_array<float>(2).texture();
                        kernels["sample2"].launch(one_thread, cube, 0, 0, out);
                    }),
                    HasSubstr("used a cube texture as a 2D one"));
        EXPECT_THAT(fault_of([](const Context& cpu, const Module& kernels, const auto&) {
                        const Surface volume = cpu.create_array<float>(2, 2, 2).surface();
                        kernels["number_layers"].launch(one_thread, volume);
                    }),
                    HasSubstr("used a 3D surface as a layered 2D one"));
        EXPECT_THAT(fault_of([](const Context& cpu, const Module& kernels, const auto& out) {
                        const Texture linear = cpu.create_texture(DeviceSpan<float>(out));
                        kernels["sample2"].launch(one_thread, linear, 0, 0, out);
                    }),
                    HasSubstr("over linear memory other than by tex1Dfetch"));
    });
}

TEST(Faults, AFaultReachesAListener) {
    expect_in_own_process([] {
        const Context gpu;
        const Module kernels = load_kernels(gpu);
        const Stream stream = gpu.create_stream();
        const Stream opener = gpu.create_stream();
        const auto buffer = gpu.allocate<int>(1);
        const auto gate = gpu.upload(std::array{-1});
        const auto gate_output = gpu.allocate<int>(1);
        const Kernel write_at = kernels["write_at"];
        const Kernel meet = kernels["meet"];
        // The first launch waits for the last, so the fault cannot come before the listener.
        meet.launch(one_thread.on(stream), gate, buffer);
        write_at.launch(one_thread.on(stream), buffer, far_outside);
        // A plain future lets go of its state before the handler reads the exception. gx's thread
        // may then be the one to free it, ordered only by a count inside libstdc++, which
        // ThreadSanitizer does not see.
        const std::shared_future<void> done = stream.when_done();
        meet.launch(one_thread.on(opener), gate, gate_output);
        EXPECT_REFUSED(GX_ERROR_FAULT, done.get(), "fault");
    });
}

TEST(Faults, AContextSaysWhyItHasEndedAndTellsEachHandlerOnce) {
    expect_in_own_process([] {
        const Context gpu;
        const Context neighbour;
        std::vector<std::future<std::string>> heard;
        const auto listen_to = [&](const Context& context) {
            const auto promise = std::make_shared<std::promise<std::string>>();
            heard.push_back(promise->get_future());
            context.on_fault([promise](const Error& fault) { promise->set_value(fault.what()); });
        };
        listen_to(gpu);
        listen_to(neighbour);
        EXPECT_FALSE(gpu.fault());

        const auto buffer = gpu.allocate<int>(1);
        const Kernel write_at = load_kernels(gpu)["write_at"];
        write_at.launch(one_thread, buffer, far_outside);
        // Nothing waits for the kernel, so only the question itself can find the fault.
        while (!neighbour.fault()) {
            std::this_thread::yield();
        }
        const Error fault = gpu.fault().value_or(Error(GX_OK, ""));
        EXPECT_EQ(fault.status(), GX_ERROR_FAULT);
        EXPECT_NE(fault.driver_code(), 0);
        EXPECT_THAT(fault.what(), HasSubstr("has stopped, because of a kernel fault"));
        EXPECT_THAT(fault.what(), HasSubstr(gpu.info().is_gpu ? "must restart" : "kernels.cu"));

        EXPECT_REFUSED(GX_ERROR_FAULT, gpu.synchronize(), "fault");
        listen_to(gpu);
        for (auto& message : heard) {
            EXPECT_EQ(message.get(), fault.what());
        }
    });
}

TEST(Faults, AContextThatEndsWellLetsGoOfItsHandlers) {
    auto was_called = std::make_shared<std::atomic<bool>>(false);
    Context().on_fault([was_called](const Error&) { *was_called = true; });
    // Notifications come in order.
    Context().default_stream().when_done().wait();
    EXPECT_EQ(was_called.use_count(), 1);
    EXPECT_FALSE(*was_called);
}

TEST(Faults, ExitWithLiveObjectsAndWorkInFlightIsClean) {
    expect_in_own_process([] {
        static const Context gpu;
        static const Stream stream = gpu.create_stream();
        static std::vector<int> host(1 << 21);
        static const auto buffer = gpu.upload(host);
        static const Kernel write_late = load_kernels(gpu)["write_late"];
        const auto* const leaked = new Stream(gpu.create_stream());
        write_late.launch(one_thread.on(*leaked), 100, buffer, 1);
        write_late.launch(one_thread.on(stream), 100, buffer.slice(1, 1), 1);
        static const auto still_waiting = std::pair(leaked, leaked->when_done());
    });
}

} // namespace
} // namespace gx::test
