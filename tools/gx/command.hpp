#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace gx::command {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// Runs `gx` with UTF-8 arguments, which exclude the program's name, and gives its exit code.
int run(const std::vector<std::string>& arguments, std::ostream& out, std::ostream& errors);

} // namespace gx::command
