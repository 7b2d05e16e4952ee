#pragma once

#include "compiler/formats/hash.hpp"
#include "compiler/nvrtc/flags.hpp"
#include "compiler/nvrtc/nvrtc.hpp"

#include <map>
#include <optional>
#include <set>

namespace gx::compiler {

/// A source and all of the user's headers that it may include, decoded and held in memory.
///
/// NVRTC knows a header in memory by one name, though "util.h" may mean another file in each
/// folder. So each file gets a name of its own, includes are rewritten to use it, and #line keeps
/// the real name for messages. These names lie in a folder that does not exist, which stops NVRTC
/// from searching the current one.
class Unit {
public:
    Unit(const Source& source, const Options& options, const Flags& flags);

    std::span<const MemoryFile> files() const { return files_; }
    const MemoryFile& source() const { return files_.front(); }
    std::span<const MemoryFile> headers() const { return std::span(files_).subspan(1); }

    /// Where headers were looked for on disk, found or not.
    const std::set<platform::Path>& header_paths() const { return header_paths_; }

    /// False if the text does not decide the output, as when a macro names a header.
    bool is_cacheable() const { return is_cacheable_; }

    /// Whether an include's name, without its quotes, is one that was rewritten.
    static bool is_own_name(std::string_view name);

    bool mentions(std::initializer_list<std::string_view> words) const;

    void add_to(Digest& digest) const;

    /// Adds the header that a failed build's log misses, if a macro named it and it can be found.
    bool add_missing_header(std::string_view log);

    /// Takes in those of the toolkit's headers that `is_wanted`, as if they were the user's.
    void add_library(std::vector<platform::Path> folders, bool (*is_wanted)(std::string_view name));

private:
    /// Where a file came from, which decides what its quoted includes mean.
    struct Origin {
        std::string name;
        platform::Path folder;
        bool is_in_memory = false;
    };

    void add_file(Origin origin, std::string text);
    void rewrite_new_files();
    std::string rewrite(const std::string& text, const Origin& origin);
    std::string rewrite_includes(const std::string& text, const Origin& origin);
    std::optional<std::size_t> resolve(std::string name, bool is_quoted, const Origin& from);
    std::optional<std::size_t> find_in_memory(const platform::Path& name);
    std::optional<std::size_t> find_on_disk(const platform::Path& file);

    std::vector<platform::Path> include_folders_;
    std::vector<platform::Path> library_folders_;
    bool (*is_of_library_)(std::string_view name) = nullptr;
    std::map<platform::Path, Source> given_headers_;
    std::map<std::string, std::size_t> indices_; ///< By what identifies a file, however reached.
    std::vector<MemoryFile> files_;
    std::vector<Origin> origins_;
    std::set<platform::Path> header_paths_;
    std::size_t rewritten_count_ = 0;
    std::uint64_t total_bytes_ = 0;
    bool is_cacheable_ = true;
};

} // namespace gx::compiler
