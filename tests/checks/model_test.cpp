#include "checks/support.hpp"

#include <random>

// Random scripts, against a model that gives each thread a full vector clock and compares every
// pair of accesses. Each script is sound, or becomes racy by one access of one thread.

namespace gx::test {
namespace {
namespace model {

constexpr int block_threads = 64;
constexpr int threads = 3 * block_threads;
constexpr int memory_bytes = 1024;

enum Kind : std::uint8_t { read, write, count, sync_block, sync_warp, sync_lanes, signal };

using Clock = std::array<int, threads>;

struct Access {
    int thread;
    int time;
    Kind kind;
    int value;
};

class Script {
public:
    Script(unsigned seed, bool is_intricate, bool may_race) : random_(seed), may_race_(may_race) {
        for (int thread = 0; thread < threads; ++thread) {
            clocks_[thread][thread] = 1;
        }
        for (; length < 12; ++length) {
            const int choice = below(is_intricate ? 12 : 9);
            const auto kind = static_cast<Kind>(choice < 7 ? choice % 3 : std::min(choice - 4, 6));
            add_step(kind);
        }
    }

    std::vector<int> steps;
    int length = 0;
    bool is_racy = false;

private:
    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

    void add_step(Kind kind) {
        const std::size_t start = steps.size();
        steps.resize(start + 3 + std::size_t{2} * threads, -1);
        const std::span step = std::span(steps).subspan(start);
        step[0] = kind;
        if (kind <= count) {
            add_accesses(kind, step);
        } else if (kind == signal) {
            step[1] = below(threads);
            step[2] = below(threads);
            learn(clocks_[step[2]], clocks_[step[1]]);
            ++clocks_[step[1]][step[1]];
        } else {
            const int width = kind == sync_block  ? block_threads
                              : kind == sync_warp ? 32
                                                  : 2 << below(4);
            for (int first = 0; first < threads; first += width) {
                meet(first, width);
                std::fill_n(&step[3 + threads + first], width,
                            static_cast<int>(((1ULL << width % 64) - 1) << first % 32));
            }
        }
    }

    static void learn(Clock& clock, const Clock& other) {
        for (int thread = 0; thread < threads; ++thread) {
            clock[thread] = std::max(clock[thread], other[thread]);
        }
    }

    void meet(int first, int width) {
        Clock all{};
        for (int thread = first; thread < first + width; ++thread) {
            learn(all, clocks_[thread]);
        }
        for (int thread = first; thread < first + width; ++thread) {
            clocks_[thread] = all;
            ++clocks_[thread][thread];
        }
    }

    void add_accesses(Kind kind, std::span<int> step) {
        const int size = kind == count ? 4 : std::array{1, 4, 4, 8}[below(4)];
        const bool is_shared = below(2) == 0;
        const int stride = std::array{0, 1, 1, 2, 3, 17, -1}[below(7)];
        const int start = below(2) * below(8);
        const int rarity = std::array{1, 1, 2, 16}[below(4)];
        const int value = below(2);
        step[1] = size;
        step[2] = is_shared ? 1 : 0;
        for (int thread = 0; thread < threads; ++thread) {
            const int element = stride < 0 ? below(memory_bytes) : start + thread * stride;
            const int place = element * size % memory_bytes;
            const int memory = is_shared ? 1 + thread / block_threads : 0;
            const auto bytes = std::span(history_[memory]).subspan(place, size);
            const Access access{thread, clocks_[thread][thread], kind, below(16) == 0 ? 2 : value};
            if (below(rarity) == 0 && admit(access, bytes)) {
                step[3 + thread] = place;
                step[3 + threads + thread] = access.value;
            }
        }
    }

    bool admit(const Access& access, std::span<std::vector<Access>> bytes) {
        bool races = false;
        for (const std::vector<Access>& byte : bytes) {
            for (const Access& earlier : byte) {
                const bool is_harmless = earlier.kind == access.kind &&
                                         (access.kind != write || earlier.value == access.value);
                if (is_harmless || earlier.time <= clocks_[access.thread][earlier.thread]) {
                    continue;
                }
                races = true;
                // A read of the thread's own store may be let off, so it is left out.
                const Access& reader = access.kind == read ? access : earlier;
                const auto is_own_store = [&](const Access& other) {
                    return other.kind == write && other.thread == reader.thread;
                };
                if (reader.kind == read && std::ranges::any_of(byte, is_own_store)) {
                    return false;
                }
            }
        }
        if (races && (is_racy || !may_race_ || below(60) != 0)) {
            return false;
        }
        is_racy = is_racy || races;
        for (std::vector<Access>& byte : bytes) {
            byte.push_back(access);
        }
        return true;
    }

    std::mt19937 random_;
    bool may_race_;
    std::vector<Clock> clocks_ = std::vector<Clock>(threads);
    std::array<std::array<std::vector<Access>, memory_bytes>, 4> history_; ///< Global, then shared.
};

} // namespace model

using RaceModel = CheckedTest;

TEST_F(RaceModel, AgreesOnRandomScripts) {
    const char* const wanted = std::getenv("GX_RACE_SCRIPTS");
    const unsigned scripts = wanted != nullptr ? static_cast<unsigned>(std::stoul(wanted)) : 120;
    const Program program = Program::build("tests/checks/kernels/scripted.cu");
    unsigned racy = 0;
    for (unsigned seed = 0; seed < scripts; ++seed) {
        const bool is_intricate = seed % 2 == 0;
        const model::Script script(seed, is_intricate, seed % 4 >= 2);
        const Context own = checked_device(~CpuChecks::unset);
        const auto steps = own.upload(script.steps);
        const auto memory = own.allocate<char>(model::memory_bytes);
        const auto flags = own.upload(std::vector<int>(16));
        const auto seen = own.allocate<int>(model::threads);
        const Kernel follow =
            own.load(program.image())[is_intricate ? "follow<true>" : "follow<false>"];
        const std::string report = finding(own, [&] {
            follow.launch(Grid(3, model::block_threads).with_shared_bytes(model::memory_bytes),
                          steps, script.length, memory, flags, seen);
        });
        if (script.is_racy) {
            ++racy;
            EXPECT_THAT(report, HasSubstr("has a race")) << "seed " << seed;
        } else {
            EXPECT_EQ(report, "") << "seed " << seed;
        }
    }
    EXPECT_GT(racy, scripts / 4);
}

} // namespace
} // namespace gx::test
