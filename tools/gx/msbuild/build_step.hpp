// `gx msbuild`: the step that the NuGet package's Gx.Kernels.targets runs, in the project's folder.
#pragma once

#include <ostream>
#include <string>

namespace gx::command::msbuild {

/// Reads what that file wrote of the project, and brings the folder that holds it up to date: a
/// .gxm and a .g.cs file for each item, and inputs.txt. Returns whether there was no error.
bool build_project(const std::string& description, std::ostream& out);

} // namespace gx::command::msbuild
