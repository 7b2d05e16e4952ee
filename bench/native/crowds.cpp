// Work among very many things of its kind. These cases start with "crowd", and have a process of
// their own, since what they set up would weigh on the others.

#include "harness.hpp"

#include <cmath>
#include <random>

namespace bench {
namespace {

constexpr std::size_t live_buffers = 100'000;
constexpr std::size_t stream_count = 1000;
constexpr int turns_per_round = 10'000;

/// As many of each order of magnitude.
std::size_t random_size(std::mt19937& random, double least, double most) {
    return static_cast<std::size_t>(
        std::exp(std::uniform_real_distribution(std::log(least), std::log(most))(random)));
}

/// Each turn frees one of the live blocks and allocates another in its place. Every other turn
/// takes one of a few temporary blocks, of up to 16 MiB, and the rest any of those of up to 64 KiB.
class Churn {
public:
    using Allocate = std::function<CUdeviceptr(std::size_t bytes)>;
    using Free = std::function<void(CUdeviceptr)>;

    Churn(Allocate allocate, Free free) : allocate_(std::move(allocate)), free_(std::move(free)) {}

    void prepare() {
        while (live_.size() < live_buffers) {
            live_.push_back(allocate_(size_for(live_.size())));
        }
        turns_.clear();
        for (int turn = 0; turn < turns_per_round; ++turn) {
            const std::size_t place = random_() % (turn % 2 == 0 ? temporaries : live_buffers);
            turns_.emplace_back(place, size_for(place));
        }
    }

    void run() {
        for (const auto& [place, bytes] : turns_) {
            free_(live_[place]);
            live_[place] = allocate_(bytes);
        }
    }

    bool are_all_apart() const {
        std::vector<CUdeviceptr> sorted = live_;
        std::ranges::sort(sorted);
        return sorted.front() != 0 && std::ranges::adjacent_find(sorted) == sorted.end();
    }

private:
    static constexpr std::size_t temporaries = 16;

    std::size_t size_for(std::size_t place) {
        return random_size(random_, 256, place < temporaries ? 16 * mebibyte : 64 * kibibyte);
    }

