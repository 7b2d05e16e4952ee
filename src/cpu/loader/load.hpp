#pragma once

#include "cpu/program/executable.hpp"

namespace gx::cpu {

/// Parses, links and decodes PTX texts. Throws, naming the line, at what a GPU would refuse too.
/// A function that only the CPU device cannot run is left with an obstacle.
std::shared_ptr<const Executable> load_executable(const std::vector<std::string_view>& texts,
                                                  int device);

} // namespace gx::cpu
