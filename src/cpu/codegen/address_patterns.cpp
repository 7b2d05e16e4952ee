#include "cpu/codegen/emitter.hpp"

#include <algorithm>

namespace gx::cpu {

void share_address_patterns(std::span<Op> straight_code) {
    std::array<Slot, patterns_per_warp> registers;
    u8 oldest = 0;
    for (Op& op : straight_code) {
        if (op.pattern != Op::no_pattern) {
            const auto known = std::ranges::find(registers, op.in[0]);
            op.renews_pattern = known == registers.end();
            op.pattern = op.renews_pattern ? oldest++ % patterns_per_warp
                                           : static_cast<u8>(known - registers.begin());
            registers[op.pattern] = op.in[0];
        }
        for (Slot& slot : registers) {
            if (op.flow == Flow::pause || std::ranges::find(op.out, slot) != op.out.end()) {
                slot = {};
            }
        }
    }
}

} // namespace gx::cpu
