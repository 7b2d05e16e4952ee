#include "msbuild/project.hpp"

#include "msbuild/class_names.hpp"
#include "names.hpp"

#include <algorithm>

namespace gx::command::msbuild {
namespace {

/// A project from Windows has backslashes, which MSBuild takes for slashes everywhere.
std::string with_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

/// Whether the value is `yes`. It must be that or `no`, in any case.
bool choose(const Item& item, const std::string& key, const std::string& value, const char* yes,
            const char* no) {
    if (lower_case(value) != yes && lower_case(value) != no) {
        throw ItemError(item.input.file,
                        key + " is '" + value + "', and must be " + yes + " or " + no + ".");
    }
    return lower_case(value) == yes;
}

void add_architectures(Item& item, const std::string& list) {
    for (const std::string& name : split(lower_case(list), ", \t\r\n")) {
        if (!is_architecture(name)) {
            throw ItemError(item.input.file, "Architectures has '" + name +
                                                 "', which is not one such as 86 or sm_86, nor "
                                                 "all, all-major or ptx.");
        }
        item.architectures.push_back(name);
    }
}

/// Returns false for a key that has no bearing on the compiled code.
bool set_compile_option(Item& item, const std::string& key, const std::string& value) {
    CompileOptions& options = item.input.options;
    if (key == "Architectures") {
        add_architectures(item, value);
    } else if (key == "Defines") {
        options.defines.push_back(value);
    } else if (key == "IncludeFolders") {
        item.input.include_folders.push_back(with_slashes(value));
    } else if (key == "Instantiations") {
        options.instantiations.push_back(value);
    } else if (key == "Options") {
        options.options.push_back(value);
    } else if (key == "AsWritten") {
        options.as_written = choose(item, key, value, "true", "false");
    } else {
        return false;
    }
    return true;
}

void set_metadata(Item& item, const std::string& key, const std::string& value) {
    if (set_compile_option(item, key, value)) {
        item.compile_settings += key + ' ' + value + '\n';
    } else if (key == "ClassName") {
        item.names.module = value;
        item.is_named = true;
    } else if (key == "Namespace") {
        item.names.space = value;
    } else if (key == "Access") {
        item.is_internal = choose(item, key, value, "internal", "public");
    } else if (key == "Link") {
        item.link = with_slashes(value);
    } else {
        throw ItemError(item.input.file, "A value in the metadata goes on in a new line, with '" +
                                             key + "'. Separate values by semicolons.");
    }
}

} // namespace

std::string Item::full_name() const {
    return names.space.empty() ? names.module : names.space + "." + names.module;
}

Project read_project(const std::vector<std::string>& lines) {
    Project project;
    std::string compiler = gx_version();
    for (const std::string& line : lines) {
        const std::string key = line.substr(0, line.find(' '));
        std::string value = line.substr(std::min(key.size() + 1, line.size()));
        std::ranges::replace(value, '\x1F', '\\');
        if (key == "kernel") {
            Item& item = project.items.emplace_back();
            item.input.file = with_slashes(value);
            item.names.space = project.root_namespace;
            item.compile_settings = compiler + '\n' + item.input.file + '\n';
        } else if (!project.items.empty()) {
            set_metadata(project.items.back(), key, value);
        } else if (key == "namespace") {
            project.root_namespace = namespace_for(value);
        } else if (key == "nvrtc") {
            compiler += ' ' + value;
        } else if (key == "has") {
            project.has_half |= value == "half";
            project.has_inline_arrays |= value == "inline-arrays";
        }
    }
    name_classes(project.items);
    return project;
}

} // namespace gx::command::msbuild
