#pragma once

#include "compiler/source/options.hpp"

namespace gx::compiler {

/// The user's options, sorted by who acts on them. gx takes over those that name files, so that
/// NVRTC reads nothing of the user's which gx has not decoded and hashed.
struct Flags {
    std::vector<std::string> common;    ///< For every build.
    std::vector<std::string> debugging; ///< Not for the build that gives the signatures.
    std::vector<platform::Path> include_folders;
    std::vector<platform::Path> toolkit_folders; ///< Include folders that NVRTC reads itself.
    std::vector<std::string> pre_includes;
    std::string architecture; ///< Such as "sm_90a", which overrides the targets'.
    bool is_relocatable = false;
    bool is_debug_build = false;
};

/// Throws Status::argument for a flag that gx cannot honour.
Flags sort_flags(const Options& options);

} // namespace gx::compiler
