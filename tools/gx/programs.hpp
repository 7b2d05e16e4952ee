#pragma once

#include "files.hpp"
#include "gx/gx.hpp"

#include <ostream>

namespace gx::command {

/// The file that a command reads, and how to compile it if it is source.
struct Input {
    std::string file;
    std::vector<std::string> include_folders;
    CompileOptions options;
};

/// Whether it is "90", "sm_90", "all", "all-major" or "ptx".
bool is_architecture(std::string_view text);

/// Compiles source, and opens anything else. The compiler's warnings go to `log`.
Program read_program(const Input& input, std::ostream& log);

/// Compiles a module that is to be part of a program. With no architectures it is for every GPU
/// that NVRTC knows, and a missing NVRTC's message says how to get it.
Program build_for_embedding(const Input& input, const std::vector<std::string>& architectures);

/// Writes a .gxm file. After a failure, an earlier file of that name is as it was.
void build_module(const Input& input, const std::vector<std::string>& architectures,
                  const std::string& output, std::ostream& log);

void print_log(const Program& program, std::ostream& log);
std::string_view image_of(const Program& program);

} // namespace gx::command
