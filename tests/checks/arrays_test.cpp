#include "checks/support.hpp"

namespace gx::test {
namespace {

using Overruns = PlainKernelTest;

// Whole multiples of the alignment, so that nothing lies between the two on the device.
struct Pair {
    std::vector<int> first = std::vector<int>(8);
    std::vector<int> second = std::vector<int>(8);
};
GX_STRUCT(Pair, first, second);

TEST_F(Overruns, FromOneArrayOfARunIntoTheNext) {
    Pair pair;
    kernel("put_between").run(one_thread, pair.first, pair.second, 7);
    EXPECT_REFUSED(GX_ERROR_FAULT,
                   kernel("put_between").run(one_thread, pair.first, pair.second, 9), "overrun",
                   "4 bytes past the end of argument 1 'first', which has 32 bytes",
                   "in argument 2 'second'", line_of("= second[0]").c_str());
}

TEST_F(Overruns, InAnAsynchronousRun) {
    Pair pair;
    const Stream stream = cpu.create_stream();
    const auto run = [&](int index) {
        kernel("put_in_pair").run_async(one_thread.on(stream), pair, index).get();
    };
    run(7);
    EXPECT_EQ(pair.first[7], 1);
    EXPECT_REFUSED(GX_ERROR_FAULT, run(8), "overrun", "past the end of argument 1 'pair.first'");
}

TEST_F(Overruns, FromOneSliceIntoTheNext) {
    const auto whole = zeros(16);
    const auto launch = [&](int index) {
        kernel("put_between").launch(one_thread, whole.slice(8, 8), whole.slice(0, 8), index);
    };
    EXPECT_EQ(finding(cpu, [&] { launch(0); }), "");
    EXPECT_THAT(finding(cpu, [&] { launch(-1); }), HasSubstr("4 bytes before argument 1 'first'"));
}

TEST_F(Overruns, ThroughAPointerInAStruct) {
    for (const char* const name : {"put_in_pair", "put_in_copy"}) {
        reopen();
        Pair pair;
        kernel(name).run(one_thread, pair, 7);
        EXPECT_EQ(pair.first[7], 1);
        EXPECT_REFUSED(GX_ERROR_FAULT, kernel(name).run(one_thread, pair, 8), "overrun",
                       "past the end of argument 1 'pair.first'");
    }
}

TEST_F(Overruns, InAMirror) {
    for (const char* const name : {"put_in_pair", "put_in_copy"}) {
        for (const int index : {8, 4000}) {
            reopen();
            const Mirror mirror = kernel(name).mirror(0, Pair());
            EXPECT_EQ(finding(cpu, [&] { kernel(name).launch(one_thread, mirror, 7); }), "");
            EXPECT_THAT(finding(cpu, [&] { kernel(name).launch(one_thread, mirror, index); }),
                        HasSubstr("past the end of argument 1 'pair.first'"))
                << name;
        }
    }
}

TEST_F(Overruns, InAGraphWhoseArgumentsHaveChanged) {
    const auto whole = zeros(64);
    const Stream stream = cpu.create_stream();
    const Graph graph = stream.record_graph(
        [&] { kernel("put").launch(one_warp.on(stream), whole.slice(0, 32), 1); });
    EXPECT_EQ(finding(cpu, [&] { stream.launch(graph); }), "");
    graph.set_arguments(0, whole.slice(0, 31), 1);
    EXPECT_THAT(finding(cpu, [&] { stream.launch(graph); }), HasSubstr("argument 1 'to'"));
}

TEST_F(Overruns, ABareAddressMayReachAllOfItsAllocation) {
    const auto whole = zeros(16);
    gx_device_ptr middle = whole.slice(8, 1).address();
    int index = -8;
    std::array<void*, 3> parameters{&middle, &middle, &index};
    check(gx_launch(kernel("put_between").handle(), &one_thread.raw(), parameters.data(), 3));
    EXPECT_EQ(finding(cpu, [] {}), "");
}

} // namespace
} // namespace gx::test
