#pragma once

#include "compiler/source/options.hpp"

namespace gx::compiler {

/// The user's options, sorted by who acts on them. gx takes over those that name files, so that
/// NVRTC reads nothing of the user's which gx has not decoded and hashed.
struct Flags {
    std::vector<std::string> common;    ///< For every build.
    std::vector<std::string> debugging; ///< Not for the build that gives the signatures.
    std::vector<std::string> reporting; ///< Not for the runs whose warnings gx reads.
    std::vector<std::string> defines;   ///< Also in `common`, as flags.
    std::vector<platform::Path> include_folders;
    std::vector<platform::Path> toolkit_folders; ///< Include folders that NVRTC reads itself.
    std::vector<std::string> pre_includes;
    std::string architecture; ///< Such as "sm_90a", which overrides the targets'.
    bool is_relocatable = false;
    bool is_debug_build = false;
    bool is_as_written = false;
    bool is_to_be_saved = false;
    bool is_own_code = false;
    bool is_device_by_default = false;
    bool has_dialect = false;
};

/// Throws Status::argument for a flag that gx cannot honour.
Flags sort_flags(const Options& options);

} // namespace gx::compiler
