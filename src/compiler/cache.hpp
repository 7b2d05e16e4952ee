#pragma once

#include "compiler/compile.hpp"
#include "compiler/formats/hash.hpp"

#include <optional>

namespace gx::compiler {

/// One place in the disk cache. Whatever is wrong with the disk, it only ever misses.
class CacheEntry {
public:
    /// `inputs` covers all that the program depends on, except gx itself.
    CacheEntry(const CacheSettings& settings, Digest inputs);

    std::optional<CompiledCode> load() const;

    /// Also removes the least recently used entries, down to the cache's bound.
    void store(const CompiledCode& program) const noexcept;

private:
    platform::Path folder_;
    std::uint64_t most_bytes_;
    std::string key_;
};

/// An entry is its key, then a module file. Returns nothing if it is damaged or has another key.
std::optional<CompiledCode> decode_cache_entry(std::string_view bytes, std::string_view key);

} // namespace gx::compiler
