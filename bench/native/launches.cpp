#include "harness.hpp"

#include <thread>

namespace bench {
namespace {

constexpr int launches_per_round = 500;
constexpr int launching_threads = 8;

/// Each launch is saxpy(1, 1, one, counter), so the counter shows how many ran.
struct Tally {
    Tally(const gx::Context& gpu)
        : one(gpu.upload(std::array{1.0F})), counter(gpu.allocate<float>(1)) {}

    void reset() const {
        counter.fill(0);
        gx::check(gx_synchronize(counter.context()));
    }

    bool is_complete() const { return counter.to_vector()[0] == launches_per_round; }

    std::array<void*, 4> parameters() { return {&n, &a, &x, &y}; }

    gx::Buffer<float> one;
    gx::Buffer<float> counter;
    int n = 1;
    float a = 1;
    gx_device_ptr x = one.address();
    gx_device_ptr y = counter.address();
};

/// Makes all of a round's launches on one stream, and waits for them.
using Launcher = std::function<void()>;

template <class Launch, class Wait>
Launcher repeated(Launch launch, Wait wait) {
    return [=] {
        for (int i = 0; i < launches_per_round; ++i) {
            launch();
        }
        wait();
    };
}

Launcher bare_launcher(Rig& rig, CUfunction saxpy, Tally& tally) {
    const auto current = rig.gpu.make_current();
    CUstream stream = rig.driver.create_stream();
    return repeated(
        [=, &rig, &tally] {
            check(rig.driver.LaunchKernel(saxpy, 1, 1, 1, 32, 1, 1, 0, stream,
                                          tally.parameters().data(), nullptr));
        },
        [=, &rig] { check(rig.driver.StreamSynchronize(stream)); });
}

Launcher typed_launcher(Rig& rig, const gx::Kernel& saxpy, gx::Grid grid, Tally& tally) {
    const gx::Stream& stream = keep(rig.gpu.create_stream());
    return repeated(
        [&, on_stream = grid.on(stream)] {
            saxpy.launch(on_stream, 1, 1.0F, tally.one, tally.counter);
        },
        [&] { stream.synchronize(); });
}

Launcher plain_launcher(Rig& rig, const gx::Kernel& saxpy, gx::Grid grid, Tally& tally) {
    return repeated(
        [&, grid] {
            gx::check(gx_launch(saxpy.handle(), &grid.raw(), tally.parameters().data(), 4));
        },
        [&] { rig.gpu.synchronize(); });
}

void add_threaded_case(Rig& rig, const char* name, bool is_bare,
                       const std::function<Launcher(Tally&)>& make_launcher) {
    std::vector<Tally*> tallies;
    std::vector<Launcher> launchers;
    for (int i = 0; i < launching_threads; ++i) {
        tallies.push_back(&keep(Tally(rig.gpu)));
        launchers.push_back(make_launcher(*tallies.back()));
    }
    const auto launch_together = [=, &rig] {
        std::vector<std::jthread> threads;
        threads.reserve(launchers.size());
        for (const Launcher& launcher : launchers) {
            threads.emplace_back([&] {
                if (is_bare) {
                    rig.driver.enter();
                }
                launcher();
            });
        }
    };
    add_case({.name = name,
              .operations_per_call = launching_threads * launches_per_round,
              .work = launch_together,
              .before = [=] { std::ranges::for_each(tallies, &Tally::reset); },
              .verify = [=] { return std::ranges::all_of(tallies, &Tally::is_complete); },
              .rounds = 151},
             &rig);
}

} // namespace

void add_launch_cases(Rig& rig) {
    const gx::Kernel& saxpy = keep(rig.kernels["saxpy"]);
    CUfunction bare_saxpy = rig.bare_kernel("saxpy");
    const gx::Grid grid(1, 32);
    Tally& tally = keep(Tally(rig.gpu));
    const auto add_launch = [&](const char* name, Launcher launcher, bool is_bare = false) {
        add_case({.name = name,
                  .operations_per_call = launches_per_round,
                  .work = std::move(launcher),
                  .before = [&tally] { tally.reset(); },
                  .verify = [&tally] { return tally.is_complete(); },
                  .is_bare = is_bare,
                  .rounds = 401},
                 &rig);
    };
    add_launch("launch/driver", bare_launcher(rig, bare_saxpy, tally), true);
    add_launch("launch/gx C++", typed_launcher(rig, saxpy, grid, tally));
    add_launch("launch/gx C", plain_launcher(rig, saxpy, grid, tally));
    add_launch("launch/gx C, context current", plain_launcher(rig, saxpy, grid, tally), true);
    add_launch("launch/gx C, unchecked", plain_launcher(rig, saxpy, grid.unchecked(), tally));

    // With no threads to cover, all is done but the driver's call, whose noise would hide the rest.
    const gx::Grid nothing = gx::Grid::covering(0);
    for (const auto& [name, launcher] :
         {std::pair("overhead/gx C", plain_launcher(rig, saxpy, nothing, tally)),
          std::pair("overhead/gx C, unchecked",
                    plain_launcher(rig, saxpy, nothing.unchecked(), tally)),
          std::pair("overhead/gx C++", typed_launcher(rig, saxpy, nothing, tally))}) {
        add_case({.name = name,
                  .operations_per_call = launches_per_round,
                  .work = launcher,
                  .before = [&tally] { tally.reset(); },
                  .verify = [&tally] { return tally.counter.to_vector()[0] == 0; }},
                 &rig);
    }

    add_threaded_case(rig, "threads/driver", true,
                      [&](Tally& own) { return bare_launcher(rig, bare_saxpy, own); });
    add_threaded_case(rig, "threads/gx", false,
                      [&](Tally& own) { return typed_launcher(rig, saxpy, grid, own); });
}

} // namespace bench
