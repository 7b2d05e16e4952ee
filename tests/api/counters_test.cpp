#include "support.hpp"

#include <latch>
#include <thread>

namespace gx::test {
namespace {

struct Counted {
    std::uint64_t uploaded = 0;
    std::uint64_t downloaded = 0;
    std::uint64_t copied = 0;
    std::uint64_t launches = 0;

    bool operator==(const Counted&) const = default;

    friend std::ostream& operator<<(std::ostream& out, const Counted& counted) {
        return out << counted.uploaded << " up, " << counted.downloaded << " down, "
                   << counted.copied << " within, " << counted.launches << " launches";
    }
};

class Counters : public ApiTest {
protected:
    Counted counted(const std::function<void()>& work) const {
        const gx_counters before = counters(gpu.info().id);
        work();
        gpu.synchronize();
        const gx_counters after = counters(gpu.info().id);
        return {after.uploaded_bytes - before.uploaded_bytes,
                after.downloaded_bytes - before.downloaded_bytes,
                after.copied_bytes - before.copied_bytes, after.launches - before.launches};
    }

    std::uint64_t memory() const { return counters(gpu.info().id).memory_bytes; }
};

TEST_F(Counters, CountEachByteOnceWhicheverWayItGoes) {
    const Stream stream = gpu.create_stream();
    for (const std::size_t bytes : {12, 700'000, 9'000'000}) {
        SCOPED_TRACE(bytes);
        std::vector<std::uint8_t> ordinary(bytes);
        const auto pinned = gpu.allocate_host<std::uint8_t>(bytes);
        const auto buffer = gpu.allocate<std::uint8_t>(bytes);
        for (const std::span<std::uint8_t> host :
             {std::span(ordinary), std::span<std::uint8_t>(pinned)}) {
            EXPECT_EQ(counted([&] { buffer.upload(host); }), Counted{.uploaded = bytes});
            EXPECT_EQ(counted([&] { buffer.download(host); }), Counted{.downloaded = bytes});
            EXPECT_EQ(counted([&] { stream.upload(buffer, host); }), Counted{.uploaded = bytes});
            EXPECT_EQ(counted([&] { stream.download(host, buffer); }),
                      Counted{.downloaded = bytes});
        }
        const auto other = gpu.allocate<std::uint8_t>(bytes);
        EXPECT_EQ(counted([&] { stream.copy(other, buffer); }), Counted{.copied = bytes});
    }
}

TEST_F(Counters, LeaveOutThePaddingOfRows) {
    const auto image = gpu.allocate_pitched<std::uint16_t>({5, 3});
    EXPECT_EQ(counted([&] { image.upload(counting<std::uint16_t>(15)); }), Counted{.uploaded = 30});
    EXPECT_EQ(counted([&] { image.to_vector(); }), Counted{.downloaded = 30});
}

TEST_F(Counters, CountTheHostDataOfARun) {
    std::vector<float> values(1024);
    const auto y = gpu.upload(values);
    EXPECT_EQ(counted([&] { kernels["saxpy"].run(Grid::covering(1024), 1024, 2, values, y); }),
              (Counted{.uploaded = 4096, .launches = 1}));
    EXPECT_EQ(counted([&] { kernels["saxpy"].run(Grid::covering(1024), 1024, 2, y, values); }),
              (Counted{.uploaded = 4096, .downloaded = 4096, .launches = 1}));
}

TEST_F(Counters, CountAGraphAtEachReplayAndNotWhenItIsRecorded) {
    const Stream stream = gpu.create_stream();
    const auto host = gpu.allocate_host<int>(4);
    const auto buffer = gpu.allocate<int>(4);
    std::optional<Graph> graph;
    const auto work = [&] {
        stream.upload(buffer, host);
        kernels["add"].launch(one_thread.on(stream), buffer, 1);
        stream.copy(buffer.slice(1, 1), buffer.slice(0, 1));
        stream.download(std::span<int>(host).first(2), buffer.slice(0, 2));
    };
    EXPECT_EQ(counted([&] { graph = stream.record_graph(work); }), Counted{});
    EXPECT_EQ(counted([&] { stream.launch(*graph); }), counted(work));
    EXPECT_EQ(counted([&] { stream.launch(*graph); }), (Counted{16, 8, 4, 1}));
}

TEST_F(Counters, MissNoLaunchOfManyThreadsAndCountNoneThatIsRefusedOrEmpty) {
    // More than have a row of their own.
    constexpr int threads = 150;
    constexpr std::uint64_t launches_each = 10;
    const Kernel kernel = kernels["take_pointer"];
    const auto launch_from_all = [&] {
        std::latch all_have_begun(threads);
        std::vector<std::jthread> launchers;
        launchers.reserve(threads);
        for (int index = 0; index < threads; ++index) {
            launchers.emplace_back([&] {
                kernel.launch(one_thread, nullptr);
                all_have_begun.arrive_and_wait();
                for (std::uint64_t launch = 1; launch < launches_each; ++launch) {
                    kernel.launch(one_thread, nullptr);
                }
            });
        }
    };
    EXPECT_EQ(counted(launch_from_all), Counted{.launches = threads * launches_each});
    EXPECT_EQ(counted([&] {
                  EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread), "take_pointer");
                  kernel.launch(Grid::covering(0), nullptr);
              }),
              Counted{});
}

TEST_F(Counters, FollowBuffersAndArraysAlsoIfAnotherThreadFrees) {
    const std::uint64_t before = memory();
    {
        auto buffer = gpu.allocate<float>(1000);
        const auto mipmap = gpu.create_mipmapped_array<float>(4, 4);
        EXPECT_EQ(memory() - before, 4 * (1000U + 16 + 4 + 1));
        std::jthread([doomed = std::move(buffer)] {}).join();
        EXPECT_EQ(memory() - before, 4 * (16U + 4 + 1));
    }
    EXPECT_EQ(memory(), before);
}

TEST_F(Counters, AreKeptForEachDeviceAndOutliveItsContexts) {
    const std::uint64_t all_before = counters().uploaded_bytes;
    Context("cpu:1").upload(std::array{1});
    const std::uint64_t other_before = counters("cpu:1").uploaded_bytes;
    EXPECT_EQ(counted([] { Context("cpu:1").upload(std::array{1, 2}); }), Counted{});
    EXPECT_EQ(counters("cpu:1").uploaded_bytes - other_before, 8U);
    EXPECT_EQ(counters().uploaded_bytes - all_before, 12U);
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, counters("cuda:77"), "cuda:77", "opened");
}

} // namespace
} // namespace gx::test
