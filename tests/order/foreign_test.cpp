#include "support.hpp"

namespace gx::test {
namespace {

using OtherLibraries = OrderTest;
GX_ON_BOTH_DEVICES(OtherLibraries);

/// Another library, whose streams can be held up without gx knowing.
struct Foreigner {
    explicit Foreigner(const char* device)
        : rig(device), current(rig.gpu.make_current()), side(Context(device).create_stream()) {}

    /// Holds up the work that is queued on `native` from now on.
    void hold_up(void* native) {
        gate.emplace(rig, side);
        side.lend([&](void* gated) { library.follow(native, gated); }, PlainCalls::overlap);
    }

    Rig rig;
    decltype(rig.gpu.make_current()) current;
    OtherLibrary library;
    Stream side;
    std::optional<Gate> gate;
};

TEST_P(OtherLibraries, ComeAfterPlainCallsOnAHandleThatWasTakenBefore) {
    on_driver([](const char* device) {
        Foreigner other(device);
        const Rig& rig = other.rig;
        const Stream stream = rig.gpu.create_stream();
        void* const native = stream.native();
        const auto input = rig.filled(100, 0);
        const auto output = rig.filled(100, 0);
        Gate gate(rig, rig.gpu.default_stream());
        input.fill(7);
        other.library.copy(native, output, input);
        EXPECT_FALSE(stream.is_done());
        gate.open();
        stream.synchronize();
        EXPECT_THAT(output.to_vector(), Each(7U));
    });
}

TEST_P(OtherLibraries, OnTheDefaultStreamComeBeforeOtherStreams) {
    on_driver([](const char* device) {
        Foreigner other(device);
        const Rig& rig = other.rig;
        const Stream stream = rig.gpu.create_stream();
        void* const native = rig.gpu.default_stream().native();
        const auto input = rig.filled(100, 0);
        const auto output = rig.filled(100, 0);
        stream.copy<std::uint32_t>(output, input);
        rig.gpu.synchronize();

        other.hold_up(native);
        other.library.fill(native, input, 7);
        stream.copy<std::uint32_t>(output, input);
        other.gate->open();
        stream.synchronize();
        EXPECT_THAT(output.to_vector(), Each(7U));
    });
}

TEST_P(OtherLibraries, InALoanComeBetweenEarlierAndLaterWork) {
    on_driver([](const char* device) {
        Foreigner other(device);
        const Rig& rig = other.rig;
        const Stream stream = rig.gpu.create_stream();
        auto input = rig.filled(100, 0);
        const auto output = rig.filled(100, 0);
        rig.mix.launch(one_thread, input, input, 100U, 7U, 20'000U);
        stream.lend([&](void* native) {
            other.hold_up(native);
            other.library.copy(native, output, input);
        });
        input = {};
        const Context second(device);
        const auto fresh = second.upload(Words(100, 1));
        second.synchronize();
        rig.mix.launch(one_thread, output, output, 100U, 0U, 0U);
        other.gate->open();
        EXPECT_THAT(output.to_vector(), Each(28U));
    });
}

TEST_P(OtherLibraries, MayOverlapWithPlainCallsIfAsked) {
    on_driver([](const char* device) {
        Foreigner other(device);
        const Stream stream = other.rig.gpu.create_stream();
        const auto buffer = other.rig.filled(1, 3);
        stream.lend([&](void* native) { other.hold_up(native); }, PlainCalls::overlap);
        EXPECT_THAT(buffer.to_vector(), ElementsAre(3));
        EXPECT_TRUE(other.gate->is_holding());
    });
}

TEST_P(OtherLibraries, KeepFreedMemoryFromReuseEvenAfterTheirStreamHasGone) {
    on_driver([](const char* device) {
        Foreigner other(device);
        const Rig& rig = other.rig;
        auto doomed = rig.filled(100, 0);
        rig.gpu.synchronize();
        void* const native = other.library.create_stream();
        {
            const Stream borrowed = rig.gpu.borrow_stream(native);
            other.hold_up(native);
            other.library.fill(native, doomed, 9);
        }
        other.library.destroy_stream(native);
        doomed = {};
        const auto fresh = rig.filled(100, 5);
        EXPECT_THAT(fresh.to_vector(), Each(5U));
        other.gate->open();
        rig.gpu.synchronize();
        EXPECT_THAT(fresh.to_vector(), Each(5U));
    });
}

TEST_P(OtherLibraries, CaptureABorrowedStreamUnharmed) {
    on_driver([](const char* device) {
        Foreigner other(device);
        const Rig& rig = other.rig;
        void* const native = other.library.create_stream();
        {
            const Stream borrowed = rig.gpu.borrow_stream(native);
            auto small = rig.filled(100, 0);
            auto large = rig.gpu.allocate<std::uint32_t>(10 << 20);
            borrowed.fill(small, 1);
            large.fill(2);

            other.library.begin_capture(native);
            small = {};
            large = {};
            rig.gpu.allocate<std::uint32_t>(20 << 20).slice(0, 1).fill(3);
            EXPECT_TRUE(other.library.end_capture(native));
            rig.gpu.synchronize();
        }
        other.library.destroy_stream(native);
    });
}

} // namespace
} // namespace gx::test
