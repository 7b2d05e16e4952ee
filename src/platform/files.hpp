#pragma once

#include "platform/path.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace gx::platform {

/// Reads a whole file into `bytes`. One longer than `most_bytes` is an error.
std::error_code read_file(const Path& file, std::uint64_t most_bytes, std::string& bytes);

/// Writes a file that does not exist yet, for its owner alone. Returns whether all was written.
bool write_new_file(const Path& file, std::string_view bytes) noexcept;

/// What `folder` holds, or nothing if it cannot be read. The standard library's iterator ends the
/// process when it runs out of memory.
std::vector<Path> list_folder(const Path& folder);

/// Makes `folder`, if it is missing, so that only this user can enter it.
void make_private_folder(const Path& folder);

/// Whether `folder` exists, and no other user can put files in it.
bool is_private_folder(const Path& folder) noexcept;

} // namespace gx::platform
