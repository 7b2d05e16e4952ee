#include "cpu/codegen/emitter.hpp"
#include "cpu/machine/flow.hpp"

#include <algorithm>
#include <utility>

// A warp always runs the lanes that are furthest behind. They catch up with the others if each
// basic block comes after all that lead to it, and what follows a loop comes after the whole loop.
// Compilers do not write PTX in such an order.

namespace gx::cpu {
namespace {

struct BasicBlock {
    u32 begin = 0;
    u32 end = 0;
    std::optional<u32> next;  ///< Where it falls or jumps to.
    std::optional<u32> taken; ///< Where its last op branches to.
    std::vector<u32> predecessors;
    u32 group = 0; ///< The set that it was last sorted into; 0 if it cannot be reached.
    u32 origin = 0;
};

class Layout {
public:
    explicit Layout(const Draft& draft) : draft_(draft) {
        split();
        const std::vector<u32> reached = reverse_postorder();
        arrange(reached, 0);
    }

    std::vector<Op> code() const {
        std::vector<Op> code;
        std::vector<s32> starts(blocks_.size());
        for (std::size_t place = 0; place < order_.size(); ++place) {
            starts[order_[place]] = static_cast<s32>(code.size());
            append(code, blocks_[order_[place]],
                   place + 1 < order_.size() ? std::optional(order_[place + 1]) : std::nullopt);
        }
        for (std::size_t index = 0; index < code.size(); ++index) {
            Op& op = code[index];
            if (op.flow == Flow::jump || op.flow == Flow::branch) {
                op.target = starts[op.target] - static_cast<s32>(index);
            }
            op.cache_line = static_cast<u8>(index);
        }
        return code;
    }

private:
    void split() {
        const std::vector<Op>& ops = draft_.ops;
        std::vector<bool> is_start(ops.size() + 1);
        is_start[0] = true;
        for (u32 index = 0; index < ops.size(); ++index) {
            if (ops[index].flow != Flow::next && ops[index].flow != Flow::pause) {
                is_start[index + 1] = true;
            }
            if (ops[index].flow == Flow::jump || ops[index].flow == Flow::branch) {
                is_start[draft_.labels[ops[index].target]] = true;
            }
        }
        std::vector<u32> block_of(ops.size());
        for (u32 index = 0; index < ops.size(); ++index) {
            if (is_start[index]) {
                blocks_.push_back({.begin = index});
            }
            blocks_.back().end = index + 1;
            block_of[index] = static_cast<u32>(blocks_.size() - 1);
        }
        for (BasicBlock& block : blocks_) {
            const Op& last = ops[block.end - 1];
            block.origin = last.origin;
            if (last.flow == Flow::jump) {
                block.next = block_of[draft_.labels[last.target]];
                --block.end;
            } else if (last.flow != Flow::leave) {
                block.next = block_of[block.end];
            }
            if (last.flow == Flow::branch) {
                block.taken = block_of[draft_.labels[last.target]];
            }
        }
    }

    std::vector<u32> reverse_postorder() {
        std::vector<u32> order;
        std::vector<std::pair<u32, int>> stack{{0, 0}};
        blocks_[0].group = groups_;
        while (!stack.empty()) {
            const u32 index = stack.back().first;
            const int edge = stack.back().second++;
            if (edge == 2) {
                order.push_back(index);
                stack.pop_back();
            } else if (const auto to = edge == 0 ? blocks_[index].taken : blocks_[index].next) {
                blocks_[*to].predecessors.push_back(index);
                if (std::exchange(blocks_[*to].group, groups_) == 0) {
                    stack.emplace_back(*to, 0);
                }
            }
        }
        std::ranges::reverse(order);
        return order;
    }

    /// Moves `head`, and all in its group that lead to it, into a new group.
    void gather_loop(u32 head) {
        const u32 outer = std::exchange(blocks_[head].group, ++groups_);
        for (std::vector<u32> pending{head}; !pending.empty();) {
            const u32 index = pending.back();
            pending.pop_back();
            for (const u32 predecessor : blocks_[index].predecessors) {
                if (blocks_[predecessor].group == outer) {
                    blocks_[predecessor].group = groups_;
                    pending.push_back(predecessor);
                }
            }
        }
    }

    /// Places blocks of one group, given in reverse postorder, keeping each loop in one piece.
    void arrange(const std::vector<u32>& members, unsigned depth) {
        constexpr unsigned deepest_loop = 32;
        if (members.empty() || depth == deepest_loop) {
            order_.insert(order_.end(), members.begin(), members.end());
            return;
        }
        const u32 outer = blocks_[members[0]].group;
        const u32 first_group = groups_ + 1;
        std::vector<std::vector<u32>> loops;
        for (const u32 index : members) {
            if (blocks_[index].group == outer) {
                gather_loop(index);
                loops.emplace_back();
            }
            loops[blocks_[index].group - first_group].push_back(index);
        }
        for (const std::vector<u32>& loop : loops) {
            const u32 head = loop[0];
            const std::optional<u32> latch = join_back_edges(head);
            order_.push_back(head);
            blocks_[head].group = ++groups_;
            arrange({loop.begin() + 1, loop.end()}, depth + 1);
            if (latch) {
                order_.push_back(*latch);
            }
        }
    }

    /// Leads several ways back to `head` through one new block, so that lanes go round together.
    std::optional<u32> join_back_edges(u32 head) {
        std::vector<u32> sources = blocks_[head].predecessors;
        std::erase_if(sources,
                      [&](u32 from) { return blocks_[from].group != blocks_[head].group; });
        if (sources.size() < 2) {
            return std::nullopt;
        }
        const auto latch = static_cast<u32>(blocks_.size());
        for (const u32 from : sources) {
            BasicBlock& source = blocks_[from];
            source.next = source.next == head ? latch : source.next;
            source.taken = source.taken == head ? latch : source.taken;
        }
        blocks_.push_back({.next = head, .origin = blocks_[head].origin});
        return latch;
    }

    void append(std::vector<Op>& code, const BasicBlock& block, std::optional<u32> after) const {
        code.insert(code.end(), draft_.ops.begin() + block.begin, draft_.ops.begin() + block.end);
        share_address_patterns(std::span(code).last(block.end - block.begin));
        std::optional<u32> next = block.next;
        if (block.taken) {
            const bool inverts = block.taken == after;
            code.back().immediate ^= inverts ? all_lanes : 0;
            code.back().target = static_cast<s32>(inverts ? *block.next : *block.taken);
            next = inverts ? block.taken : block.next;
        }
        if (next && next != after) {
            code.push_back({.run = run_jump,
                            .target = static_cast<s32>(*next),
                            .origin = block.origin,
                            .flow = Flow::jump});
        }
    }

    const Draft& draft_;
    std::vector<BasicBlock> blocks_;
    std::vector<u32> order_;
    u32 groups_ = 1;
};

} // namespace

std::vector<Op> lay_out(const Draft& draft) {
    return Layout(draft).code();
}

} // namespace gx::cpu
