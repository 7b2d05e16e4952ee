#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "platform/path.hpp"

#include <span>
#include <string>
#include <vector>

namespace gx::compiler {

/// An NVRTC on disk, found without loading it.
struct Toolkit {
    platform::Path library;        ///< With links followed.
    platform::Path found_in;       ///< The folder that was searched.
    platform::Path include_folder; ///< Empty if it came without headers.
    int major_version = 0;         ///< 0 if the file's name does not tell.
};

/// Whether the target's driver and architecture can use a toolkit of that version.
bool suits(int major_version, Target target);

/// Looks for NVRTC, and remembers where.
class ToolkitSearch {
public:
    /// Those that suit the targets come first, and otherwise the order is that of the search.
    explicit ToolkitSearch(std::span<const Target> targets);

    const std::vector<Toolkit>& found() const { return found_; }

    /// Where the toolkit's other libraries may be: beside each NVRTC, then wherever was searched.
    std::vector<platform::Path> library_folders() const;

    /// Throws Status::unavailable. `refusals` says why each NVRTC that was found did not load.
    [[noreturn]] void fail_unavailable(const std::vector<std::string>& refusals) const;

private:
    void add_if_present(const platform::Path& file, int major_version);
    void share_headers();

    std::string override_;
    std::vector<platform::Path> folders_;
    std::vector<Toolkit> found_;
};

/// Whether `folder` is a toolkit's "include" or "include/cccl".
bool is_toolkit_include_folder(const platform::Path& folder);

/// A file's path, size and time, which change when it is replaced.
std::string file_stamp(const platform::Path& file);

/// libcudadevrt, which child launches link with. Throws Status::unavailable, listing what was
/// tried, if there is none. With a target, it is that of the NVRTC which compiles for it.
platform::Path find_device_runtime(Target target = {});

} // namespace gx::compiler
