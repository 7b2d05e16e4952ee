#pragma once

#include "cpu/program/executable.hpp"

#include <map>
#include <utility>

namespace gx::cpu {

/// Numbers a frame's slots.
constexpr u32 index_of(Slot slot) {
    return slot.offset / narrow_slot_bytes;
}

constexpr bool is_pure(const Op& op) {
    return op.role <= Role::copy;
}

/// Follows a fact about each register through a function, until nothing changes. Where paths meet,
/// facts are joined by |. `transfer` takes an op's index and the facts before it, and makes them
/// those after it. Its last call for an op is the one that holds.
template <class Fact, class Transfer>
void flow_forward(const Function& function, Fact at_entry, const Transfer& transfer) {
    using Facts = std::vector<Fact>; // Empty where control cannot be.
    const auto merge = [](Facts& into, const Facts& from) {
        if (into.empty()) {
            into = from;
            return !from.empty();
        }
        bool has_changed = false;
        for (std::size_t index = 0; index < from.size(); ++index) {
            const auto joined = static_cast<Fact>(into[index] | from[index]);
            has_changed |= joined != into[index];
            into[index] = joined;
        }
        return has_changed;
    };

    std::map<u32, Facts> at_loops;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        std::map<u32, Facts> ahead = at_loops;
        Facts facts(function.register_bytes / narrow_slot_bytes + 1, at_entry);
        for (u32 index = 0; index < function.code.size(); ++index) {
            if (const auto arriving = ahead.extract(index)) {
                merge(facts, arriving.mapped());
            }
            if (facts.empty()) {
                continue;
            }
            transfer(index, facts);
            const Op& op = function.code[index];
            const u32 target = index + static_cast<u32>(op.target);
            if (op.flow == Flow::jump || op.flow == Flow::branch) {
                const bool loops = target <= index;
                has_changed |= merge((loops ? at_loops : ahead)[target], facts) && loops;
            }
            if (op.flow == Flow::jump || op.flow == Flow::leave) {
                facts.clear();
            }
        }
    }
}

} // namespace gx::cpu
