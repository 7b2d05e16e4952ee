#include "compiler/nvrtc/toolkit.hpp"

#include "base/error.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "platform/library.hpp"
#include "platform/toolkit_layout.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

using platform::is_file;
using platform::Path;

constexpr std::array<int, 2> nvrtc_major_versions{13, 12};

/// CUDA 13 dropped the architectures below this one.
constexpr int oldest_architecture_of_13 = 75;

void append_folders(std::vector<Path>& folders, const std::vector<Path>& more) {
    for (const Path& folder : more) {
        if (!folder.empty() && std::ranges::find(folders, folder) == folders.end()) {
            folders.push_back(folder);
        }
    }
}

/// The toolkits in `parent`: "cuda" itself, which is the user's choice, then the newest first.
std::vector<Path> toolkits_in(const Path& parent) {
    std::vector<Path> roots = platform::list_folder(parent);
    std::erase_if(roots, [](const Path& root) {
        return !platform::to_utf8(root.filename()).starts_with("cuda");
    });
    std::ranges::sort(roots, std::greater(),
                      [](const Path& root) { return std::pair(root.filename() == "cuda", root); });
    return roots;
}

std::vector<Path> usual_folders() {
    static const char anchor = 0;
    std::vector<Path> folders;
    append_folders(folders, {platform::file_containing(&anchor).parent_path(),
                             platform::program_file().parent_path()});
    for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX"}) {
        if (const auto root = platform::variable(name)) {
            append_folders(folders, platform::toolkit_library_folders(platform::to_path(*root)));
        }
    }
    append_folders(folders, platform::system_library_folders());
    for (const Path& parent : {platform::toolkits_folder(), platform::user_data_folder()}) {
        for (const Path& root : parent.empty() ? std::vector<Path>() : toolkits_in(parent)) {
            append_folders(folders, platform::toolkit_library_folders(root));
        }
    }
    return folders;
}

Path find_headers(const Toolkit& toolkit) {
    for (Path folder : {toolkit.library.parent_path(), toolkit.found_in}) {
        // NVRTC lies up to two levels below its toolkit, as in "bin/x64".
        for (int level = 0; level <= 2; ++level, folder = folder.parent_path()) {
            if (is_file(folder / "include" / "cuda_fp16.h")) {
                return folder / "include";
            }
        }
    }
    return {};
}

std::string list_paths(const std::vector<Path>& paths) {
    std::string text;
    for (const Path& path : paths) {
        text += concat("\n  ", platform::to_utf8(path));
    }
    return to_valid_utf8(text);
}

} // namespace

bool suits(int major_version, Target target) {
    const bool is_too_new_for_driver =
        target.driver_version != 0 && major_version > target.driver_version / 1000;
    const bool is_too_new_for_device = major_version >= 13 && target.architecture != 0 &&
                                       target.architecture < oldest_architecture_of_13;
    return !is_too_new_for_device && !(target.runs_machine_code && is_too_new_for_driver);
}

ToolkitSearch::ToolkitSearch(std::span<const Target> targets)
    : override_(platform::variable("GX_NVRTC").value_or("")) {
    const Path chosen = platform::to_path(override_);
    if (override_.empty()) {
        folders_ = usual_folders();
    } else if (is_file(chosen)) {
        add_if_present(chosen, 0);
    } else {
        folders_ = {chosen};
        append_folders(folders_, platform::toolkit_library_folders(chosen));
    }
    for (const Path& folder : folders_) {
        for (const int major : nvrtc_major_versions) {
            add_if_present(folder / platform::nvrtc_file_name(major), major);
        }
    }
    share_headers();
    auto first_unsuited = found_.begin();
    for (auto each = found_.begin(); each != found_.end(); ++each) {
        if (std::ranges::all_of(
                targets, [&](Target target) { return suits(each->major_version, target); })) {
            std::rotate(first_unsuited++, each, each + 1);
        }
    }
}

void ToolkitSearch::add_if_present(const Path& file, int major_version) {
    if (!is_file(file)) {
        return;
    }
    Toolkit toolkit{.library = platform::real_path(file),
                    .found_in = platform::absolute_path(file).parent_path(),
                    .major_version = major_version};
    if (std::ranges::find(found_, toolkit.library, &Toolkit::library) == found_.end()) {
        toolkit.include_folder = find_headers(toolkit);
        found_.push_back(std::move(toolkit));
    }
}

/// An NVRTC that is deployed beside a program borrows the headers of an installed toolkit.
void ToolkitSearch::share_headers() {
    for (Toolkit& toolkit : found_) {
        for (const Toolkit& other : found_) {
            if (toolkit.include_folder.empty() && other.major_version == toolkit.major_version) {
                toolkit.include_folder = other.include_folder;
            }
        }
    }
}

std::vector<Path> ToolkitSearch::library_folders() const {
    std::vector<Path> folders;
    for (const Toolkit& toolkit : found_) {
        append_folders(folders, {toolkit.library.parent_path(), toolkit.found_in});
    }
    append_folders(folders, folders_);
    return folders;
}

void ToolkitSearch::fail_unavailable(const std::vector<std::string>& refusals) const {
    std::string message = "NVRTC, which compiles CUDA C++, was not found.";
    if (!refusals.empty()) {
        message =
            concat("NVRTC, which compiles CUDA C++, did not load:\n  ", join(refusals, "\n  "));
    }
    if (!folders_.empty()) {
        message += concat("\nTried ", platform::nvrtc_file_name(13), " and ",
                          platform::nvrtc_file_name(12), " in:", list_paths(folders_));
    }
    message +=
        override_.empty()
            ? "\nInstall the CUDA toolkit, 12 or 13, or set GX_NVRTC to NVRTC's file or folder."
            : concat("\nGX_NVRTC is '", override_,
                     "', so nowhere else was tried. Correct it or unset it.");
    fail(Status::unavailable, to_valid_utf8(message),
         " A module that 'gx build' made loads without NVRTC.");
}

bool is_toolkit_include_folder(const Path& folder) {
    return is_file(folder / "cuda_fp16.hpp") ||
           (is_file(folder / ".." / "cuda_fp16.hpp") && is_file(folder / "cub" / "cub.cuh"));
}

std::string file_stamp(const Path& file) {
    const auto status = platform::status_of_file(file).value_or(platform::FileStatus());
    return concat(platform::to_utf8(file), ' ', status.size, ' ', status.write_time);
}

Path find_device_runtime(Target target) {
    std::vector<Path> tried;
    for (const Path& folder : ToolkitSearch({&target, 1}).library_folders()) {
        append_folders(tried, platform::device_runtime_files(folder));
    }
    if (const auto found = std::ranges::find_if(tried, is_file); found != tried.end()) {
        return *found;
    }
    fail(Status::unavailable, "A kernel that launches kernels is linked with CUDA's device ",
         "runtime, which was not found. Tried:", list_paths(tried),
         "\nInstall the CUDA toolkit, or copy that file from one to one of these places.");
}

} // namespace gx::compiler
