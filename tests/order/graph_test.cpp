#include "support.hpp"

namespace gx::test {
namespace {

using Recordings = OrderTest;
using Mirrors = OrderTest;
GX_ON_BOTH_DEVICES(Recordings);
GX_ON_BOTH_DEVICES(Mirrors);

struct OverBuffer {
    DeviceSpan<std::uint32_t> values;
    std::uint32_t count = 1;
    std::uint32_t step = 1;
    std::uint32_t turns = 0;
};
GX_STRUCT(OverBuffer, values, count, step, turns);

struct World {
    std::vector<State> parts;
    State main;
    Words extra;
};
GX_STRUCT(World, parts, main, extra);

Graph record_launch(const Rig& rig, const Kernel& kernel, const Mirror& mirror) {
    const Stream stream = rig.gpu.create_stream();
    return stream.record_graph([&] { kernel.launch(one_thread.on(stream), mirror); });
}

TEST_P(Recordings, SeeAMirrorsNewDataThroughAPointerOrRefuse) {
    on_device([](const char* device) {
        const Rig rig(device);
        State state{.values = {1, 2}};
        const Mirror mirror = rig.advance.mirror(0, state);
        const Graph graph = record_launch(rig, rig.advance, mirror);
        mirror.push(State{.values = {10, 20}, .step = 5});
        graph.launch();
        mirror.pull(state);
        EXPECT_THAT(state.values, ElementsAre(15, 25));

        state = {.values = {1, 2, 3}};
        mirror.push(state);
        EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { graph.launch(); }), HasSubstr("other lengths"));
        graph.set_arguments(0, mirror);
        graph.launch();
        mirror.pull(state);
        EXPECT_THAT(state.values, ElementsAre(2, 3, 4));
    });
}

TEST_P(Recordings, NeverMixAMirrorsOldFieldsWithItsNewArrays) {
    on_device([](const char* device) {
        const Rig rig(device);
        State state{.values = {1}};
        const Mirror mirror = rig.advance_copy.mirror(0, state);
        const Graph graph = record_launch(rig, rig.advance_copy, mirror);
        mirror.push(State{.values = {10}});
        graph.launch();
        mirror.pull(state);
        EXPECT_THAT(state.values, ElementsAre(11));

        state.step = 5;
        mirror.push_field("step", state);
        EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { graph.launch(); }), HasSubstr("by value"));
        graph.set_arguments(0, mirror);
        mirror.push(State{.values = {10}, .step = 6});
        EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { graph.launch(); }), HasSubstr("by value"));
    });
}

TEST_P(Recordings, FollowAMirrorToAnotherBuffer) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Mirror mirror = rig.advance.mirror(0, OverBuffer{rig.filled(1, 10)});
        const Graph by_pointer = record_launch(rig, rig.advance, mirror);
        const Graph by_value = record_launch(rig, rig.advance_copy, mirror);
        const auto second = rig.filled(1, 20);
        mirror.push(OverBuffer{second});
        const auto in_the_firsts_place = rig.filled(1, 30);
        by_pointer.launch();
        EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { by_value.launch(); }), HasSubstr("by value"));
        EXPECT_THAT(second.to_vector(), ElementsAre(21));
        EXPECT_THAT(in_the_firsts_place.to_vector(), ElementsAre(30));
    });
}

TEST_P(Recordings, WarnOfALaunchThatNamesNoStream) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream stream = rig.gpu.create_stream();
        const auto cell = rig.filled(1, 0);
        const auto launch = [&](const Grid& grid) { rig.mix.launch(grid, cell, cell, 1U, 1U, 0U); };
        std::vector<std::string> warnings;
        check(gx_set_log_callback(
            [](void* all, const char* text) {
                static_cast<decltype(warnings)*>(all)->push_back(text);
            },
            &warnings));
        stream.record_graph([&] {
            launch(one_thread.on(rig.gpu.default_stream()));
            std::async(std::launch::async, launch, one_thread).get();
            EXPECT_TRUE(warnings.empty());
            launch(one_thread);
        });
        launch(one_thread);
        check(gx_set_log_callback(nullptr, nullptr));
        EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("mix"), HasSubstr("not recorded"))));
    });
}

