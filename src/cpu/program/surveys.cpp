#include "cpu/program/emitter.hpp"

#include <algorithm>

namespace gx::cpu {

void share_surveys(std::span<Op> straight_code) {
    std::array<Slot, surveys_per_warp> surveyed;
    u8 oldest = 0;
    for (Op& op : straight_code) {
        if (op.survey != Op::no_survey) {
            const auto known = std::ranges::find(surveyed, op.in[0]);
            op.renews_survey = known == surveyed.end();
            op.survey = op.renews_survey ? oldest++ % surveys_per_warp
                                         : static_cast<u8>(known - surveyed.begin());
            surveyed[op.survey] = op.in[0];
        }
        for (Slot& slot : surveyed) {
            if (op.flow == Flow::pause || std::ranges::find(op.out, slot) != op.out.end()) {
                slot = {};
            }
        }
    }
}

} // namespace gx::cpu
