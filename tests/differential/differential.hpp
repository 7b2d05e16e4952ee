#pragma once

#include "cpu/device.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gx::testing_cpu {

/// How far a result may lie from the GPU's: within either bound. All zero demands the same bits.
struct Tolerance {
    double relative = 0;
    double absolute = 0;

    bool is_exact() const { return relative == 0 && absolute == 0; }
};

/// What one generated kernel computed.
struct Outcome {
    std::string name;
    std::string type; ///< Of each value, such as "f32".
    Tolerance tolerance;
    std::vector<std::uint64_t> values;
};

/// A pattern for PTX that computes `d` from `a`, `b`, `c` and `e`. It stands for one form with each
/// choice in <one|another>, each of `types` in place of '$', and each of `results` in place of '@'.
struct Form {
    std::string code;
    std::string operands; ///< The types of d, a, b and so on.
    std::string types;
    std::string results;
    Tolerance tolerance;
};

std::vector<Form> instruction_forms();

/// A module whose kernel `form` runs a form that has no choices left.
std::string module_for(const Form& form);

std::vector<Form> expand(const std::vector<Form>& patterns);
std::vector<Outcome> run_instructions(Device& device);
std::vector<Outcome> run_images(Device& device);

/// One line: the name, a tab, and then a hash of exact values, or else the values.
std::string to_answer(const Outcome& outcome, bool in_full = false);

/// Empty if the outcome agrees with the recorded line, and otherwise what differs.
std::string compare(const Outcome& outcome, const std::string& answer);

/// SplitMix64, which gives the same numbers with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }

    float between(float low, float high) {
        return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
    }

private:
    std::uint64_t state_;
};

} // namespace gx::testing_cpu
