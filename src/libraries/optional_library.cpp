#include "libraries/optional_library.hpp"

#include "base/error.hpp"
#include "compiler/nvrtc/toolkit.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/toolkit_layout.hpp"

namespace gx::libraries {
namespace {

using platform::Path;

/// A bare name is left to the system's loader, which also knows what the process has loaded
/// already.
std::vector<Path> candidates(const OptionalLibrary::Search& search, const std::string& chosen,
                             compiler::Target target) {
    const Path place = platform::to_path(chosen);
    if (platform::is_file(place)) {
        return {platform::absolute_path(place)};
    }
    const std::vector<Path> folders = chosen.empty()
                                          ? compiler::ToolkitSearch({&target, 1}).library_folders()
                                          : std::vector{platform::absolute_path(place)};
    std::vector<Path> files;
    for (const std::string& name : search.file_names) {
        if (chosen.empty()) {
            files.push_back(platform::to_path(name));
        }
        for (const Path& folder : folders) {
            files.push_back(folder / name);
        }
    }
    return files;
}

} // namespace

OptionalLibrary::OptionalLibrary(const Search& search, compiler::Target target) {
    const std::string chosen = platform::variable(search.variable).value_or("");
    std::string tried;
    for (const Path& file : candidates(search, chosen, target)) {
        std::string reason;
        file_ = to_valid_utf8(platform::to_utf8(file));
        library_ = platform::Library::open(file, reason);
        if (library_) {
            return;
        }
        tried += concat("\n  ", file_, platform::is_file(file) ? ": " + to_valid_utf8(reason) : "");
    }
    fail(Status::unavailable, search.title, " was not found. Tried:", tried,
         "\nInstall it, or set ", search.variable,
         " to its file or folder. The rest of gx works without it.");
}

void* OptionalLibrary::address_of(const char* name) const {
    void* const address = library_ ? library_->find(name) : nullptr;
    if (address == nullptr) {
        fail(Status::unavailable, file_, " has no function ", name, ". Install a later release.");
    }
    return address;
}

std::vector<std::string> toolkit_file_names(const char* stem, int lag, compiler::Target target) {
    std::vector<std::string> names;
    for (const int major : {13, 12}) {
        if (compiler::suits(major, target)) {
            names.push_back(platform::versioned_file_name(stem, major - lag));
        }
    }
    return names;
}

} // namespace gx::libraries
