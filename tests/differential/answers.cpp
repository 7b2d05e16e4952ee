#include "base/half.hpp"
#include "differential/differential.hpp"

#include <bit>
#include <cmath>
#include <sstream>

namespace gx::testing_cpu {
namespace {

std::vector<double> numbers_in(std::uint64_t bits, const std::string& type) {
    const auto half = [&](int shift) {
        return Float16{static_cast<std::uint16_t>(bits >> shift)}.value();
    };
    if (type.starts_with("f16")) {
        return {half(0), half(16)};
    }
    return {type == "f64" ? std::bit_cast<double>(bits)
                          : std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
}

bool is_close(double actual, double expected, Tolerance tolerance) {
    if (!std::isfinite(actual) || !std::isfinite(expected)) {
        return actual == expected || (std::isnan(actual) && std::isnan(expected));
    }
    return std::fabs(actual - expected) <=
           std::max(tolerance.absolute, tolerance.relative * std::fabs(expected));
}

/// The ISA does not say which operand's payload a double-precision NaN takes.
std::uint64_t without_payload(std::uint64_t bits, const std::string& type) {
    return type == "f64" && std::isnan(std::bit_cast<double>(bits)) ? ~std::uint64_t{0} : bits;
}

} // namespace

std::string to_answer(const Outcome& outcome, bool in_full) {
    std::ostringstream line;
    line << outcome.name << '\t' << std::hex;
    if (outcome.tolerance.is_exact() && !in_full) {
        std::uint64_t hash = 0;
        for (const std::uint64_t value : outcome.values) {
            hash = Random(hash ^ without_payload(value, outcome.type)).next();
        }
        line << hash;
        return line.str();
    }
    const char* separator = "";
    for (const std::uint64_t value : outcome.values) {
        line << separator << value;
        separator = " ";
    }
    return line.str();
}

std::string compare(const Outcome& outcome, const std::string& answer) {
    if (outcome.tolerance.is_exact()) {
        return to_answer(outcome) == answer ? "" : "its bits differ";
    }
    std::istringstream recorded(answer.substr(answer.find('\t')));
    for (std::size_t sample = 0; sample < outcome.values.size(); ++sample) {
        std::uint64_t bits = 0;
        if (!(recorded >> std::hex >> bits)) {
            return "too few values are recorded";
        }
        const std::vector<double> expected = numbers_in(bits, outcome.type);
        const std::vector<double> actual = numbers_in(outcome.values[sample], outcome.type);
        for (std::size_t part = 0; part < actual.size(); ++part) {
            if (!is_close(actual[part], expected[part], outcome.tolerance)) {
                std::ostringstream text;
                text.precision(17);
                text << "sample " << sample << " is " << actual[part] << ", not " << expected[part];
                return text.str();
            }
        }
    }
    return "";
}

} // namespace gx::testing_cpu
