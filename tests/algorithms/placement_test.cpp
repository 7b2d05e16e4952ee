// Where the buffers lie, where the work runs, and how much of it there is.
#include "samples.hpp"

#include <thread>

namespace gx::test {
namespace {

using Placement = AlgorithmTest;
using Recording = ExpressionTest;
using Past32Bits = ExpressionTest;

TEST_F(Placement, ARegionIsItsOwnElementsAndNoOthers) {
    const auto image = gpu.allocate_pitched<int>({4, 3});
    image.upload(std::array{0, 0, 0, 0, 0, 9, 7, 0, 0, 8, 6, 0});
    const PitchedSpan<int> part = image.region({2, 2}, 1, 1);
    EXPECT_EQ(part.sum(), 30);
    EXPECT_THAT(part.index_of_min_max(), testing::Pair(3, 0));
    part.sort();
    EXPECT_THAT(image.to_vector(), ElementsAre(0, 0, 0, 0, 0, 6, 7, 0, 0, 8, 9, 0));
}

TEST_F(Placement, ACudaArrayAndMisalignedMemoryWillDo) {
    const Array<float> texels = gpu.create_array<float>(2, 2);
    texels.upload(std::array<float, 4>{1, 2, 3, 4});
    EXPECT_EQ(texels.sum(), 10);

    const auto bytes = gpu.allocate<std::uint8_t>(13);
    const DeviceSpan<int> odd(gpu.handle(), bytes.address() + 1, 3);
    odd.upload(std::array{3, 1, 2});
    odd.sort();
    EXPECT_THAT(odd.to_vector(), ElementsAre(1, 2, 3));
}

TEST_F(Placement, FreedMemoryIsRefused) {
    const DeviceSpan<int> freed = gpu.allocate<int>(1'000'000);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, freed.sum(), "The input", "freed");
}

TEST_F(Placement, EachThreadHasItsOwnStream) {
    std::vector<std::jthread> threads;
    for (int thread = 1; thread <= 4; ++thread) {
        threads.emplace_back([this, thread] {
            const Stream stream = gpu.create_stream();
            const auto numbers = gpu.allocate<int>(20'000);
            for (int round = 0; round < 3; ++round) {
                stream.fill<int>(numbers, thread);
                numbers.scan_to(numbers, stream);
                EXPECT_EQ(numbers.sum<std::int64_t>(stream), thread * 200'010'000LL);
            }
        });
    }
}

TEST_F(Recording, ReplaysEveryAlgorithmOnNewData) {
    constexpr std::size_t length = 9000;
    const Stream stream = gpu.create_stream();
    const auto offset = cell(0.0F);
    const auto numbers = gpu.allocate<float>(length);
    const auto selected = gpu.allocate<float>(length);
    const auto counts = gpu.allocate<std::uint64_t>(3);
    const auto results = gpu.allocate<float>(3);
    const Graph graph = stream.record_graph([&] {
        EXPECT_REFUSED(GX_ERROR_STATE, numbers.sum(stream), "gx_sum with ordinary host memory");
        numbers.fill_uniform(1, 0, 1, stream);
        numbers.map_from(Expression("floorf(x) + i % 3 + *by").with("by", offset), {numbers},
                         stream);
        numbers.sort(SortOrder::descending, stream);
        numbers.histogram_to(counts.slice(0, 2), 2, 4, stream);
        numbers.select_to(selected, counts.slice(2, 1), "x == x && i % 3 != 0", stream);
        numbers.sum_to(results.slice(2, 1), stream);
        numbers.scan_to(numbers, stream);
        numbers.min_max_to(results.slice(0, 2), stream);
    });
    for (const int by : {0, 1}) {
        offset.fill(static_cast<float>(by));
        stream.launch(graph);
        stream.synchronize();
        EXPECT_THAT(counts.to_vector(), ElementsAre(3000, by * 3000, 6000));
        EXPECT_THAT(results.to_vector(), ElementsAre(2 + by, 9000 * (1 + by), 9000 * (1 + by)));
    }
}

TEST_F(Past32Bits, EveryAlgorithmReachesTheEnd) {
    constexpr std::uint64_t length = past_32_bits;
    if (!has_room_for(5 * length)) {
        GTEST_SKIP() << "It needs a GPU with 20 GiB free.";
    }
    const auto bytes = gpu.allocate<std::uint8_t>(length);
    const auto others = gpu.allocate<std::uint8_t>(length);
    bytes.map_from(Expression("i == last ? 0 : 1 + i % 2").with("last", std::int64_t{length - 1}));
    EXPECT_EQ(bytes.sum<std::uint64_t>(), length / 2 * 3);
    EXPECT_THAT(bytes.index_of_min_max(), testing::Pair(length - 1, 1));
    EXPECT_THAT(bytes.histogram(1, 0, 3), ElementsAre(length));
    EXPECT_EQ(bytes.reduce("b", 9), 0);
    EXPECT_EQ(bytes.select(others, "x != 0"), length - 1);
    bytes.scan_to(others);
    EXPECT_EQ(value_of(others.slice(length - 1, 1)), length / 2 * 3 % 256);

    bytes.sort();
    EXPECT_THAT(bytes.index_of_min_max(), testing::Pair(0, 1 + length / 2));
    EXPECT_EQ(bytes.slice(1 + length / 2, length / 2).sum<std::uint64_t>(), length / 2 * 2);
    bytes.fill_uniform(1, 100, 200);
    EXPECT_THAT(bytes.min_max(), testing::Pair(100, 199));
}

} // namespace
} // namespace gx::test
