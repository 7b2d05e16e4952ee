#include "support.hpp"

#include <thread>

namespace gx::test {
namespace {

using FreedMemory = OrderTest;
GX_ON_BOTH_DEVICES(FreedMemory);

constexpr std::uint32_t words = 1000;
constexpr std::uint64_t large_bytes = 256 << 20;

/// The ways in which queued work may come by an address.
void write_in_some_way(int way, const Rig& rig, const Stream& stream, DeviceSpan<std::uint32_t> to,
                       DeviceSpan<std::uint32_t*> table) {
    const Grid grid = one_thread.on(stream);
    switch (way) {
    case 0: return rig.mix.launch(grid, to, to, words, 9U, 0U);
    case 1: return rig.mix.launch(grid.unchecked(), to, to, words, 9U, 0U);
    case 2: return rig.set_through_table.launch(grid, table, words, 9U, 0U);
    case 3: return rig.set_at_number.launch(grid, to.address(), words, 9U, 0U);
    default: return stream.fill(to, 9);
    }
}

TEST_P(FreedMemory, IsNotGivenToAnotherContextWhileWorkMayWriteIt) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Context other(device);
        const Stream stream = rig.gpu.default_stream();
        for (int way = 0; way < 5; ++way) {
            auto doomed = rig.filled(words, 0);
            const auto table = rig.gpu.upload(std::array{doomed.device_pointer()});
            Gate gate(rig, stream);
            write_in_some_way(way, rig, stream, doomed, table);
            doomed = {};

            const auto fresh = rig.gpu.allocate<std::uint32_t>(words);
            const auto theirs = other.borrow<std::uint32_t>(fresh.address(), words);
            theirs.fill(5);
            other.synchronize();
            EXPECT_TRUE(gate.is_holding());
            gate.open();
            rig.gpu.synchronize();
            EXPECT_THAT(theirs.to_vector(), Each(5U)) << "way " << way;
        }
    });
}

TEST_P(FreedMemory, IsNotGivenToAnotherLibraryWhileAKernelWritesIt) {
    on_driver([](const char* device) {
        const Rig rig(device);
        const auto current = rig.gpu.make_current();
        const OtherLibrary library;
        void* const unknown_to_gx = library.create_stream();
        auto doomed = rig.filled(words, 0);
        Gate gate(rig, rig.gpu.default_stream());
        rig.mix.launch(one_thread, doomed, doomed, words, 9U, 0U);
        doomed = {};

        const auto fresh = rig.gpu.allocate<std::uint32_t>(words);
        library.fill(unknown_to_gx, fresh, 5);
        library.synchronize(unknown_to_gx);
        gate.open();
        EXPECT_THAT(fresh.to_vector(), Each(5U));
        library.destroy_stream(unknown_to_gx);
    });
}

TEST_P(FreedMemory, IsReusedBesideAnUnrelatedKernel) {
    on_driver([](const char* device) {
        const Rig rig(device);
        const Stream busy = rig.gpu.create_stream();
        auto older = rig.gpu.allocate<std::byte>(large_bytes);
        const Gate gate(rig, busy);
        older = {};
        const std::uint64_t free_at_first = rig.gpu.memory().free_bytes;
        for (std::uint32_t turn = 0; turn < 50; ++turn) {
            const auto buffer = rig.gpu.allocate<std::uint32_t>(large_bytes / 4);
            rig.set_at_number.launch(one_thread, buffer.address(), 1U, turn, 0U);
            EXPECT_THAT(buffer.slice(0, 1).to_vector(), ElementsAre(turn));
        }
        EXPECT_GT(rig.gpu.memory().free_bytes + large_bytes / 2, free_at_first);
        EXPECT_TRUE(gate.is_holding());
    });
}

TEST_P(FreedMemory, DoesNotPileUpBehindALoopThatNeverWaits) {
    on_driver([](const char* device) {
        const Rig rig(device);
        const std::uint64_t bytes = rig.gpu.info().total_bytes / 64;
        std::set<gx_device_ptr> addresses;
        for (int turn = 0; turn < 30; ++turn) {
            const auto buffer = rig.gpu.allocate<std::uint32_t>(bytes / 4);
            rig.mix.launch(one_thread, buffer, buffer, 1U, 0U, 20'000U);
            addresses.insert(buffer.address());
        }
        EXPECT_LE(addresses.size(), 12U);
    });
}

TEST_P(FreedMemory, IsWaitedForBeforeRunningOut) {
    on_device([](const char* device) {
        const Rig rig(device);
        const std::uint64_t most = rig.gpu.memory().free_bytes / 10 * 6;
        for (int turn = 0; turn < 2; ++turn) {
            const auto buffer = rig.gpu.allocate<std::uint32_t>(most / 4);
            EXPECT_NO_THROW(rig.mix.launch(one_thread, buffer, buffer, 1U, 0U, 100'000U));
        }
    });
}

TEST_P(FreedMemory, GoesBackUnaskedBeyondThePoolsBound) {
    on_driver([](const char* device) {
        const Rig rig(device);
        const auto current = rig.gpu.make_current();
        const OtherLibrary library;
        const std::uint64_t total = rig.gpu.info().total_bytes;
        const std::uint64_t free_at_first = library.free_bytes();
        {
            std::vector<Buffer<std::uint32_t>> buffers(7);
            for (auto& buffer : buffers) {
                buffer = rig.gpu.allocate<std::uint32_t>(free_at_first / 10 / 4);
                rig.mix.launch(one_thread, buffer, buffer, 1U, 0U, 10'000U);
            }
            ASSERT_LT(library.free_bytes(), total / 2);
        }
        // Nothing can signal this, and any call to gx might bring it about.
        using namespace std::chrono_literals;
        const auto is_back = [&] { return library.free_bytes() + total / 3 > free_at_first; };
        for (const auto limit = std::chrono::steady_clock::now() + 20s;
             !is_back() && std::chrono::steady_clock::now() < limit;) {
            std::this_thread::sleep_for(10ms);
        }
        EXPECT_TRUE(is_back());
    });
}

} // namespace
} // namespace gx::test
