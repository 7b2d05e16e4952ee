#pragma once

#include "platform/path.hpp"

#include <cstdint>
#include <string>

namespace gx::compiler {

constexpr std::uint64_t max_source_bytes = 256 << 20;

/// A source or header as it was saved, in any common encoding.
struct Source {
    std::string name;
    std::string bytes;
    platform::Path folder; ///< Where its quoted includes are; empty for text held in memory.
};

/// Throws Status::io, naming the path, if the file cannot be read.
Source read_source(const platform::Path& file);

/// The folder in which a file's quoted includes are looked for first.
platform::Path folder_of(const platform::Path& file);

} // namespace gx::compiler
