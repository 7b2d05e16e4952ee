#include "script.hpp"

#include <array>
#include <random>
#include <sstream>

namespace gx::test {

Script generate_script(std::uint32_t seed, std::size_t length) {
#define GX_WEIGH_ACTION(name, weight) weight,
    std::discrete_distribution<int> choose_action({GX_ACTIONS(GX_WEIGH_ACTION)});
#undef GX_WEIGH_ACTION
    std::mt19937 random(seed);
    const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
    Script script(length);
    for (Step& step : script) {
        step = {static_cast<Action>(choose_action(random)),
                below(Step::lanes),
                below(Step::lanes),
                below(Step::buffers),
                below(Step::buffers),
                below(UINT32_MAX)};
    }
    return script;
}

Script shrink(Script script, const std::function<bool(const Script&)>& fails) {
    for (std::size_t run = script.size() / 2; run != 0; run /= 2) {
        // From the end, where all that comes after the failure goes first.
        for (std::size_t end = script.size(); end >= run;) {
            Script shorter = script;
            const auto last = shorter.begin() + static_cast<std::ptrdiff_t>(end);
            shorter.erase(last - static_cast<std::ptrdiff_t>(run), last);
            if (fails(shorter)) {
                script = std::move(shorter);
            }
            end -= run;
        }
    }
    return script;
}

std::string to_text(const Script& script) {
#define GX_SPELL_ACTION(name, weight) #name,
    constexpr std::array names = {GX_ACTIONS(GX_SPELL_ACTION)};
#undef GX_SPELL_ACTION
    std::ostringstream text;
    for (const Step& step : script) {
        text << "{Action::" << names.at(static_cast<std::size_t>(step.action)) << ", " << step.lane
             << ", " << step.other_lane << ", " << step.buffer << ", " << step.other_buffer << ", "
             << step.value << "},\n";
    }
    return text.str();
}

} // namespace gx::test
