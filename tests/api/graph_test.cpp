#include "support.hpp"

namespace gx::test {
namespace {

class Graphs : public ApiTest {
protected:
    void add(DeviceSpan<int> total, int amount) {
        kernels["add"].launch(one_thread.on(*stream), total, amount);
    }

    void SetUp() override { stream = gpu.create_stream(); }

    void TearDown() override {
        stream.reset();
        ApiTest::TearDown();
    }

    std::optional<Stream> stream;
};

TEST_F(Graphs, ReplayLaunchesCopiesAndFillsInOrder) {
    const auto in = gpu.allocate_host<int>(3);
    const auto out = gpu.allocate_host<int>(6);
    const auto buffer = gpu.allocate<int>(6);
    const auto total = cell(0);
    const Graph graph = stream->record_graph([&] {
        stream->fill(buffer.as<std::array<int, 3>>(), {7, 8, 9});
        stream->upload(buffer.slice(0, 3), in);
        add(buffer, 10);
        stream->copy(buffer.slice(5, 1), buffer.slice(0, 1));
        stream->fill(buffer.slice(1, 1), -1);
        stream->download(out, buffer);
        add(total, 1);
    });
    EXPECT_EQ(value_of(total), 0);
    EXPECT_EQ(graph.launch_count(), 2U);
    for (const int first : {1, 2}) {
        std::ranges::fill(in, first);
        stream->launch(graph);
        stream->synchronize();
        EXPECT_THAT(std::vector(out.begin(), out.end()),
                    ElementsAre(first + 10, -1, first, 7, 8, first + 10));
    }
    EXPECT_EQ(value_of(total), 2);
}

TEST_F(Graphs, ArgumentsChangeBetweenReplaysWithTheSameChecks) {
    const auto first = cell(0);
    const auto second = cell(0);
    const Graph graph = stream->record_graph([&] { add(first, 1); });
    graph.launch();
    graph.set_arguments(0, second, 5.0);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, graph.set_arguments(0, cell(0.0F), 1), "buffer of float");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, graph.set_arguments(1, first, 1), "1 launches");
    graph.launch();

    gx_device_ptr address = second.address();
    int amount = 100;
    std::array<void*, 2> parameters = {&address, &amount};
    check(gx_graph_set_params(graph.handle(), 0, parameters.data(), 2));
    graph.launch();
    EXPECT_EQ(value_of(first), 1);
    EXPECT_EQ(value_of(second), 105);
}

TEST_F(Graphs, KeepWhatTheyUseAlive) {
    const auto out = cell(0);
    const Graph graph = stream->record_graph([&] {
        const auto dropped = cell(5);
        load_kernels(gpu)["add"].launch(one_thread.on(*stream).unchecked(), dropped, 1);
        stream->copy<int>(out, dropped);
    });
    const auto might_reuse_its_place = cell(-100);
    graph.launch();
    EXPECT_EQ(value_of(out), 6);
    EXPECT_EQ(value_of(might_reuse_its_place), -100);
}

TEST_F(Graphs, RefuseToReplayOverMemoryThatWasUnregistered) {
    std::vector<int> own = {1};
    const auto out = cell(0);
    const Graph graph = stream->record_graph([&] { stream->upload(out, gpu.register_host(own)); });
    EXPECT_REFUSED(GX_ERROR_STATE, graph.launch(), "unregistered");
}

TEST_F(Graphs, WhatCannotBeRecordedIsRefusedByNameAndSpoilsNothing) {
    const auto total = cell(0);
    std::vector<int> pageable = {1};
    const Graph graph = stream->record_graph([&] {
        EXPECT_REFUSED(GX_ERROR_STATE, stream->synchronize(), "gx_stream_synchronize");
        EXPECT_REFUSED(GX_ERROR_STATE, stream->when_done(), "gx_stream_notify");
        EXPECT_REFUSED(GX_ERROR_STATE, stream->wait(gpu.create_event()), "gx_stream_wait");
        EXPECT_REFUSED(GX_ERROR_STATE, stream->upload(total, pageable), "not pinned");
        EXPECT_REFUSED(GX_ERROR_STATE, kernels["add"].run(one_thread.on(*stream), pageable, 1),
                       "gx_run");
        EXPECT_REFUSED(GX_ERROR_STATE, stream->record_graph([] {}), "already");
        add(total, 2);
    });
    graph.launch();
    EXPECT_EQ(value_of(total), 2);
    EXPECT_REFUSED(GX_ERROR_STATE, gpu.default_stream().record_graph([] {}), "default stream");
}

TEST_F(Graphs, AFailedRecordingLeavesTheStreamUsable) {
    const auto total = cell(0);
    const auto record_badly = [&] {
        add(total, 1);
        kernels["add"].launch(one_thread.on(*stream), total);
    };
    EXPECT_REFUSED(GX_ERROR_MISMATCH, stream->record_graph(record_badly), "takes 2");
    add(total, 10);
    stream->launch(stream->record_graph([] {}));
    stream->synchronize();
    EXPECT_EQ(value_of(total), 10);
}

} // namespace
} // namespace gx::test
