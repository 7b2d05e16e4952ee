// Copies of ordinary memory on streams.

#include "support.hpp"

#include <sys/mman.h>

#include <numeric>
#include <thread>

namespace gx::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t kibibyte = 1 << 10;
constexpr std::size_t mebibyte = 1 << 20;

/// No two pieces of it are alike, so one that lands in another's place shows.
Bytes pattern(std::size_t size, std::uint32_t seed) {
    std::vector<std::uint32_t> counts(size / 4 + 1);
    std::iota(counts.begin(), counts.end(), seed * 0x9E3779B9U);
    const auto* const first = reinterpret_cast<const std::uint8_t*>(counts.data());
    return {first, first + size};
}

bool has_been_touched(void* page) {
    unsigned char state = 0;
    return mincore(page, 1, &state) == 0 && (state & 1) != 0;
}

using StagedCopy = OrderTest;
GX_ON_BOTH_DEVICES(StagedCopy);

TEST_P(StagedCopy, OfAnySizeReadsAndWritesTheHostInStreamOrder) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const std::vector<std::size_t> sizes = {1,
                                                2,
                                                3,
                                                4,
                                                5,
                                                6,
                                                7,
                                                2 * kibibyte - 1,
                                                256 * kibibyte,
                                                256 * kibibyte + 1,
                                                5 * mebibyte - 3,
                                                41 * mebibyte};
        for (const std::size_t size : sizes) {
            const Bytes source = pattern(size, size);
            Bytes between(size);
            Bytes back(size);
            const auto first = rig.gpu.allocate<std::uint8_t>(size);
            const auto second = rig.gpu.allocate<std::uint8_t>(size);
            Gate gate(rig, stream);
            stream.upload(first, source);
            stream.download(between, first);
            stream.upload(second, between);
            stream.download(back, second);
            EXPECT_TRUE(gate.is_holding()) << size;
            EXPECT_TRUE(back == Bytes(size)) << size;
            gate.open();
            stream.synchronize();
            EXPECT_TRUE(back == source) << size;
        }
    });
}

TEST_P(StagedCopy, OfRowsDoesNotWaitForTheStream) {
    on_device([](const char* device) {
        using Rows = Place<std::uint8_t>;
        constexpr Extent extent = {1001, 700, 2};
        constexpr std::size_t width = 1010;
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        Bytes source = pattern(width * extent.height * extent.depth, 1);
        Bytes back(source.size());
        const auto pitched = rig.gpu.allocate_pitched<std::uint8_t>(extent);
        Gate gate(rig, stream);
        stream.copy(pitched.place(), Rows::on_host(source, width, extent.height), extent);
        stream.copy(Rows::on_host(back, width, extent.height), pitched.place(), extent);
        EXPECT_TRUE(gate.is_holding());
        gate.open();
        stream.synchronize();
        for (std::size_t row = 0; row < source.size(); row += width) {
            std::fill_n(&source[row + extent.width], width - extent.width, 0);
        }
        EXPECT_TRUE(back == source);
    });
}

TEST_P(StagedCopy, ManySmallOnesDoNotWaitForTheStream) {
    on_device([](const char* device) {
        constexpr std::size_t count = 50;
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const Bytes source = pattern(count, 2);
        Bytes back(count);
        const auto buffer = rig.gpu.allocate<std::uint8_t>(count);
        Gate gate(rig, stream);
        for (std::size_t i = 0; i < count; ++i) {
            stream.upload(buffer.slice(i, 1), std::span(source).subspan(i, 1));
            stream.download(std::span(back).subspan(i, 1), buffer.slice(i, 1));
        }
        EXPECT_TRUE(gate.is_holding());
        gate.open();
        stream.synchronize();
        EXPECT_EQ(back, source);
    });
}

TEST_P(StagedCopy, MoreThanTheDriversQueueHoldsStillArrive) {
    on_device([](const char* device) {
        constexpr std::size_t count = 1500;
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const Bytes source = pattern(count, 3);
        const auto buffer = rig.gpu.allocate<std::uint8_t>(count);
        for (std::size_t i = 0; i < count; ++i) {
            stream.upload(buffer.slice(i, 1), std::span(source).subspan(i, 1));
        }
        stream.synchronize();
        EXPECT_EQ(buffer.to_vector(), source);
    });
}

/// Holds 64 streams, each with an upload and a download of `each` bytes, while `work` runs.
void beside_waiting_copies(const Rig& rig, std::size_t each, const std::function<void()>& work) {
    // First, because the driver may wait for its queues when it makes a stream.
    std::vector<Stream> streams;
    std::generate_n(std::back_inserter(streams), 64, [&] { return rig.gpu.create_stream(); });
    const Bytes source = pattern(streams.size() * each, 4);
    Bytes back(source.size());
    const auto buffer = rig.gpu.allocate<std::uint8_t>(source.size());
    const Event opened = rig.gpu.create_event();
    Gate gate(rig, streams.front());
    streams.front().record(opened);
    for (std::size_t at = 0; const Stream& stream : streams) {
        stream.wait(opened);
        stream.upload(buffer.slice(at, each), std::span(source).subspan(at, each));
        stream.download(std::span(back).subspan(at, each), buffer.slice(at, each));
        at += each;
    }
    work();
    EXPECT_TRUE(gate.is_holding()) << each;
    gate.open();
    rig.gpu.synchronize();
    EXPECT_TRUE(back == source) << each;
}

