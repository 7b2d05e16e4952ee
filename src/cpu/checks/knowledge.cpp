#include "cpu/checks/knowledge.hpp"

#include "cpu/machine/warp.hpp"

namespace gx::cpu {

/// Part of a trie, which branches on two bits of the key at a time, from the lowest.
struct Knowledge::Node {
    static constexpr u64 no_key = ~u64{0};

    u64 key = no_key; ///< Only a leaf has one.
};

namespace {
namespace trie {

using Node = Knowledge::Node;
using Link = std::shared_ptr<const Node>;
using Clocks = std::array<u32, warp_size>;
using Children = std::array<Link, 4>;

struct Leaf : Node {
    Clocks clocks;
};

struct Branch : Node {
    Children children;
};

/// Stands for all the warps of a block.
constexpr u32 every_warp = limits::threads_per_block / warp_size;

u64 key_of(u32 block, u32 warp) {
    return u64{warp} << 32 | block;
}

/// Blocks and warps take turns, so that the trie is shallow whichever there are more of.
u32 way_of(u64 key, u32 depth) {
    constexpr u32 warp_levels = 3;
    const u32 shift =
        depth >= 2 * warp_levels ? 2 * (depth - warp_levels) : depth / 2 * 2 + depth % 2 * 32;
    return key >> shift & 3;
}

const Clocks& clocks_of(const Node& leaf) {
    return static_cast<const Leaf&>(leaf).clocks;
}

const Children& children_of(const Node& branch) {
    return static_cast<const Branch&>(branch).children;
}

Link make_leaf(u64 key, const Clocks& clocks) {
    return std::make_shared<const Leaf>(Leaf{{key}, clocks});
}

const Link none;

inline const Link& child_of(const Link& node, u32 way, u32 depth) {
    if (node->key == Node::no_key) {
        return children_of(*node)[way];
    }
    return way_of(node->key, depth) == way ? node : none;
}

/// Gives `a` or `b` itself where the other adds nothing.
Link join(const Link& a, const Link& b, u32 depth) {
    if (!a || !b || a == b) {
        return a ? a : b;
    }
    if (a->key == b->key && a->key != Node::no_key) {
        Clocks clocks;
        std::ranges::transform(clocks_of(*a), clocks_of(*b), clocks.begin(),
                               [](u32 x, u32 y) { return std::max(x, y); });
        return clocks == clocks_of(*b)   ? b
               : clocks == clocks_of(*a) ? a
                                         : make_leaf(a->key, clocks);
    }
    Children children;
    for (u32 way = 0; way < children.size(); ++way) {
        children[way] = join(child_of(a, way, depth), child_of(b, way, depth), depth + 1);
    }
    for (const Link* const given : {&b, &a}) {
        if ((*given)->key == Node::no_key && children_of(**given) == children) {
            return *given;
        }
    }
    return std::make_shared<const Branch>(Branch{{}, std::move(children)});
}

const Clocks* find(const Node* node, u64 key) {
    for (u32 depth = 0; node != nullptr && node->key == Node::no_key; ++depth) {
        node = children_of(*node)[way_of(key, depth)].get();
    }
    return node != nullptr && node->key == key ? &clocks_of(*node) : nullptr;
}

} // namespace trie
} // namespace

Knowledge Knowledge::of_block(u32 block, u32 clock) {
    return of_lanes({block, clock, trie::every_warp}, all_lanes);
}

Knowledge Knowledge::of_lanes(Stamp stamp, Mask lanes) {
    trie::Clocks clocks;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        clocks[lane] = stamp.clock & lane_filter<u32>(lanes, lane);
    }
    return of_warp(stamp.block, stamp.warp, clocks);
}

Knowledge Knowledge::of_warp(u32 block, u32 warp, const std::array<u32, warp_size>& clocks) {
    const bool says_nothing = clocks == trie::Clocks{};
    return Knowledge(says_nothing ? nullptr : trie::make_leaf(trie::key_of(block, warp), clocks));
}

Mask Knowledge::covers(Stamp stamp) const {
    const trie::Clocks* clocks =
        trie::find(root_.get(), trie::key_of(stamp.block, trie::every_warp));
    if (clocks != nullptr && stamp.clock < clocks->front()) {
        return all_lanes;
    }
    clocks = trie::find(root_.get(), trie::key_of(stamp.block, stamp.warp));
    Mask lanes = 0;
    for (u32 lane = 0; clocks != nullptr && lane < warp_size; ++lane) {
        lanes |= stamp.clock < (*clocks)[lane] ? lane_bits[lane] : 0;
    }
    return lanes;
}

Knowledge Knowledge::operator|(const Knowledge& other) const {
    return Knowledge(trie::join(root_, other.root_, 0));
}

} // namespace gx::cpu
