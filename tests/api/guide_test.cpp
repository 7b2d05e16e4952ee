// The code of docs/cpp.md.
#include "support.hpp"

namespace gx::test {
namespace {

using Guide = CompilingTest;

TEST_F(Guide, Modules) {
    auto module = gpu.compile(
        "template <class T> __global__ void scale(T* values) { values[threadIdx.x] *= FACTOR; }",
        {.defines = {"FACTOR=3"}, .instantiations = {"scale<float>"}});
    gx::Kernel scale = module["scale<float>"];
    std::vector<float> values = {1, 2};
    scale.run(gx::Grid(1, 2), values);
    EXPECT_THAT(values, ElementsAre(3, 6));
}

TEST_F(Guide, Memory) {
    gx::Buffer<int> buffer = gpu.allocate<int>(6);
    buffer.fill(0);
    buffer.slice(2, 3).upload(std::array{7, 8, 9});
    std::vector<int> all = buffer.to_vector();

    std::vector<std::uint16_t> samples = {0, 65535};
    gx::Buffer<float> scaled = gpu.upload_as<float>(samples, {.scale = 1.0 / 65535});

    EXPECT_THAT(all, ElementsAre(0, 0, 7, 8, 9, 0));
    EXPECT_THAT(scaled.to_vector(), ElementsAre(0, 1));
}

TEST_F(Guide, StreamsAndGraphs) {
    const gx::Kernel add = kernels["add"];
    const auto total = cell(0);

    gx::Stream stream = gpu.create_stream();
    gx::Graph graph = stream.record_graph([&] {
        add.launch(gx::Grid(1, 1).on(stream), total, 10);
        add.launch(gx::Grid(1, 1).on(stream), total, 20);
    });
    stream.launch(graph);
    graph.set_arguments(1, total, 500);
    stream.launch(graph);
    std::future<void> done = stream.when_done();

    done.get();
    EXPECT_EQ(value_of(total), 540);
}

TEST_F(Guide, Textures) {
    gx::Array<float> image = gpu.create_array<float>(2, 2);
    image.upload(std::array<float, 4>{0, 1, 2, 3});
    gx::Texture texture = image.texture({.linear_filter = true});

    std::array<float, 1> middle{};
    kernels["sample2"].run(one_thread, texture, 1, 1, middle);
    EXPECT_EQ(middle[0], 1.5);
}

} // namespace
} // namespace gx::test
