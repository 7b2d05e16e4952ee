#include "compile_options.hpp"

#include "parameters.hpp"

namespace gx::capi {
namespace {

std::vector<std::string> read_strings(const char* const* first, std::uint32_t count,
                                      const char* name) {
    std::vector<std::string> strings;
    for (const char* text : items(first, count, name)) {
        if (text == nullptr) {
            misuse("entry ", strings.size(), " of `", name, "` is null.");
        }
        strings.emplace_back(text);
    }
    return strings;
}

} // namespace

CompileRequest::CompileRequest(const gx_compile_options* given,
                               const compiler::CacheSettings& usual_cache) {
    const gx_compile_options read = read_options(given, "options");
    if ((read.flags & ~(GX_COMPILE_NO_CACHE | GX_COMPILE_RELOCATABLE | GX_COMPILE_AS_WRITTEN)) !=
        0) {
        misuse("the compile flags, ", Hex{read.flags}, ", are not all known.");
    }
    if ((read.flags & GX_COMPILE_NO_CACHE) == 0) {
        cache = usual_cache;
    }
    source_name = read.name != nullptr && *read.name != '\0' ? read.name : "source.cu";
    options.is_relocatable = (read.flags & GX_COMPILE_RELOCATABLE) != 0;
    options.is_as_written = (read.flags & GX_COMPILE_AS_WRITTEN) != 0;
    options.flags = read_strings(read.options, read.option_count, "options");
    options.defines = read_strings(read.defines, read.define_count, "defines");
    options.instantiations =
        read_strings(read.instantiations, read.instantiation_count, "instantiations");
    for (const char* folder :
         items(read.include_folders, read.include_folder_count, "include_folders")) {
        options.include_folders.push_back(read_path(folder, "include_folders[]"));
    }
    for (const gx_header& header : items(read.headers, read.header_count, "headers")) {
        options.headers.push_back({.name = required(header.name, "headers[].name"),
                                   .bytes = required(header.text, "headers[].text")});
    }
}

platform::Path read_path(const char* path, const char* name) {
    return platform::to_path(required(path, name));
}

} // namespace gx::capi
