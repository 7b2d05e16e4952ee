#include "support.hpp"

namespace gx::test {
namespace {

using Streams = ApiTest;

TEST_F(Streams, WorkComesAfterEarlierPlainCalls) {
    const Stream stream = gpu.create_stream(-1);
    const auto total = cell(0);
    kernels["write_late"].launch(one_thread, 20, total, 5);
    kernels["add"].launch(one_thread.on(stream), total, 1);
    gpu.synchronize();
    EXPECT_EQ(value_of(total), 6);
}

TEST_F(Streams, AnEventOrdersTwoStreamsAndTimesTheWork) {
    const Stream first = gpu.create_stream();
    const Stream second = gpu.create_stream();
    const Event start = gpu.create_event();
    const Event stop = gpu.create_event();
    const auto total = cell(0);
    const Kernel add = kernels["add"];
    EXPECT_REFUSED(GX_ERROR_STATE, stop.since(start), "not been recorded");

    first.record(start);
    kernels["write_late"].launch(one_thread.on(first), 30, total, 5);
    first.record(stop);
    second.wait(stop);
    add.launch(one_thread.on(second), total, 1);
    second.synchronize();
    EXPECT_TRUE(stop.is_done());
    EXPECT_EQ(value_of(total), 6);
    EXPECT_GE(stop.since(start).count(), 29);
    EXPECT_REFUSED(GX_ERROR_STATE, gpu.create_event(false).since(start), "without timing");
}

TEST_F(Streams, PageableCopiesWaitForNothingAndKeepTheirOrder) {
    const Stream stream = gpu.create_stream();
    const auto source = counting<int>(2'500'000);
    std::vector<int> between(source.size());
    const auto first = gpu.allocate<int>(source.size());
    const auto second = gpu.allocate<int>(source.size());
    stream.upload(first, source);
    kernels["write_late"].launch(one_thread.on(stream), 300, first, -1);
    stream.download(between, first);
    stream.upload(second, between);
    EXPECT_FALSE(stream.is_done());

    stream.when_done().get();
    auto expected = source;
    expected[0] = -1;
    EXPECT_TRUE(second.to_vector() == expected);
}

TEST_F(Streams, MoreStreamsThanStagingSlotsCopyAtOnce) {
    constexpr int count = 20;
    std::vector<std::vector<std::uint8_t>> sent;
    std::vector<std::vector<std::uint8_t>> received(count, std::vector<std::uint8_t>(50'000));
    for (int i = 0; i < count; ++i) {
        const Stream stream = gpu.create_stream();
        const auto buffer = gpu.allocate<std::uint8_t>(50'000);
        kernels["write_late"].launch(one_thread.on(stream), 2, cell(0), 1);
        stream.upload(buffer, sent.emplace_back(noise(50'000, i)));
        stream.download(received[i], buffer);
    }
    gpu.synchronize();
    EXPECT_TRUE(received == sent);
}

TEST_F(Streams, FreedMemoryIsNotReusedWhileAnyStreamUsesIt) {
    const Kernel write_late = kernels["write_late"];
    for (const bool keeps_stream : {true, false}) {
        std::optional<Stream> stream = gpu.create_stream();
        {
            const auto doomed = cell(0);
            write_late.launch(one_thread.on(*stream), 30, doomed, -1);
            if (!keeps_stream) {
                stream.reset();
            }
        }
        const auto next = cell(7);
        gpu.synchronize();
        EXPECT_EQ(value_of(next), 7);
    }
}

TEST_F(Streams, EveryListenerIsCalled) {
    const auto cells = gpu.allocate<int>(50);
    const Kernel write_late = kernels["write_late"];
    std::vector<std::future<void>> futures;
    for (int i = 0; i < 50; ++i) {
        const Stream stream = gpu.create_stream();
        const Event event = gpu.create_event(false);
        write_late.launch(one_thread.on(stream), 2, cells.slice(i, 1), i);
        stream.record(event);
        futures.push_back(i % 2 == 0 ? stream.when_done() : event.when_done());
    }
    std::ranges::for_each(futures, &std::future<void>::get);
    EXPECT_EQ(cells.to_vector(), counting<int>(50));
}

TEST_F(Streams, ABorrowedStreamSharesItsOwnersOrder) {
    const Stream owner = gpu.create_stream();
    const Stream borrowed = gpu.borrow_stream(owner.native());
    const auto total = cell(0);
    kernels["write_late"].launch(one_thread.on(owner), 20, total, 5);
    kernels["add"].launch(one_thread.on(borrowed), total, 1);
    borrowed.synchronize();
    EXPECT_EQ(value_of(total), 6);
    EXPECT_NE(gpu.default_stream().native(), owner.native());
}

TEST_F(Streams, RunWaitsForTheStreamsCopiesIntoItsArrays) {
    const Stream stream = gpu.create_stream();
    const auto late = cell(0);
    std::array<int, 1> total{};
    kernels["write_late"].launch(one_thread.on(stream), 20, late, 5);
    stream.download(total, late);
    kernels["add"].run(one_thread.on(stream), total, 1);
    EXPECT_EQ(total[0], 6);
}

} // namespace
} // namespace gx::test
