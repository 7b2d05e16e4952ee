#pragma once

#include "cpu/program/op.hpp"

#include <exception>
#include <memory>

// The one seam between the machine and the checks. With the checks off there are no watchers.

namespace gx::cpu {

class Block;

enum class Access : u8 { read, write };

/// Runs a block's ops on its behalf. It throws a Fault at what it finds.
class BlockWatcher {
public:
    virtual ~BlockWatcher() = default;

    /// The block is about to serve as the grid's block of that index.
    virtual void start_block(u64 index) = 0;

    /// The warp has entered the kernel.
    virtual void start_warp(Warp& warp) = 0;

    /// These stand for op.run and op.finish.
    virtual void run(Warp& warp, const Op& op) = 0;
    virtual void finish(Warp& warp, const Op& op) = 0;

    /// All of the warp has come to a barrier, and will not wait there.
    virtual void arrive(Warp& warp) = 0;

    /// A barrier is about to let the warps go that wait at it.
    virtual void release(u32 barrier) = 0;

    /// A builtin is about to use memory for one lane.
    virtual void access(Warp& warp, u32 lane, std::byte* place, u64 size, Access access) = 0;
};

class GridWatcher {
public:
    virtual ~GridWatcher() = default;

    virtual std::unique_ptr<BlockWatcher> watch(Block& block) = 0;

    /// All blocks have stopped, with `failure` or without. Throws what is to be reported.
    virtual void conclude(std::exception_ptr failure) = 0;
};

} // namespace gx::cpu
