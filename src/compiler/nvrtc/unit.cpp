#include "compiler/nvrtc/unit.hpp"

#include "base/error.hpp"
#include "compiler/source/decode.hpp"
#include "compiler/source/includes.hpp"
#include "platform/files.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

constexpr std::string_view memory_folder = "gx.memory/";

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : to_valid_utf8(text)) {
        literal += letter == '"' || letter == '\\' ? "\\" : "";
        literal += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
    }
    return literal + '"';
}

/// A header may sit behind an #if that is false, so its faults count only if it is included.
template <class Read>
std::string text_or_error_directive(Read read) {
    try {
        return read();
    } catch (const Failure& failure) {
        return concat("#error ", string_literal(failure.what()));
    }
}

std::string identity_of_file(const platform::Path& file) {
    return concat("file ", platform::to_utf8(platform::real_path(file)));
}

platform::Path normal_header_name(std::string name) {
    std::ranges::replace(name, '\\', '/');
    return platform::to_path(to_valid_utf8(name)).lexically_normal();
}

} // namespace

Unit::Unit(const Source& source, const Options& options, const Flags& flags)
    : include_folders_(flags.include_folders) {
    for (const Source& header : options.headers) {
        given_headers_.emplace(normal_header_name(header.name), header);
    }
    add_file({source.name, source.folder}, decode_text(source.bytes, source.name));
    rewrite_new_files();
    std::string before;
    for (const std::string& name : flags.pre_includes) {
        before += concat("#include \"", name, "\"\n");
    }
    if (!before.empty()) {
        before = rewrite(before, {"--pre-include", "."});
        files_.front().text.insert(0, before);
        rewrite_new_files();
    }
}

bool Unit::is_own_name(std::string_view name) {
    return name.starts_with(memory_folder);
}

bool Unit::mentions(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(files_, [&](const MemoryFile& file) {
        return std::ranges::any_of(
            words, [&](std::string_view word) { return file.text.find(word) != word.npos; });
    });
}

void Unit::add_to(Digest& digest) const {
    digest.add(concat(files_.size()));
    for (const MemoryFile& file : files_) {
        digest.add(file.text);
    }
}

bool Unit::add_missing_header(std::string_view log) {
    constexpr std::string_view complaint = "cannot open source file \"";
    const std::size_t place = log.find(complaint);
    if (place == log.npos) {
        return false;
    }
    const std::string_view rest = log.substr(place + complaint.size());
    const std::string name(rest.substr(0, rest.find('"')));
    const std::string_view line = log.substr(log.rfind('\n', place) + 1);
    const auto includer = std::ranges::find_if(
        origins_, [&](const Origin& origin) { return line.starts_with(origin.name + "("); });
    if (std::ranges::find(files_, name, &MemoryFile::name) != files_.end()) {
        return false;
    }
    const auto index =
        resolve(name, true, includer == origins_.end() ? Origin() : Origin(*includer));
    if (!index) {
        return false;
    }
    rewrite_new_files();
    files_.push_back({name, concat("#include \"", files_[*index].name, "\"\n")});
    origins_.emplace_back();
    ++rewritten_count_;
    is_cacheable_ = false;
    return true;
}

void Unit::add_library(std::vector<platform::Path> folders,
                       bool (*is_wanted)(std::string_view name)) {
    library_folders_ = std::move(folders);
    is_of_library_ = is_wanted;
    for (std::size_t index = 0; index < rewritten_count_; ++index) {
        const std::string text = std::move(files_[index].text);
        std::string rewritten = rewrite_includes(text, {});
        files_[index].text = std::move(rewritten);
    }
    rewrite_new_files();
}

void Unit::add_file(Origin origin, std::string text) {
    total_bytes_ += text.size();
    if (total_bytes_ > max_source_bytes) {
        fail(Status::compile, "The source and its headers have more than ",
             ByteSize{max_source_bytes}, ". Compile it in parts, and link them.");
    }
    files_.push_back({concat(memory_folder, files_.size(), ".cu"), std::move(text)});
    origins_.push_back(std::move(origin));
}

/// Rewriting a file adds its headers to the list, so a chain of includes needs no recursion.
void Unit::rewrite_new_files() {
    for (; rewritten_count_ < files_.size(); ++rewritten_count_) {
        const std::string text = std::move(files_[rewritten_count_].text);
        const Origin origin = origins_[rewritten_count_];
        std::string rewritten = rewrite(text, origin);
        files_[rewritten_count_].text = std::move(rewritten);
    }
    is_cacheable_ = is_cacheable_ && !mentions({"__DATE__", "__TIME__", "__TIMESTAMP__"});
}

std::string Unit::rewrite(const std::string& text, const Origin& origin) {
    return concat("#line 1 ", string_literal(origin.name), '\n', rewrite_includes(text, origin),
                  '\n');
}

std::string Unit::rewrite_includes(const std::string& text, const Origin& origin) {
    const Includes includes = find_includes(text);
    is_cacheable_ = is_cacheable_ && !includes.has_computed;
    std::string result;
    std::size_t copied = 0;
    for (const std::string_view name : includes.names) {
        const std::string bare(name.substr(1, name.size() - 2));
        if (const auto index = resolve(bare, name.front() == '"', origin)) {
            const auto start = static_cast<std::size_t>(name.data() - text.data());
            result.append(text, copied, start - copied);
            result += concat('"', files_[*index].name, '"');
            copied = start + name.size();
        }
    }
    result.append(text, copied);
    return result;
}

std::optional<std::size_t> Unit::resolve(std::string name, bool is_quoted, const Origin& from) {
    std::ranges::replace(name, '\\', '/');
    const platform::Path path = platform::to_path(name);
    std::optional<std::size_t> index;
    if (is_quoted && from.is_in_memory) {
        index = find_in_memory(normal_header_name(from.name).parent_path() / path);
    }
    index = index ? index : find_in_memory(path);
    if (!index && (platform::is_absolute(path) || (is_quoted && !from.folder.empty()))) {
        index = find_on_disk(platform::join_paths(from.folder, path));
    }
    for (const platform::Path& folder : include_folders_) {
        index = index ? index : find_on_disk(platform::join_paths(folder, path));
    }
    for (const platform::Path& folder : library_folders_) {
        index = index || !is_of_library_(name) ? index : find_on_disk(folder / path);
    }
    return index;
}

std::optional<std::size_t> Unit::find_in_memory(const platform::Path& name) {
    const auto given = given_headers_.find(name.lexically_normal());
    if (given == given_headers_.end()) {
        return std::nullopt;
    }
    const Source& header = given->second;
    const auto [entry, is_new] = indices_.try_emplace("memory " + header.name, files_.size());
    if (is_new) {
        add_file({header.name, header.folder, true},
                 text_or_error_directive([&] { return decode_text(header.bytes, header.name); }));
    }
    return entry->second;
}

std::optional<std::size_t> Unit::find_on_disk(const platform::Path& file) {
    header_paths_.insert(file);
    if (!platform::is_file(file)) {
        return std::nullopt;
    }
    const auto [entry, is_new] = indices_.try_emplace(identity_of_file(file), files_.size());
    if (is_new) {
        const std::string name = to_valid_utf8(platform::to_utf8(platform::normal_path(file)));
        add_file({name, folder_of(file)}, text_or_error_directive([&] {
                     return decode_text(read_source(file).bytes, name);
                 }));
    }
    return entry->second;
}

} // namespace gx::compiler
