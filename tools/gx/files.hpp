#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gx::command {

std::filesystem::path path_of(std::string_view utf8);

/// Nothing if it is not a file that can be read.
std::optional<std::string> read_file(const std::filesystem::path& file);

/// The lines of a UTF-8 file that are not empty, with any line ends and no byte-order mark.
std::vector<std::string> read_lines(const std::filesystem::path& file);

/// The parts between any of the separators, but for empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators);

/// Readers see the old file or the new. After a failure, an earlier one is as it was.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// The same, but a file that has these bytes keeps its time, so that nothing is rebuilt for it.
void update_file(const std::filesystem::path& file, std::string_view bytes);

} // namespace gx::command
