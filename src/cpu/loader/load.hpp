#pragma once

#include "cpu/program/executable.hpp"

namespace gx::cpu {

/// Parses, links and decodes PTX texts. Throws, naming the line, at what cannot be executed.
std::shared_ptr<const Executable> load_executable(const std::vector<std::string_view>& texts,
                                                  int device);

} // namespace gx::cpu
