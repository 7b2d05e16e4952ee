#include "checks/support.hpp"

namespace gx::test {
namespace {

/// A buffer, and two streams that know nothing of each other.
class Hazards : public PlainKernelTest {
protected:
    using Between = std::function<void(const Stream& first, const Stream& second)>;

    /// Writes on one stream, does `between`, and reads on the other.
    std::string write_then_read(const Between& between) {
        reopen();
        const auto data = zeros(32);
        const auto out = zeros(32);
        const Stream first = cpu.create_stream();
        const Stream second = cpu.create_stream();
        const Kernel twice = kernel("twice");
        return finding(cpu, [&] {
            kernel("put").launch(one_warp.on(first), data, 1);
            between(first, second);
            twice.launch(one_warp.on(second), data, out);
        });
    }
};

TEST_F(Hazards, NameBothKernelsTheirArgumentsAndTheirLines) {
    EXPECT_THAT(write_then_read([](auto&, auto&) {}),
                AllOf(HasSubstr("hazard between streams"),
                      HasSubstr("kernel 'put' wrote argument 1 'to' at "),
                      HasSubstr("kernel 'twice' read argument 1 'from' at "),
                      HasSubstr(line_of("= value")), HasSubstr(line_of("2 * from"))));
}

TEST_F(Hazards, AreOrderedByEventsAndByWhatTheHostHasSeen) {
    const Between orders[] = {
        [&](auto& first, auto& second) {
            const Event event = cpu.create_event();
            first.record(event);
            second.wait(event);
        },
        [&](auto& first, auto& second) {
            const Stream third = cpu.create_stream();
            const Event event = cpu.create_event();
            first.record(event);
            third.wait(event);
            third.record(event);
            second.wait(event);
        },
        [&](auto& first, auto&) {
            const Stream third = cpu.create_stream();
            const Event event = cpu.create_event();
            first.record(event);
            third.wait(event);
            third.synchronize();
        },
        [&](auto& first, auto&) {
            const Event event = cpu.create_event();
            first.record(event);
            event.synchronize();
        },
        [](auto& first, auto&) {
            while (!first.is_done()) {
            }
        },
        [](auto& first, auto&) { first.synchronize(); },
        [](auto& first, auto&) { first.when_done().get(); },
        [&](auto&, auto&) { cpu.synchronize(); },
    };
    for (const Between& order : orders) {
        EXPECT_EQ(write_then_read(order), "") << "order " << &order - orders;
    }
}

TEST_F(Hazards, AreFoundThoughTheFirstHasLongEnded) {
    const auto data = zeros(32);
    const auto flag = cpu.allocate_host<int>(32, HostKind::mapped);
    flag[0] = 0;
    const Stream first = cpu.create_stream();
    const Stream second = cpu.create_stream();
    const std::string report = finding(cpu, [&] {
        first.fill(data, 1);
        kernel("put").launch(one_thread.on(first), flag, 1);
        while (std::atomic_ref(flag[0]).load() == 0) {
        }
        second.fill(data.slice(31, 1), 2);
    });
    EXPECT_THAT(report, AllOf(HasSubstr("a fill wrote, and a fill wrote"), HasSubstr("byte 124")));
}

TEST_F(Hazards, OfCopiesOfOrdinaryMemoryAreInTheUsersBuffersAlone) {
    const std::vector<int> ones(32, 1);
    const auto data = zeros(32);
    const auto other = zeros(32);
    const auto flag = cpu.allocate_host<int>(32, HostKind::mapped);
    const Stream first = cpu.create_stream();
    const Stream second = cpu.create_stream();
    // The second upload may well go through the slot that the first has left.
    const auto upload_both = [&](DeviceSpan<int> to) {
        flag[0] = 0;
        first.upload(data, ones);
        kernel("put").launch(one_thread.on(first), flag, 1);
        while (std::atomic_ref(flag[0]).load() == 0) {
        }
        second.upload(to, ones);
    };
    for (int round = 0; round < 20; ++round) {
        EXPECT_EQ(finding(cpu, [&] { upload_both(other); }), "");
    }
    EXPECT_THAT(finding(cpu, [&] { upload_both(data); }),
                HasSubstr("a copy wrote, and a copy wrote"));
}

TEST_F(Hazards, AnEventThatWasRecordedTooEarlyOrdersNothing) {
    const auto data = zeros(32);
    const auto host = cpu.allocate_host<int>(32);
    const Stream first = cpu.create_stream();
    const Stream second = cpu.create_stream();
    const Event event = cpu.create_event();
    const std::string report = finding(cpu, [&] {
        first.record(event);
        kernel("put").launch(one_warp.on(first), data, 1);
        second.wait(event);
        second.download(host, data);
    });
    EXPECT_THAT(report, AllOf(HasSubstr("hazard"), HasSubstr("a copy read")));
}

TEST_F(Hazards, AReaderThatRunsFirstIsStillAHazardAndNotAnUnsetRead) {
    const auto data = cpu.allocate<int>(32);
    const auto gate = cpu.allocate_host<int>(32, HostKind::mapped);
    gate[0] = 0;
    const Stream first = cpu.create_stream();
    const Stream second = cpu.create_stream();
    const auto marks = cpu.allocate_host<int>(32, HostKind::mapped);
    marks[0] = 0;
    const std::string report = finding(cpu, [&] {
        kernel("wait_for").launch(one_thread.on(first), gate);
        kernel("put").launch(one_warp.on(first), data, 1);
        kernel("twice").launch(one_warp.on(second), data, marks);
        while (std::atomic_ref(marks[0]).load() == 0) {
        }
        std::atomic_ref(gate[0]).store(1);
    });
    EXPECT_THAT(report, HasSubstr("hazard between streams"));
}

TEST_F(Hazards, SharedReadsAtomicsAndNeighboursAreNone) {
    const auto data = zeros(64);
    const auto out = zeros(64);
    const auto counter = zeros(1);
    const Stream streams[] = {cpu.create_stream(), cpu.create_stream()};
    for (std::size_t index = 0; index < 2; ++index) {
        kernel("twice").launch(Grid(1, 3).on(streams[index]), data, out.slice(3 * index, 3));
        kernel("count").launch(one_warp.on(streams[index]), counter);
    }
    cpu.synchronize();
    EXPECT_THAT(counter.to_vector(), ElementsAre(64));
}

TEST_F(Hazards, MemoryThatIsFreedAndAllocatedAgainIsNone) {
    const Stream streams[] = {cpu.create_stream(), cpu.create_stream()};
    const std::vector<int> large(1 << 20, 1);
    for (int round = 0; round < 12; ++round) {
        const auto data = cpu.allocate<int>(large.size());
        streams[round % 2].upload(data, large);
        kernel("twice").launch(one_warp.on(streams[round % 2]), data, data);
    }
    EXPECT_EQ(finding(cpu, [] {}), "");
}

TEST_F(Hazards, AreFoundBetweenTheBranchesOfAGraph) {
    for (const bool is_joined : {true, false}) {
        reopen();
        const auto data = zeros(32);
        const auto out = zeros(32);
        const Stream first = cpu.create_stream();
        const Stream second = cpu.create_stream();
        const Event event = cpu.create_event();
        const Graph graph = first.record_graph([&] {
            first.record(event);
            second.wait(event);
            kernel("put").launch(one_warp.on(second), data, 1);
            second.record(event);
            if (is_joined) {
                first.wait(event);
            }
            kernel("twice").launch(one_warp.on(first), data, out);
            first.wait(event);
        });
        const std::string report = finding(cpu, [&] {
            first.launch(graph);
            second.launch(graph);
        });
        if (is_joined) {
            EXPECT_EQ(report, "");
        } else {
            EXPECT_THAT(report, AllOf(HasSubstr("recorded into a graph"), HasSubstr("'from'")));
        }
    }
}

TEST_F(Hazards, TakeInTheMathFunctions) {
    const auto x = cpu.upload(std::vector<float>(8, 1));
    const Stream first = cpu.create_stream();
    const Stream second = cpu.create_stream();
    const std::string report = finding(cpu, [&] {
        blas::scal(2, x, first);
        second.fill(x, 0);
    });
    EXPECT_THAT(report, HasSubstr("a math function wrote"));
}

} // namespace
} // namespace gx::test
