#include "cpu/runtime/checking.hpp"

#include "cpu/runtime/error.hpp"
#include "cpu/runtime/limits.hpp"
#include "platform/environment.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

namespace gx::cpu {
namespace {
namespace checking {

constexpr std::pair<std::string_view, u32> names[] = {
    {"all", driver::all_checks},
    {"1", driver::all_checks},
    {"none", 0},
    {"0", 0},
    {"races", static_cast<u32>(Check::races)},
    {"warp-synchronous", static_cast<u32>(Check::warp_synchronous)},
    {"unset", static_cast<u32>(Check::unset)},
    {"streams", static_cast<u32>(Check::streams)},
    {"overruns", static_cast<u32>(Check::overruns)},
    {"barriers", static_cast<u32>(Check::barriers)},
};

/// Windows' `set` leaves spaces and quotes in a value.
std::vector<std::string> words_of(const std::string& text) {
    constexpr std::string_view separators = ", ;\t\r\n\"'";
    std::vector<std::string> words(1);
    for (const char letter : text) {
        if (separators.find(letter) != std::string_view::npos) {
            words.emplace_back();
        } else {
            const bool is_capital = letter >= 'A' && letter <= 'Z';
            words.back() += is_capital ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
    }
    std::erase(words, "");
    return words;
}

u32 read_checks(const std::string& text) {
    const std::vector<std::string> words = words_of(text);
    const auto turns_off = [](const std::string& word) { return word.starts_with('-'); };
    u32 on = !words.empty() && std::ranges::all_of(words, turns_off) ? driver::all_checks : 0;
    u32 off = 0;
    for (const std::string& word : words) {
        const std::string_view name = std::string_view(word).substr(turns_off(word) ? 1 : 0);
        const auto* const found =
            std::ranges::find(names, name, &std::pair<std::string_view, u32>::first);
        if (found == std::end(names)) {
            refuse(CUDA_ERROR_INVALID_VALUE, "GX_CPU_CHECKS has '", to_valid_utf8(word),
                   "', which is not a check. Give all, none, or a list of races, warp-synchronous, "
                   "unset, streams, overruns and barriers. A minus turns one off, as in "
                   "all,-warp-synchronous.");
        }
        (turns_off(word) ? off : on) |= found->second;
    }
    return on & ~off;
}

u32 read_timeout(const std::string& text) {
    const std::string number = join(words_of(text), " ");
    s32 milliseconds = 0;
    const char* const end = number.data() + number.size();
    const auto parsed = std::from_chars(number.data(), end, milliseconds);
    if (!number.empty() && (parsed.ec != std::errc() || parsed.ptr != end || milliseconds < 0)) {
        refuse(CUDA_ERROR_INVALID_VALUE, "GX_CPU_TIMEOUT_MS is '", to_valid_utf8(text),
               "'. Give a whole number of milliseconds, such as 5000, or 0 for no limit.");
    }
    return static_cast<u32>(milliseconds);
}

} // namespace checking
} // namespace

Checking checking_from_environment() {
    return {checking::read_checks(platform::variable("GX_CPU_CHECKS").value_or("")),
            checking::read_timeout(platform::variable("GX_CPU_TIMEOUT_MS").value_or(""))};
}

} // namespace gx::cpu
