#include "compiler/source/source.hpp"

#include "base/error.hpp"
#include "compiler/source/decode.hpp"
#include "platform/files.hpp"

namespace gx::compiler {

platform::Path folder_of(const platform::Path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

Source read_source(const platform::Path& file) {
    Source source{.name = to_valid_utf8(platform::to_utf8(file)), .folder = folder_of(file)};
    if (const auto error = platform::read_file(file, max_source_bytes, source.bytes)) {
        std::error_code ignored;
        const std::string current = platform::to_utf8(std::filesystem::current_path(ignored));
        const std::string hint = error == std::errc::file_too_large
                                     ? concat(" The limit is ", ByteSize{max_source_bytes}, ".")
                                 : !platform::is_absolute(file)
                                     ? concat(" The current folder is ", current, ".")
                                     : "";
        fail(Status::io, "Cannot read ", source.name, ": ",
             to_valid_utf8(concat(error.message(), ".", hint)));
    }
    return source;
}

} // namespace gx::compiler
