#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace gx::test {

// clang-format off
/// Each action, and how often it comes.
#define GX_ACTIONS(X) \
    X(allocate, 12) \
    X(free, 4) \
    X(check, 8) \
    X(download, 3) \
    X(upload, 3) \
    X(fill, 3) \
    X(fill_bytes, 2) \
    X(fill_region, 2) \
    X(copy, 4) \
    X(launch, 10) \
    X(launch_unchecked, 2) \
    X(launch_through_table, 3) \
    X(launch_at_number, 2) \
    X(wait_for_stream, 2) \
    X(synchronize_stream, 2) \
    X(synchronize_context, 1) \
    X(replace_stream, 1) \
    X(foreign_fill, 4) \
    X(foreign_copy_in_loan, 3) \
    X(record_graph, 2) \
    X(replay_graph, 5) \
    X(release_graph, 1) \
    X(push_mirror, 2) \
    X(push_mirror_step, 1) \
    X(launch_mirror, 3) \
    X(launch_mirror_copy, 2) \
    X(pull_mirror, 2)
// clang-format on

enum class Action : std::uint8_t {
#define GX_NAME_ACTION(name, weight) name,
    GX_ACTIONS(GX_NAME_ACTION)
#undef GX_NAME_ACTION
};

/// A step on something that does not exist does nothing, so any part of a script is a script too.
struct Step {
    static constexpr unsigned lanes = 8;
    static constexpr unsigned buffers = 6;

    Action action;
    unsigned lane; ///< One of the streams of two contexts.
    unsigned other_lane;
    unsigned buffer;
    unsigned other_buffer;
    std::uint32_t value; ///< Also chooses sizes, ranges and delays.
};

using Script = std::vector<Step>;

Script generate_script(std::uint32_t seed, std::size_t length);

/// Leaves out steps for as long as the script still fails.
Script shrink(Script script, const std::function<bool(const Script&)>& fails);

std::string to_text(const Script& script);

} // namespace gx::test
