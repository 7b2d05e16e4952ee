#include "support.hpp"

#include <ctime>
#include <iostream>

namespace gx::test {
namespace {

/// The processor time of this thread, which other programs on the machine do not lengthen.
double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

double seconds_for(const std::function<void(int)>& work, int size) {
    const double start = thread_seconds();
    work(size);
    return thread_seconds() - start;
}

/// Ten times the size costs somewhat over ten times the time once it outgrows the caches. Work
/// that is quadratic costs a hundred times.
void expect_growth_in_step(int usual_size, const std::function<void(int)>& work) {
    constexpr double most = 30;
    const double usual = std::min(seconds_for(work, usual_size), seconds_for(work, usual_size));
    double tenfold = seconds_for(work, 10 * usual_size);
    if (tenfold > most * usual) {
        tenfold = std::min(tenfold, seconds_for(work, 10 * usual_size));
    }
    std::cout << usual_size << ": " << 1000 * usual << " ms, ten times that: " << 1000 * tenfold
              << " ms\n";
    EXPECT_LT(tenfold, most * usual);
}

/// `count` copies of `pattern`, each with its number in place of every '#'.
std::string numbered(int count, const std::string& pattern) {
    std::string text;
    for (int number = 0; number < count; ++number) {
        for (const char letter : pattern) {
            text += letter == '#' ? std::to_string(number) : std::string(1, letter);
        }
    }
    return text;
}

/// On the CPU device, so that all of the time is gx's own.
class TimeGrowsInStep : public testing::Test {
protected:
    Context cpu{"cpu"};
    Module kernels = cpu.load(kernel_image());
};

TEST_F(TimeGrowsInStep, WithTheRowsOfAnArgument) {
    std::vector<Row> rows(100'000, Row{{1, 2}});
    expect_growth_in_step(10'000, [&](int count) {
        const int last = rows[count - 1].values.back();
        const std::span some(rows.data(), count);
        kernels["double_rows"].run(one_thread, some, 0);
        EXPECT_EQ(rows[count - 1].values.back(), last);
    });
}

TEST_F(TimeGrowsInStep, WithTheKernelsOfAModule) {
    expect_growth_in_step(300, [&](int count) {
        const Module module = cpu.load(
            ptx_preamble + numbered(count, ".global .u32 v#;\n"
                                           ".visible .entry k#(.param .u64 p) { ret; }\n"));
        EXPECT_EQ(module.kernels().size(), count);
    });
}

TEST_F(TimeGrowsInStep, WithTheKernelsThatAreFoundByName) {
    expect_growth_in_step(300, [&](int count) {
        const Module module =
            cpu.load(ptx_preamble + numbered(count, ".visible .entry k#() { ret; }\n"));
        for (int number = 0; number < count; ++number) {
            const std::string name = "k" + std::to_string(number);
            EXPECT_EQ(module[name].signature().name, name);
        }
    });
}

TEST_F(TimeGrowsInStep, WithTheLengthOfAKernel) {
    expect_growth_in_step(1000, [&](int count) {
        const std::string body =
            numbered(count, "add.u32 %r#, %r0, #;\n@%p bra L#;\nmul.lo.u32 %r0, %r#, 3;\nL#:\n");
        const Module module =
            cpu.load(ptx_preamble + ".visible .entry k() {\n.reg .pred %p;\n.reg .u32 %r<" +
                     std::to_string(count) + ">;\n" + body + "ret;\n}\n");
        EXPECT_EQ(module.kernels().size(), 1U);
    });
}

TEST_F(TimeGrowsInStep, WithLiveAllocations) {
    expect_growth_in_step(1000, [&](int count) {
        std::vector<Buffer<int>> buffers(count);
        std::ranges::generate(buffers, [&] { return cpu.allocate<int>(1); });
        EXPECT_EQ(cpu.memory().live_allocations, count);
    });
}

TEST_F(TimeGrowsInStep, WithTheLaunchesOfAGraph) {
    const Stream stream = cpu.create_stream();
    const Kernel add = kernels["add"];
    const auto total = cpu.allocate<int>(1);
    expect_growth_in_step(1000, [&](int count) {
        const Graph graph = stream.record_graph([&] {
            for (int launch = 0; launch < count; ++launch) {
                add.launch(one_thread.on(stream), total, 1);
            }
        });
        EXPECT_EQ(graph.launch_count(), count);
    });
}

} // namespace
} // namespace gx::test
