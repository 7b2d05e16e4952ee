#include "compiler/cache.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "compiler/formats/module_file.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <random>

namespace gx::compiler {
namespace {

/// Raise this whenever gx would make another program from the same inputs.
constexpr std::string_view cache_revision = "3";

constexpr std::uint32_t default_cache_mebibytes = 256;
constexpr std::uint64_t largest_cache_entry = std::uint64_t{1} << 30;
constexpr std::string_view entry_extension = ".gxc";

constinit std::atomic<std::uint64_t> cache_hits = 0;
constinit std::atomic<std::uint64_t> cache_misses = 0;

struct CachedFile {
    std::int64_t last_use = 0;
    std::uint64_t size = 0;
    platform::Path path;
};

/// Files that a killed writer left count as entries, and so leave in their turn.
std::vector<CachedFile> list_entries(const platform::Path& folder) {
    std::vector<CachedFile> files;
    for (platform::Path& path : platform::list_folder(folder)) {
        const auto status = platform::status_of_file(path);
        if (status && path.extension() == entry_extension) {
            files.push_back({status->write_time, status->size, std::move(path)});
        }
    }
    return files;
}

void trim_cache(const platform::Path& folder, std::uint64_t most_bytes) {
    std::vector<CachedFile> files = list_entries(folder);
    std::ranges::sort(files, std::greater(), &CachedFile::last_use);
    std::uint64_t total = 0;
    for (const CachedFile& file : files) {
        total += file.size;
        if (total > most_bytes) {
            platform::remove_file(file.path);
        }
    }
}

/// Readers see the whole file or none. After a power cut, the checksum finds what was not synced.
void write_atomically(const platform::Path& file, std::string_view bytes) {
    platform::Path draft = file;
    draft += concat('.', std::random_device()(), entry_extension);
    if (platform::write_new_file(draft, bytes)) {
        platform::touch_file(draft);
        platform::replace_file(draft, file);
    }
    platform::remove_file(draft);
}

std::uint64_t cache_bound_from_environment() {
    std::uint32_t mebibytes = default_cache_mebibytes;
    if (const auto text = platform::variable("GX_CACHE_MAX_MB")) {
        const char* end = text->data() + text->size();
        const auto result = std::from_chars(text->data(), end, mebibytes);
        if (result.ec != std::errc() || result.ptr != end) {
            mebibytes = default_cache_mebibytes;
            warn(concat("GX_CACHE_MAX_MB is '", *text, "', which is not a whole number of MiB. ",
                        "The cache is limited to ", mebibytes, " MiB."));
        }
    }
    return std::uint64_t{mebibytes} << 20;
}

} // namespace

CacheSettings CacheSettings::from_environment() {
    if (platform::variable("GX_CACHE") == "0") {
        return {};
    }
    const auto folder = platform::variable("GX_CACHE_DIR");
    return {folder ? platform::absolute_path(platform::to_path(*folder))
                   : platform::user_cache_folder(),
            cache_bound_from_environment()};
}

CacheEntry::CacheEntry(const CacheSettings& settings, Digest inputs)
    : most_bytes_(settings.most_bytes) {
    // A folder of gx's own can be made private, and trimmed, wherever the user points the cache.
    if (!settings.folder.empty() && most_bytes_ != 0) {
        folder_ = settings.folder / "modules";
    }
    inputs.add(GX_COMPILER_VERSION);
    inputs.add(cache_revision);
    key_ = inputs.text();
}

std::optional<CompiledCode> CacheEntry::load() const {
    if (folder_.empty()) {
        return std::nullopt;
    }
    const platform::Path file = folder_ / concat(key_, entry_extension);
    std::string bytes;
    std::optional<CompiledCode> program;
    if (platform::is_private_folder(folder_) &&
        !platform::read_file(file, largest_cache_entry, bytes)) {
        program = decode_cache_entry(bytes, key_);
    }
    if (program) {
        platform::touch_file(file);
    }
    ++(program ? cache_hits : cache_misses);
    return program;
}

CacheLookups count_cache_lookups() noexcept {
    return {cache_hits, cache_misses};
}

void CacheEntry::store(const CompiledCode& program) const noexcept {
    if (folder_.empty()) {
        return;
    }
    attempt([&] {
        platform::make_private_folder(folder_);
        if (!platform::is_private_folder(folder_)) {
            if (platform::path_exists(folder_)) {
                warn(concat("The cache ", platform::to_utf8(folder_), " is not used, because it ",
                            "is not a folder that only this user can write to. Remove it, or set ",
                            "GX_CACHE_DIR."));
            }
            return;
        }
        const std::string bytes = key_ + write_module_file(program);
        if (bytes.size() <= std::min(most_bytes_, largest_cache_entry)) {
            write_atomically(folder_ / concat(key_, entry_extension), bytes);
        }
        trim_cache(folder_, most_bytes_);
    });
}

std::optional<CompiledCode> decode_cache_entry(std::string_view bytes, std::string_view key) {
    if (!bytes.starts_with(key)) {
        return std::nullopt;
    }
    try {
        CompiledCode program = read_module_file(bytes.substr(key.size()));
        program.is_from_cache = true;
        return program;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

CompiledCode cached(const CacheSettings& cache, std::span<const std::string_view> inputs,
                    const std::function<CompiledCode()>& make) {
    Digest digest;
    digest.add("made by the caller");
    digest.add_all(inputs);
    const CacheEntry entry(cache, std::move(digest));
    if (std::optional<CompiledCode> found = entry.load()) {
        return std::move(*found);
    }
    CompiledCode program = make();
    entry.store(program);
    return program;
}

} // namespace gx::compiler
