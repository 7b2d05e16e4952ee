#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "compiler/formats/elf.hpp"

namespace gx::compiler {

/// 90 for a cubin for sm_90.
int cubin_architecture(const elf::File& cubin);

/// Fills in all of `program` that a cubin tells, but its images: signatures at Level::sizes, and
/// what it must be linked with.
void describe_cubin(const elf::File& cubin, CompiledCode& program);

/// Whether `symbol`, if it is left undefined, is one of libcudadevrt's.
bool is_device_runtime_symbol(std::string_view symbol);

} // namespace gx::compiler
