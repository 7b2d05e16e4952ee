#pragma once

#include "cpu/checks/line.hpp"
#include "cpu/machine/warp.hpp"

// Stores of one value do not race, which is told by comparing with what is in memory. So a store is
// made ahead of its op, under its line's lock, and the record and the memory agree for whoever
// looks next.

namespace gx::cpu {

bool store_the_same(const Warp& warp, const Op& op, u32 lane, u32 other);

/// Stores a run into its line. Returns the bytes whose value is new.
ByteMask store_run(const Warp& warp, std::byte* line, const LineAccess& run);

/// The same for bytes that nothing has touched, where a plain copy often does.
void store_first_run(const Warp& warp, std::byte* line, const LineAccess& run);

} // namespace gx::cpu
