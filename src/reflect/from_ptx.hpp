#pragma once

#include "ptx/syntax.hpp"
#include "reflect/signature.hpp"

namespace gx::reflect {

/// The kernels, at Level::kinds, and the variables that `module` defines.
Signatures signatures_from_ptx(const ptx::Module& module);

/// A type of which only the size is known.
Type opaque_type(std::uint64_t size, std::uint64_t alignment);

} // namespace gx::reflect
