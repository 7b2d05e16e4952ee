#pragma once

#include "core/device/context.hpp"

// The device's stack, heap and printf limits. A GPU never says that a kernel reached one, so gx
// names those that a kernel's code could reach.

namespace gx::core {

/// `limit` is a GX_LIMIT_ value.
std::uint64_t read_limit(const Context& context, std::uint32_t limit);
void set_limit(const Context& context, std::uint32_t limit, std::uint64_t bytes);

/// Has a later fault name the limits that the kernel may have reached.
void suspect_limits(const Context& context, const reflect::Signature& kernel);

/// Warns if the printf buffer does not hold a line from each of `threads`. Returns whether it did.
bool warn_of_lost_lines(const Context& context, const reflect::Signature& kernel, double threads);

} // namespace gx::core
