#pragma once

#include "binding.hpp"
#include "programs.hpp"

namespace gx::command::msbuild {

/// A CudaKernel item.
struct Item {
    Input input;
    std::vector<std::string> architectures;
    BindingNames names;
    bool is_named = false; ///< By its ClassName.
    bool is_internal = false;
    std::string link; ///< Its place in the project, if that is not its path.

    /// All that decides its compiled code, but for the files' contents.
    std::string compile_settings;

    /// With its namespace. The item's files in the output folder have this name too.
    std::string full_name() const;
};

/// What Gx.Kernels.targets says of a project.
struct Project {
    std::string root_namespace;
    bool has_half = false;          ///< Whether the framework has System.Half.
    bool has_inline_arrays = false; ///< Whether both the framework and the language have them.
    std::vector<Item> items;
};

/// An item whose metadata cannot be right.
class ItemError : public std::runtime_error {
public:
    ItemError(std::string item_file, const std::string& message)
        : std::runtime_error(message), file(std::move(item_file)) {}

    std::string file;
};

/// Each line is a key, a space and a value, in which U+001F stands for a backslash.
/// An item's lines follow its "kernel" line.
Project read_project(const std::vector<std::string>& lines);

} // namespace gx::command::msbuild
