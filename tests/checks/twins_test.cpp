#include "checks/support.hpp"

#include <fstream>
#include <map>
#include <regex>

namespace gx::test {
namespace {

/// A kernel of tests/checks/kernels, as its comments describe it. See arguments.cuh there.
struct Twins {
    std::string file;
    std::string kernel;
    unsigned blocks = 0;
    unsigned threads = 0;
    std::vector<std::string> words;
    std::vector<std::string> lines;

    friend void PrintTo(const Twins& twins, std::ostream* out) { *out << twins.kernel; }
};

std::string path_of(const std::string& file) {
    return "tests/checks/kernels/" + file;
}

std::vector<Twins> read_twins() {
    const std::regex header(R"(// <<<(\d+), (\d+)>>> (.*))");
    const std::regex name(R"(KERNEL\((\w+)\).*)");
    const std::regex bar(R"( \| )");
    std::vector<Twins> all;
    for (const std::string file : {"barriers.cu", "overruns.cu", "races.cu", "unset.cu"}) {
        std::ifstream source(path_of(file));
        Twins next;
        int number = 0;
        for (std::string line; std::getline(source, line);) {
            ++number;
            if (std::smatch found; std::regex_match(line, found, header)) {
                next.blocks = static_cast<unsigned>(std::stoi(found[1]));
                next.threads = static_cast<unsigned>(std::stoi(found[2]));
                next.words.assign(
                    std::sregex_token_iterator(found[3].first, found[3].second, bar, -1), {});
            } else if (std::regex_match(line, found, name)) {
                next.kernel = found[1];
            } else if (line.ends_with("// here")) {
                next.lines.push_back(file + ':' + std::to_string(number));
            } else if (line == "}" && !next.kernel.empty()) {
                next.file = file;
                all.push_back(std::exchange(next, {}));
            }
        }
    }
    return all;
}

std::string report_on(const Twins& twins, bool is_wrong, CpuChecks checks = CpuChecks::all) {
    static std::map<std::pair<std::string, bool>, std::vector<std::byte>> compiled;
    std::vector<std::byte>& image = compiled[{twins.file, is_wrong}];
    if (image.empty()) {
        const Program program =
            Program::build(path_of(twins.file), {.defines = {is_wrong ? "WRONG=1" : "WRONG=0"}});
        image.assign(program.image().begin(), program.image().end());
    }
    const Context cpu = checked_device(checks);
    const auto in = cpu.upload(counting<int>(4096));
    const auto out = cpu.upload(std::vector<int>(4096));
    const auto fresh = cpu.allocate<int>(4096);
    const auto whole = cpu.upload(std::vector<int>(256));
    return finding(cpu, [&] {
        cpu.load(image)[twins.kernel].launch(
            Grid(twins.blocks, twins.threads).with_shared_bytes(128), in, out, fresh,
            whole.slice(64, 64));
    });
}

class KernelTwins : public CheckedTest, public testing::WithParamInterface<Twins> {};

TEST_P(KernelTwins, TheWrongOneIsReportedAtItsLines) {
    const Twins& twins = GetParam();
    const std::string report = report_on(twins, true);
    EXPECT_THAT(report, AllOf(HasSubstr("Kernel '" + twins.kernel + "'"), HasSubstr(", thread (")));
    for (const std::string& word : twins.words) {
        EXPECT_THAT(report, HasSubstr(word));
    }
    ASSERT_FALSE(twins.lines.empty());
    for (const std::string& line : twins.lines) {
        EXPECT_TRUE(std::regex_search(report, std::regex(line + "\\b"))) << line << ": " << report;
    }
}

TEST_P(KernelTwins, TheSoundOnePasses) {
    EXPECT_EQ(report_on(GetParam(), false), "");
}

INSTANTIATE_TEST_SUITE_P(All, KernelTwins, testing::ValuesIn(read_twins()),
                         [](const auto& given) { return given.param.kernel; });

using EachCheck = CheckedTest;

TEST_F(EachCheck, WorksAloneAndCanBeTurnedOff) {
    const std::map<std::string, CpuChecks> owners = {
        {"no_syncwarp", CpuChecks::races},
        {"plain_sum_of_blocks", CpuChecks::races},
        {"warp_synchronous_sum", CpuChecks::warp_synchronous},
        {"halo_is_never_loaded", CpuChecks::unset},
        {"sum_into_fresh_memory", CpuChecks::unset},
        {"write_past_a_slice", CpuChecks::overruns},
        {"barrier_in_a_branch", CpuChecks::barriers},
        {"shuffle_from_a_lane_that_has_exited", CpuChecks::barriers}};
    const std::vector<Twins> all = read_twins();
    EXPECT_GE(all.size(), 40U);
    for (const auto& [kernel, check] : owners) {
        const auto twins = std::ranges::find(all, kernel, &Twins::kernel);
        ASSERT_NE(twins, all.end()) << kernel;
        EXPECT_THAT(report_on(*twins, true, check), HasSubstr(twins->words.front()));
        EXPECT_EQ(report_on(*twins, true, ~check), "") << kernel;
    }
}

} // namespace
} // namespace gx::test
