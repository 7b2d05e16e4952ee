#include "causality.hpp"

#include <algorithm>

namespace gx::test {
namespace {

void join(Causality::Clock& clock, const Causality::Clock& other) {
    std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
}

} // namespace

void Causality::begin(unsigned lane, const Clock& after) {
    join(lanes_[lane], after);
    join(lanes_[lane], host_);
    ++lanes_[lane][lane];
}

void Causality::begin_call(unsigned lane) {
    begin(lane, lanes_[default_lane(lane)]);
    if (is_default(lane)) {
        plain_calls_[context_of(lane)] = lanes_[lane];
    }
}

void Causality::begin_foreign_call(unsigned lane) {
    begin(lane, plain_calls_[context_of(lane)]);
}

std::optional<unsigned> Causality::find_hazard(unsigned lane, const History& history,
                                               bool writes) const {
    for (unsigned other = 0; other < Step::lanes; ++other) {
        const std::uint64_t needed =
            std::max(history.writes[other], writes ? history.reads[other] : 0);
        if (lanes_[lane][other] < needed) {
            return other;
        }
    }
    return std::nullopt;
}

void Causality::note_access(unsigned lane, History& history, bool writes) const {
    (writes ? history.writes : history.reads)[lane] = lanes_[lane][lane];
}

void Causality::note_wait(unsigned lane, unsigned for_lane) {
    begin_call(for_lane);
    join(lanes_[lane], lanes_[for_lane]);
    begin_call(lane);
}

void Causality::note_host_wait(unsigned for_lane) {
    join(host_, lanes_[for_lane]);
}

} // namespace gx::test