    Allocate allocate_;
    Free free_;
    std::mt19937 random_;
    std::vector<CUdeviceptr> live_;
    std::vector<std::pair<std::size_t, std::size_t>> turns_;
};

/// Each has had a launch that may have used any memory, which is the kind that a free must mind.
void add_streams(const Rig& rig, std::vector<gx::Stream>& streams) {
    const gx::Kernel dawdle = rig.kernels["dawdle"];
    while (streams.size() < stream_count) {
        streams.push_back(rig.gpu.create_stream());
        dawdle.launch(gx::Grid(1, 1).unchecked().on(streams.back()), 0U);
    }
}

void add_allocation_case(Rig& rig, const char* name, bool is_bare, Churn& churn) {
    static auto& streams = keep(std::vector<gx::Stream>());
    add_case({.name = name,
              .operations_per_call = turns_per_round,
              .work = [&] { churn.run(); },
              .before =
                  [&] {
                      churn.prepare();
                      add_streams(rig, streams);
                  },
              .verify = [&] { return churn.are_all_apart(); },
              .is_bare = is_bare,
              .rounds = is_bare ? 5 : 15},
             &rig);
}

void add_crowded_allocation_cases(Rig& rig) {
    const auto allocate = [&](std::size_t bytes) {
        gx_device_ptr address = 0;
        gx::check(gx_alloc(rig.gpu.handle(), bytes, &address));
        return address;
    };
    const auto free = [&](CUdeviceptr address) { gx::check(gx_free(rig.gpu.handle(), address)); };
    add_allocation_case(rig, "crowd allocate/gx C", false, keep(Churn(allocate, free)));

    const auto current = rig.gpu.make_current();
    CUstream stream = rig.driver.create_stream();
    const auto take = [&rig, stream](std::size_t bytes) {
        CUdeviceptr address = 0;
        check(rig.driver.MemAllocAsync(&address, bytes, stream));
        return address;
    };
    const auto give = [&rig, stream](CUdeviceptr address) {
        check(rig.driver.MemFreeAsync(address, stream));
    };
    add_allocation_case(rig, "crowd allocate/driver's pool", true, keep(Churn(take, give)));
}

/// Times each of `usual` items, and each of ten times as many.
void add_growth_cases(Rig& rig, const std::string& name, int usual,
                      const std::function<void(int count)>& prepare,
                      const std::function<bool(int count)>& run) {
    auto& is_right = keep(false);
    for (const int count : {usual, 10 * usual}) {
        add_case({.name = "crowd " + name + ", " + (count == usual ? "usual" : "tenfold"),
                  .operations_per_call = count,
                  .work = [=, &is_right] { is_right = run(count); },
                  .before = [=] { prepare(count); },
                  .verify = [&is_right] { return is_right; },
                  .is_bare = name.ends_with("driver"),
                  .rounds = 5},
                 &rig);
    }
}

void add_graph_growth(Rig& rig) {
    const gx::Stream& stream = keep(rig.gpu.create_stream());
    const gx::Kernel& saxpy = keep(rig.kernels["saxpy"]);
    const auto& x = keep(rig.gpu.allocate<float>(1));
    auto& graph = keep(std::optional<gx::Graph>());
    const auto record = [&](int count) {
        graph = stream.record_graph([&] {
            for (int launch = 0; launch < count; ++launch) {
                saxpy.launch(gx::Grid(1, 32).on(stream), 1, 1.0F, x, x);
            }
        });
        return static_cast<int>(graph->launch_count()) == count;
    };
    add_growth_cases(rig, "graph/gx", 1000, [&](int) { graph.reset(); }, record);
}

void add_bare_graph_growth(Rig& rig) {
    const BareDriver& driver = rig.driver;
    const CUdeviceptr x = keep(rig.gpu.allocate<float>(1)).address();
    auto& graph = keep(CUgraph{});
    auto& instance = keep(CUgraphExec{});
    const auto destroy = [&](int) {
        if (instance != nullptr) {
            check(driver.GraphExecDestroy(std::exchange(instance, nullptr)));
            check(driver.GraphDestroy(graph));
        }
    };
    const auto build = [&, x, saxpy = rig.bare_kernel("saxpy")](int count) {
        int n = 1;
        float a = 1;
        CUdeviceptr address = x;
        std::array<void*, 4> parameters = {&n, &a, &address, &address};
        const CUDA_KERNEL_NODE_PARAMS launch{saxpy, 1, 1, 1, 32, 1, 1, 0, parameters.data()};
        check(driver.GraphCreate(&graph, 0));
        CUgraphNode last = nullptr;
        for (int index = 0; index < count; ++index) {
            CUgraphNode before = last;
            check(driver.GraphAddKernelNode(&last, graph, &before, index == 0 ? 0 : 1, &launch));
        }
        check(driver.GraphInstantiateWithFlags(&instance, graph, 0));
        return instance != nullptr;
    };
    add_growth_cases(rig, "graph/driver", 1000, destroy, build);
}

void add_packing_growth(Rig& rig) {
    constexpr int row_length = 16;
    auto& rows = keep(std::vector<std::vector<float>>());
    const gx::Kernel& sum = keep(rig.kernels["sum_rows"]);
    const auto make_rows = [&](int count) { rows.assign(count, std::vector(row_length, 1.0F)); };
    const auto run = [&](int count) {
        std::array<float, 1> total{};
        sum.run(gx::Grid::covering(count), std::as_const(rows), count, 1, total);
        return static_cast<int>(total[0]) == count;
    };
    add_growth_cases(rig, "pack/gx", 10'000, make_rows, run);
}

void add_finding_growth(Rig& rig) {
    auto& module = keep(std::optional<gx::Module>());
    const auto load = [&](int count) {
        std::string ptx = ".version 7.0\n.target sm_75\n.address_size 64\n";
        for (int number = 0; number < count; ++number) {
            ptx += ".visible .entry k" + std::to_string(number) + "() { ret; }\n";
        }
        module = rig.gpu.load(ptx);
    };
    const auto find_each = [&](int count) {
        bool are_right = true;
        for (int number = 0; number < count; ++number) {
            const std::string name = 'k' + std::to_string(number);
            are_right = (*module)[name].signature().name == name && are_right;
        }
        return are_right;
    };
    add_growth_cases(rig, "find/gx", 100, load, find_each);
}

} // namespace

void add_crowd_cases(Rig& rig) {
    add_crowded_allocation_cases(rig);
    add_graph_growth(rig);
    add_bare_graph_growth(rig);
    add_packing_growth(rig);
    add_finding_growth(rig);
}

} // namespace bench
