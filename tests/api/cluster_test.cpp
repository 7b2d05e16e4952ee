#include "support.hpp"

namespace gx::test {
namespace {

class Clusters : public CompilingTest {
protected:
    void SetUp() override {
        CompilingTest::SetUp();
        if (is_gpu() && gpu.info().architecture < 90) {
            GTEST_SKIP() << "Clusters need compute capability 9.0.";
        }
    }

    /// Counts its threads. It is PTX, since source for the CPU device cannot have __cluster_dims__.
    Kernel counter_with(const std::string& directive) const {
        return gpu.load(".version 8.0\n.target sm_" + std::string(is_gpu() ? "90" : "75") +
                        "\n.address_size 64\n.visible .entry count(.param .u64 total) " +
                        directive + R"({
            .reg .b64 address;
            ld.param.u64 address, [total];
            red.add.u32 [address], 1; })")["count"];
    }

    int threads_of(const Kernel& counter, const Grid& grid) const {
        const auto total = cell(0);
        counter.launch(grid, total);
        return value_of(total);
    }
};

TEST_F(Clusters, ACoveringGridIsRoundedUpToWholeOnes) {
    const Grid three_blocks = Grid::covering(700).with_block(256);
    EXPECT_EQ(threads_of(counter_with(".reqnctapercluster 4"), three_blocks), 1024);

    const Kernel plain = counter_with("");
    EXPECT_EQ(threads_of(plain, three_blocks), 768);
    EXPECT_EQ(threads_of(plain, three_blocks.with_cluster(2)), 1024);
    EXPECT_EQ(threads_of(plain, Grid::covering(3, 3).with_block(1).with_cluster({1, 2})), 12);
}

TEST_F(Clusters, OtherShapesAreRefused) {
    const Kernel counter = counter_with(".reqnctapercluster 4");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, threads_of(counter, {3, 32}), "whole clusters of 4 x 1 x 1");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, threads_of(counter, Grid(4, 32).with_cluster(2)),
                   "__cluster_dims__ are 4 x 1 x 1");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, threads_of(counter_with(""), Grid(64, 1).with_cluster(32)),
                   "limit of 16");
}

TEST_F(Clusters, BlocksKnowTheirClusterAlsoInAGraph) {
    if (!is_gpu()) {
        GTEST_SKIP() << "The CPU device is compute capability 7.5, which has no cluster functions.";
    }
    const Module module = gpu.compile(R"(
        __global__ void __cluster_dims__(4) count(int n, int* total) {
            if (blockIdx.x * blockDim.x + threadIdx.x < n) atomicAdd(total, 1);
        }
        __global__ void measure(int* blocks) { *blocks = __clusterSizeInBlocks(); })");
    const auto out = cell(0);
    module["count"].launch(Grid::covering(700), 700, out);
    EXPECT_EQ(value_of(out), 700);
    const Kernel measure = module["measure"];
    measure.launch(Grid(16, 1).with_cluster(16), out);
    EXPECT_EQ(value_of(out), 16);

    const Stream stream = gpu.create_stream();
    const Graph graph =
        stream.record_graph([&] { measure.launch(Grid(6, 1).with_cluster(3).on(stream), out); });
    graph.launch();
    EXPECT_EQ(value_of(out), 3);
    const auto other = cell(0);
    graph.set_arguments(0, other);
    graph.launch();
    EXPECT_EQ(value_of(other), 3);
}

} // namespace
} // namespace gx::test
