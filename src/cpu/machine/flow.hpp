#pragma once

#include "cpu/program/op.hpp"

namespace gx::cpu {

void run_jump(Warp& warp, const Op& op);

/// Jumps where the predicate, flipped by the op's immediate mask, holds.
void run_branch(Warp& warp, const Op& op);

} // namespace gx::cpu
