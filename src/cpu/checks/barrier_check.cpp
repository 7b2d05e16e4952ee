#include "cpu/checks/barrier_check.hpp"

#include "base/arithmetic.hpp"

namespace gx::cpu {
namespace {

const Op& outermost(const Warp& warp, const Op& op) {
    const Op* found = &op;
    for (const Frame* frame = &warp.frame(); frame->caller != nullptr; frame = frame->caller) {
        found = frame->call;
    }
    return *found;
}

} // namespace

BarrierCheck::BarrierCheck(const GridChecker& grid, Block& block)
    : grid_(grid), block_(block), warps_(divide_up(volume_of(block.launch().block), warp_size)) {}

void BarrierCheck::start_block() {
    arrivals_.fill({});
    for (WarpState& warp : warps_) {
        warp.latest_steps.fill({});
    }
}

std::string BarrierCheck::name_of(u32 thread) const {
    return "thread " + to_text(position_in(block_.launch().block, thread));
}

void BarrierCheck::note_step(const Warp& warp, const Op& op) {
    if (warp.frame().caller == nullptr && op.window != window::local) {
        WarpState& state = warps_[warp.index()];
        state.latest_steps[state.next_step++ % state.latest_steps.size()] = {&op, warp.active()};
    }
}

bool BarrierCheck::leads_to(const Op& from, const Op& to) {
    const std::vector<Op>& code = block_.launch().kernel->code;
    const auto [known, is_new] = reached_from_.try_emplace(&from, code.size());
    std::vector<bool>& reached = known->second;
    for (std::vector<const Op*> pending(is_new ? 1 : 0, &from); !pending.empty();) {
        const Op* const op = pending.back();
        pending.pop_back();
        const auto reach = [&](const Op* next) {
            if (const auto index = static_cast<std::size_t>(next - code.data()); !reached[index]) {
                reached[index] = true;
                pending.push_back(next);
            }
        };
        if (op->flow == Flow::jump || op->flow == Flow::branch) {
            reach(op + op->target);
        }
        if (op->flow != Flow::jump && op->flow != Flow::leave) {
            reach(op + 1);
        }
    }
    return reached[static_cast<std::size_t>(&to - code.data())];
}

/// Where a default is stored before an early return, a compiler makes one store of that and the
/// kernel's last.
bool BarrierCheck::may_be_merged(const Op& store, const Op& barrier) {
    const std::vector<Op>& code = block_.launch().kernel->code;
    const Op* start = code.data();
    for (const Op& op : code) {
        if ((op.flow == Flow::jump || op.flow == Flow::branch) && &op + op.target <= &store) {
            start = std::max(start, &op + op.target);
        }
    }
    const auto sets_value = [&](const Op& op) {
        return std::ranges::count(op.out, store.in[1]) != 0;
    };
    const auto sets_default = [&](const Op& op) {
        return sets_value(op) && op.role == Role::copy && op.in[0].bank == Bank::constant;
    };
    const auto sets_result = [&](const Op& op) { return sets_value(op) && leads_to(barrier, op); };
    return store.role == Role::store && !leads_to(barrier, barrier) &&
           std::none_of(start, &store, sets_value) &&
           std::any_of(code.data(), start, sets_default) &&
           std::any_of(code.data(), start, sets_result);
}

std::optional<BarrierCheck::Step> BarrierCheck::find_bypass(u32 warp, Mask lanes, const Op& op) {
    for (const Step& step : warps_[warp].latest_steps) {
        if ((step.lanes & lanes) != 0 && leads_to(op, *step.op) && !leads_to(*step.op, op) &&
            (op.role == Role::shuffle || op.role == Role::vote || !may_be_merged(*step.op, op))) {
            return Step{step.op, step.lanes & lanes};
        }
    }
    return std::nullopt;
}

void BarrierCheck::arrive(const Warp& warp, const Op& op) {
    const u32 lane = warp.first_lane();
    const u32 barrier = warp.lanes<u32>(op.in[0])[lane];
    const u32 count = warp.lanes<u32>(op.in[1])[lane];
    if (barrier >= arrivals_.size()) {
        return;
    }
    Arrival& first = arrivals_[barrier];
    if (first.op == nullptr) {
        first = {&op, &outermost(warp, op), warp.index() * warp_size + lane, count};
        return;
    }
    const auto threads_of = [&](u32 given) {
        return given != 0 ? given : static_cast<u32>(warps_.size()) * warp_size;
    };
    if (threads_of(count) != threads_of(first.count)) {
        throw Fault{CUDA_ERROR_LAUNCH_FAILED, lane,
                    concat("used barrier ", barrier, " for ", threads_of(count), " threads"),
                    concat("But ", name_of(first.thread), " came to it for ",
                           threads_of(first.count), " threads at ", grid_.describe(*first.op),
                           ".")};
    }
    if (count == 0 && first.count == 0 && first.op != &op && op.memory.is_aligned) {
        throw Fault{CUDA_ERROR_LAUNCH_FAILED, lane, "has a divergent barrier",
                    concat("Meanwhile ", name_of(first.thread), " waits at another one, at ",
                           grid_.describe(*first.op),
                           ". All of a block's threads must come to the same __syncthreads.")};
    }
}

void BarrierCheck::release(u32 barrier) {
    const Arrival first = std::exchange(arrivals_[barrier], {});
    if (first.op == nullptr || first.count != 0) {
        return;
    }
    for (const std::unique_ptr<Warp>& warp : block_.warps()) {
        const std::optional<Step> step =
            warp->live() != all_lanes ? find_bypass(warp->index(), ~warp->live(), *first.in_kernel)
                                      : std::nullopt;
        if (step) {
            throw block_.error_of(
                grid_.describe(*first.op), first.thread,
                {CUDA_ERROR_LAUNCH_FAILED, 0, "has a divergent barrier",
                 concat("It was skipped by ",
                        name_of(warp->index() * warp_size + *Lanes(step->lanes)),
                        ", which went on to ", grid_.describe(*step->op),
                        ". All of a block's threads must come to the same __syncthreads.")});
        }
        warps_[warp->index()].latest_steps.fill({});
    }
}

void BarrierCheck::offer(const Warp& warp, const Op& op) {
    const Mask* const masks = warp.lanes<Mask>(op.in[0]);
    Mask left_out = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        left_out |= ~masks[lane] & lane_bits[lane];
    }
    if ((left_out & warp.active()) != 0) {
        const u32 lane = *Lanes(left_out & warp.active());
        throw Fault{CUDA_ERROR_LAUNCH_FAILED, lane, "misused a warp mask",
                    concat("It is lane ", lane, ", and its mask ", Hex{masks[lane]},
                           " leaves it out. A mask must name every lane that takes part.")};
    }
    for (const u32 lane : Lanes(warp.active() != warp.live() ? warp.active() : 0)) {
        warps_[warp.index()].collectives[lane] = &op;
    }
}

