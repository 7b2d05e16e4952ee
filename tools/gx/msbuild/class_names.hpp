// Unlike the names in a kernel's source, those of files and projects keep the letters of any
// script.
#pragma once

#include "msbuild/project.hpp"

namespace gx::command::msbuild {

/// "My-App.2" gives "My_App._2", as it does in the SDK's templates.
std::string namespace_for(const std::string& root_namespace);

/// Names each item's class after its file, unless it has a name. Files that would share one get
/// their folders' names in front. Drops an item that repeats another, and throws an ItemError for
/// a name that is not an identifier, or is still taken.
void name_classes(std::vector<Item>& items);

} // namespace gx::command::msbuild
