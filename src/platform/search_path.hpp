#pragma once

#include "platform/environment.hpp"

#include <vector>

namespace gx::platform {

/// The folders that a variable such as PATH lists. Relative ones are left out, so that no library
/// is ever loaded from wherever the program happened to be started.
inline std::vector<Path> folders_in_variable(const char* name, char separator) {
    const std::string list = variable(name).value_or("") + separator;
    std::vector<Path> folders;
    for (std::size_t start = 0; start < list.size();) {
        const std::size_t end = list.find(separator, start);
        if (Path folder = to_path(list.substr(start, end - start)); is_absolute(folder)) {
            folders.push_back(std::move(folder));
        }
        start = end + 1;
    }
    return folders;
}

} // namespace gx::platform
