#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <iostream>

namespace bench {
namespace {

void run_round(benchmark::State& state, const Case& timed, const Rig* rig) {
    std::optional<decltype(rig->gpu.make_current())> current;
    if (timed.is_bare) {
        current.emplace(rig->gpu.make_current());
    }
    if (timed.needs_warming) {
        timed.before();
        timed.work(); // Wakes the clocks, and makes what is made on first need.
    }
    timed.before();
    while (state.KeepRunning()) {
        timed.work();
        if (timed.seconds) {
            state.SetIterationTime(timed.seconds());
        }
    }
    state.counters["operations"] = timed.operations_per_call;
    if (!timed.verify()) {
        state.SkipWithError("the result is wrong");
    }
}

} // namespace

Rig::Rig() {
    // The driver's pool at its documented best: it keeps what is freed.
    const auto current = gpu.make_current();
    CUmemoryPool pool = nullptr;
    cuuint64_t keep_all = ~cuuint64_t{0};
    check(driver.DeviceGetDefaultMemPool(&pool, 0));
    check(driver.MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all));
}

CUfunction Rig::bare_kernel(const std::string& name) const {
    const auto current = gpu.make_current();
    const auto program = gx::Program::build(kernel_file, {}, std::array{gpu.info().architecture});
    return driver.load(
        {reinterpret_cast<const char*>(program.image().data()), program.image().size()},
        kernels[name].signature().symbol);
}

void add_case(Case timed, const Rig* rig) {
    const Case& kept = keep(std::move(timed));
    auto* const added =
        benchmark::RegisterBenchmark(kept.name.c_str(), run_round, std::cref(kept), rig)
            ->Iterations(kept.calls)
            ->Repetitions(kept.rounds)
            ->MeasureProcessCPUTime();
    if (kept.seconds) {
        added->UseManualTime();
    } else {
        added->UseRealTime();
    }
}

} // namespace bench

int main(int argc, char** argv) try {
    std::string shuffle = "--benchmark_enable_random_interleaving=true";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.begin() + 1, shuffle.data());
    ++argc;
    benchmark::Initialize(&argc, arguments.data());
    if (benchmark::ReportUnrecognizedArguments(argc, arguments.data())) {
        return 2;
    }
    if (const gx_device_info first = gx::devices().front(); first.is_gpu != 0) {
        benchmark::AddCustomContext("gpu", first.name);
        auto& rig = *new bench::Rig();
        bench::add_copy_cases(rig);
        bench::add_concurrency_cases(rig);
        bench::add_crowd_cases(rig);
        bench::add_launch_cases(rig);
        bench::add_nesting_cases(rig);
        bench::add_setup_cases(rig);
    }
    bench::add_cpu_device_cases();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