TEST_P(Recordings, ForkAndJoinAtEvents) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Stream first = rig.gpu.create_stream();
        const Stream second = rig.gpu.create_stream();
        const Event event = rig.gpu.create_event();
        const auto left = rig.filled(1, 0);
        const auto right = rig.filled(1, 0);
        const Graph graph = first.record_graph([&] {
            first.fill(left, 1);
            first.fill(right, 2);
            first.record(event);
            second.wait(event);
            rig.mix.launch(one_thread.on(first), left, left, 1U, 0U, 0U);
            rig.mix.launch(one_thread.on(second), right, right, 1U, 0U, 10'000U);
            second.record(event);
            first.wait(event);
            first.wait(event);
            rig.mix.launch(one_thread.on(first), left, right, 1U, 0U, 0U);

            const auto refused = [](auto action) { return refusal(GX_ERROR_STATE, action); };
            EXPECT_THAT(refused([&] { event.synchronize(); }), HasSubstr("into a graph"));
            EXPECT_THAT(refused([&] { second.synchronize(); }), HasSubstr("cannot be recorded"));
            EXPECT_THAT(refused([&] { rig.gpu.default_stream().wait(event); }),
                        HasSubstr("default"));
            EXPECT_THAT(refused([&] { detail::ask<gx_graph>(gx_graph_end, second.handle()); }),
                        HasSubstr("where it began"));
        });
        EXPECT_THAT(right.to_vector(), ElementsAre(0));
        EXPECT_EQ(graph.launch_count(), 3U);
        second.launch(graph);
        second.synchronize();
        EXPECT_THAT(left.to_vector(), ElementsAre(3 * 4 + 8));
        EXPECT_THAT(refusal(GX_ERROR_STATE, [&] { second.wait(event); }), HasSubstr("again"));
    });
}

TEST_P(Mirrors, KeepTheirArraysWhenOneScalarChanges) {
    on_device([](const char* device) {
        const Rig rig(device);
        State state{.values = {0, 1000}};
        const Mirror mirror = rig.advance.mirror(0, state);
        for (int turn = 0; turn < 100; ++turn) {
            rig.advance.launch(one_thread, mirror);
        }
        state.step = 5;
        mirror.push_field("Step", state);
        rig.advance.launch(one_thread, mirror);
        mirror.pull_field("turns", state);
        EXPECT_EQ(state, (State{.values = {0, 1000}, .step = 5, .turns = 101}));
        mirror.pull_field("values", state);
        EXPECT_THAT(state.values, ElementsAre(105, 1105));
    });
}

TEST_P(Mirrors, MoveAFieldWithAllThatItPointsTo) {
    on_device([](const char* device) {
        const Rig rig(device);
        const Kernel advance = rig.module["advance_world"];
        World world{{State{{1}}, State{{2}}}, State{{3}}, {4}};
        const Mirror mirror = advance.mirror(0, world);
        advance.launch(one_thread, mirror);
        world.parts[1] = {.values = {20}, .turns = 7};
        world.main.values = {30};
        world.extra = {40};
        mirror.push_field("parts", world);
        mirror.push_field("main.values", world);
        advance.launch(one_thread, mirror);
        mirror.pull(world);
        EXPECT_EQ(world.parts[1], (State{.values = {21}, .turns = 8}));
        EXPECT_EQ(world.main, (State{.values = {31}, .turns = 2}));
        EXPECT_THAT(world.extra, ElementsAre(6));

        const auto push = [&](gx_status status, const char* field) {
            return refusal(status, [&] { mirror.push_field(field, world); });
        };
        EXPECT_THAT(push(GX_ERROR_NOT_FOUND, "mian"),
                    AllOf(HasSubstr("'mian'"), HasSubstr("main")));
        EXPECT_THAT(push(GX_ERROR_NOT_FOUND, "parts.step"), HasSubstr("not a struct"));
        EXPECT_THAT(push(GX_ERROR_NOT_FOUND, "main."), HasSubstr("no field"));
        world.extra = {1, 2};
        EXPECT_THAT(push(GX_ERROR_MISMATCH, "extra"), HasSubstr("other lengths"));
    });
}

} // namespace
} // namespace gx::test