void BarrierCheck::meet(const Warp& warp, const Op& op) {
    for (Mask left = warp.active(); left != 0;) {
        const u32 lane = *Lanes(left);
        const Mask mask = warp.members[lane];
        const auto misuse = [&](u32 other, const std::string& what) {
            return Fault{CUDA_ERROR_LAUNCH_FAILED, lane, "misused a warp mask",
                         concat("Its mask ", Hex{mask}, " names lane ", other, ", which ", what,
                                ". All the lanes in a mask must make the same call with it.")};
        };
        Mask differing = 0;
        for (u32 other = 0; other < warp_size; ++other) {
            differing |= ((warp.members[other] ^ mask) & warp.live()) != 0 ? lane_bits[other] : 0;
        }
        if (const Mask others = differing & mask & warp.live()) {
            const u32 other = *Lanes(others);
            throw misuse(other, concat("gave the mask ", Hex{warp.members[other]}));
        }
        for (const u32 other : Lanes(mask & warp.live() & ~warp.active())) {
            const Op& theirs = *warps_[warp.index()].collectives[other];
            if (theirs.finish != op.finish) {
                throw misuse(other, "came to another kind of call at " + grid_.describe(theirs));
            }
        }
        if (const Mask exited = mask & ~warp.live()) {
            if (const auto step = find_bypass(warp.index(), exited, outermost(warp, op))) {
                throw misuse(*Lanes(step->lanes),
                             "skipped the call and went on to " + grid_.describe(*step->op));
            }
        }
        left &= ~mask;
    }
}

} // namespace gx::cpu