TEST_P(StagedCopy, SmallOnesAndKernelsDoNotWaitForThoseOfOtherStreams) {
    on_device([](const char* device) {
        const Rig rig(device);
        const auto own_buffer = rig.gpu.allocate<std::uint8_t>(256 * kibibyte);
        const auto pinned = rig.gpu.allocate_host<std::uint8_t>(own_buffer.size());
        const auto word = rig.filled(1, 0);
        const Stream idle = rig.gpu.create_stream();
        const auto copy_and_launch = [&] {
            rig.mix.launch(one_thread.on(idle), word, word, 1, 0, 0);
            idle.synchronize();
            for (const auto& [start, size] : {std::pair<std::size_t, std::size_t>(0, 4),
                                              {3, 1000},
                                              {16, 4099},
                                              {0, own_buffer.size()}}) {
                const auto part = own_buffer.slice(start, size);
                const Bytes own = pattern(size, size);
                Bytes back(size);
                idle.upload(part, own);
                idle.synchronize();
                idle.download(back, part);
                idle.synchronize();
                EXPECT_TRUE(back == own) << size;
                EXPECT_TRUE(part.to_vector() == own) << size;
                idle.download(std::span(pinned).first(size), part);
                idle.synchronize();
                EXPECT_TRUE(std::ranges::equal(std::span(pinned).first(size), own)) << size;
            }
        };
        beside_waiting_copies(rig, 4 * kibibyte, copy_and_launch);
        beside_waiting_copies(rig, 63, copy_and_launch);
    });
}

TEST_P(StagedCopy, GoesOnWhileTheDriverWaitsForItUnderALock) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const Bytes source = pattern(16 * mebibyte, 5);
        const auto buffer = rig.gpu.allocate<std::uint8_t>(source.size());
        const auto spare = rig.filled(1, 0);
        rig.mix.launch(one_thread.on(stream), spare, spare, 1, 0, 20'000);
        stream.upload(buffer, source);
        const Rig loads_a_module(device);
        stream.synchronize();
        EXPECT_TRUE(buffer.to_vector() == source);
    });
}

TEST_P(StagedCopy, ThreadsMayShareAStream) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const auto go_up_and_back = [&](std::uint32_t seed) {
            const Bytes source = pattern(700 * kibibyte * seed + 5, seed);
            const auto buffer = rig.gpu.allocate<std::uint8_t>(source.size());
            for (int round = 0; round < 10; ++round) {
                Bytes back(source.size());
                stream.upload(buffer, source);
                stream.download(back, buffer);
                stream.synchronize();
                EXPECT_TRUE(back == source);
            }
        };
        std::array<std::jthread, 4> threads;
        for (std::uint32_t seed = 0; seed < threads.size(); ++seed) {
            threads[seed] = std::jthread(go_up_and_back, seed);
        }
    });
}

TEST_P(StagedCopy, IsRefusedInAnotherLibrarysCaptureAndSpoilsNone) {
    on_driver([](const char* device) {
        const Rig rig(device);
        const auto current = rig.gpu.make_current();
        const OtherLibrary library;
        void* const native = library.create_stream();
        {
            const Stream captured = rig.gpu.borrow_stream(native);
            const Stream own = rig.gpu.create_stream();
            const Bytes source = pattern(mebibyte, 6);
            const auto buffer = rig.gpu.allocate<std::uint8_t>(source.size());
            library.begin_capture(native);
            EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { captured.upload(buffer, source); }),
                        HasSubstr("capture"));
            own.upload(buffer.slice(0, 4), std::span(source).first(4));
            own.upload(buffer, source);
            EXPECT_TRUE(library.end_capture(native));
            own.synchronize();
            EXPECT_TRUE(buffer.to_vector() == source);
        }
        library.destroy_stream(native);
    });
}

TEST(StagedCopies, LeaveHostMemoryAloneOnceAFaultHasBeenReported) {
    in_own_process([] {
        constexpr std::size_t size = 64 * mebibyte;
        const Rig rig(nullptr);
        const Stream copying = rig.gpu.create_stream();
        const Stream failing = rig.gpu.create_stream();
        const auto buffer = rig.gpu.allocate<std::uint8_t>(size);
        void* const pages =
            mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        for (int round = 0; round < 4; ++round) {
            copying.download({static_cast<std::uint8_t*>(pages), size}, buffer);
        }
        spin_until([&] { return has_been_touched(pages); });
        rig.set_at_number.launch(one_thread.on(failing), 16, 1, 0, 0);
        EXPECT_THAT(refusal(GX_ERROR_FAULT, [&] { failing.synchronize(); }), HasSubstr("fault"));
        // A thread that still wrote here would now end the process.
        EXPECT_EQ(mprotect(pages, size, PROT_NONE), 0);
        EXPECT_THAT(refusal(GX_ERROR_FAULT, [&] { copying.synchronize(); }), HasSubstr("fault"));
    });
}

TEST(StagedCopies, GiveBackThePinnedMemoryOfABurst) {
    with_stand_in([](StandIn& driver) {
        // Each of these takes half of a chunk, and four chunks are kept.
        constexpr std::size_t size = 32 * mebibyte;
        constexpr std::size_t copies = 10;
        const Rig rig("cuda:0");
        const auto buffer = rig.gpu.allocate<std::uint8_t>(size);
        buffer.fill(7);
        Bytes back(copies * size);
        const Stream held = rig.gpu.create_stream();
        const Event opened = rig.gpu.create_event();
        Gate gate(rig, held);
        held.record(opened);
        const std::int64_t before = driver.pinned_allocations;
        for (std::size_t at = 0; at < back.size(); at += size) {
            const Stream stream = rig.gpu.create_stream();
            stream.wait(opened);
            stream.download(std::span(back).subspan(at, size), buffer);
        }
        EXPECT_EQ(driver.pinned_allocations, before + 5);
        gate.open();
        rig.gpu.synchronize();
        EXPECT_EQ(back.front() + back[back.size() / 2] + back.back(), 3 * 7);
        spin_until([&] { return driver.pinned_allocations == before + 4; });
    });
}

} // namespace
} // namespace gx::test
