#include "targets.hpp"

#include "compiler/compile.hpp"
#include "platform/files.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace gx::fuzz {
namespace {

constexpr int mutants_per_seed = 500;

/// Makes the same changes on every system: the standard fixes the engine, but no distribution.
class Mutator {
public:
    std::string mutate(std::string bytes) {
        for (std::size_t changes = 1 + below(4); changes != 0 && !bytes.empty(); --changes) {
            change(bytes, below(bytes.size()), 1 + below(16));
        }
        return bytes;
    }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    void change(std::string& bytes, std::size_t place, std::size_t length) {
        constexpr std::array<char, 5> extremes{'\0', '\1', '\x7F', '\x80', '\xFF'};
        const std::string piece = bytes.substr(below(bytes.size()), length);
        const std::size_t run = std::min(length, bytes.size() - place);
        switch (below(7)) {
        case 0: bytes.resize(place); break;
        case 1: bytes.erase(place, length); break;
        case 2: bytes.insert(place, piece); break;
        case 3: bytes.replace(place, piece.size(), piece); break;
        case 4: bytes.replace(place, run, run, extremes[below(extremes.size())]); break;
        default: bytes[place] = static_cast<char>(bytes[place] ^ (1 << below(8))); break;
        }
    }

    std::mt19937 random_;
};

/// The copy has no spare room, so that a sanitizer sees a read just past its end.
bool run_exactly(const Target& target, const std::string& input) {
    const std::vector<char> copy(input.begin(), input.end());
    return target.run({copy.data(), copy.size()});
}

class Mutation : public testing::TestWithParam<Target> {};

TEST_P(Mutation, BreaksNoPromise) {
    const auto seeds = platform::list_folder(platform::Path("tests/fuzz/corpus") / GetParam().name);
    ASSERT_FALSE(seeds.empty());
    int refusals = 0;
    for (const platform::Path& seed : seeds) {
        const std::string bytes = compiler::read_source(seed).bytes;
        EXPECT_TRUE(run_exactly(GetParam(), bytes)) << seed;
        Mutator mutator;
        for (int index = 0; index < mutants_per_seed; ++index) {
            ASSERT_NO_THROW(refusals += run_exactly(GetParam(), mutator.mutate(bytes)) ? 0 : 1)
                << "mutant " << index << " of " << seed;
        }
    }
    EXPECT_GT(refusals, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Mutation, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

} // namespace
} // namespace gx::fuzz
