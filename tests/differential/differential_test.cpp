#include "cpu/api.hpp"
#include "differential/differential.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

namespace gx::testing_cpu {
namespace {

void expect_agreement(const std::vector<Outcome>& outcomes) {
    std::map<std::string, std::string> answers;
    std::ifstream file("tests/differential/h100.txt");
    for (std::string line; std::getline(file, line);) {
        line.erase(line.find_last_not_of('\r') + 1);
        answers[line.substr(0, line.find('\t'))] = line;
    }
    ASSERT_FALSE(outcomes.empty());
    for (const Outcome& outcome : outcomes) {
        const auto answer = answers.find(outcome.name);
        EXPECT_EQ(answer == answers.end() ? "no answer is recorded"
                                          : compare(outcome, answer->second),
                  "")
            << outcome.name;
    }
}

TEST(Differential, InstructionsAgreeWithAnH100) {
    Device device(cpu::api());
    expect_agreement(run_instructions(device));
}

TEST(Differential, TexturesAndSurfacesAgreeWithAnH100) {
    Device device(cpu::api());
    expect_agreement(run_images(device));
}

TEST(Differential, NoticesAWrongValue) {
    for (const Tolerance tolerance : {Tolerance{}, Tolerance{.relative = 0x1p-22}}) {
        Outcome outcome{"one", "f32", tolerance, {0x3F800000}};
        const std::string answer = to_answer(outcome);
        EXPECT_EQ(compare(outcome, answer), "");
        outcome.values[0] += 3;
        EXPECT_NE(compare(outcome, answer), "");
    }
}

} // namespace
} // namespace gx::testing_cpu
