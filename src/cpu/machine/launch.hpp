#pragma once

#include "cpu/machine/watcher.hpp"
#include "cpu/program/executable.hpp"
#include "cpu/runtime/context.hpp"

namespace gx::cpu {

class Grid;

/// How a launch is checked. Its children inherit this.
struct Supervision {
    Checking checking;
    std::unique_ptr<GridWatcher> (*watch)(Grid&) = nullptr; ///< Null if no check is on.
};

struct Launch {
    std::shared_ptr<const Executable> program;
    const Function* kernel = nullptr;
    Extent grid{};
    Extent block{};
    u32 dynamic_shared_bytes = 0;
    bool is_cooperative = false;
    std::vector<std::byte> parameters;
    std::vector<ArgumentArray> arrays; ///< What its pointers lead to, where a check wants to know.
};

/// The coordinates of the thread or block with a linear `index`.
constexpr Extent position_in(const Extent& extent, u64 index) {
    if (index < extent[0]) {
        return {static_cast<u32>(index), 0, 0};
    }
    const u64 row = index / extent[0];
    return {static_cast<u32>(index % extent[0]), static_cast<u32>(row % extent[1]),
            static_cast<u32>(row / extent[1])};
}

/// "(4, 1, 1)"
std::string to_text(const Extent& extent);

u32 blocks_per_multiprocessor(const Function& kernel, u64 threads, u64 dynamic_shared_bytes);

/// How many of its blocks can be under way at once.
u32 resident_blocks(const Launch& launch);

/// Throws unless the grid is whole clusters. They are otherwise of no effect, since the
/// instructions that could tell are those of later devices.
void check_clusters(const Extent& grid, const Extent& cluster);

/// Throws if the device cannot run a grid of this shape.
void check_launch(const Launch& launch, u32 most_dynamic_shared_bytes);

/// Runs the grid to its end, and then all that it launched. Throws its fault, if it has one.
void run_launch(const Launch& launch, Context& context, const Supervision& supervision);

} // namespace gx::cpu
