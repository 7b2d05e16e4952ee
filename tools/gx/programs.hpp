#pragma once

#include "gx/gx.hpp"

#include <ostream>

namespace gx::command {

/// The file that a command reads, and how to compile it if it is source.
struct Input {
    std::string file;
    std::vector<std::string> include_folders;
    CompileOptions options;
};

std::filesystem::path path_of(std::string_view utf8);

/// Whether it is "90", "sm_90" or "all".
bool is_architecture(std::string_view text);

/// Compiles source, and opens anything else. The compiler's warnings go to `log`.
Program read_program(const Input& input, std::ostream& log);

/// Writes a .gxm file. After a failure, an earlier file of that name is as it was.
void build_module(const Input& input, const std::vector<std::string>& architectures,
                  const std::string& output, std::ostream& log);

} // namespace gx::command
