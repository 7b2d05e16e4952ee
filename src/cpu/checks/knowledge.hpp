#pragma once

#include "cpu/program/op.hpp"

#include <memory>

namespace gx::cpu {

/// When a warp did something. Each block has a clock, which ticks whenever its threads synchronise.
struct Stamp {
    u32 block = 0;
    u32 clock = 0;
    u8 warp = 0;

    bool operator==(const Stamp&) const = default;
};

/// A vector clock: for each thread of a grid, the time before which its accesses are known to have
/// happened. It never changes, and shares its structure with what it was made from, so that passing
/// it along a chain of many threads takes little time or room.
class Knowledge {
public:
    Knowledge() = default;

    static Knowledge of_block(u32 block, u32 clock);
    static Knowledge of_lanes(Stamp stamp, Mask lanes);
    static Knowledge of_warp(u32 block, u32 warp, const std::array<u32, warp_size>& clocks);

    bool empty() const { return root_ == nullptr; }

    /// The lanes of the stamp's warp whose accesses at its time are known to have happened.
    Mask covers(Stamp stamp) const;

    Knowledge operator|(const Knowledge& other) const;
    void operator|=(const Knowledge& other) { *this = *this | other; }

    /// Whether they are one and the same. Others may know the same all the same.
    bool operator==(const Knowledge&) const = default;

    struct Node;

private:
    explicit Knowledge(std::shared_ptr<const Node> root) : root_(std::move(root)) {}

    std::shared_ptr<const Node> root_;
};

} // namespace gx::cpu
