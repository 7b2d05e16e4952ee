#pragma once

#include "files.hpp"

namespace gx::command::msbuild {

/// Remembers what a module was compiled from. It goes by contents, since a checkout or a copy may
/// give a changed file an older time, and it notes the places where a new header would hide
/// another.
class Stamp {
public:
    Stamp(std::filesystem::path file, std::string_view settings);

    bool is_up_to_date() const;

    /// Those of the last compile that succeeded, whether or not they exist.
    std::vector<std::string> paths() const;

    /// Call these around a compile. The result does not count if an input was saved meanwhile.
    void begin();
    void end(const std::vector<std::string>& inputs, const std::filesystem::path& output) const;

private:
    std::string describe(const std::vector<std::string>& paths) const;

    std::filesystem::path file_;
    std::string settings_;
    std::filesystem::file_time_type began_;
};

} // namespace gx::command::msbuild
