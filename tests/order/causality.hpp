#pragma once

#include "script.hpp"

#include <array>
#include <optional>

namespace gx::test {

/// What the manual promises about order, and no more, as vector clocks. With it a script adds only
/// the waits that a careful user would, and leans on gx for all the rest.
class Causality {
public:
    /// For each lane, how many of its steps come before some point.
    using Clock = std::array<std::uint64_t, Step::lanes>;

    /// When some memory was last read and written. New memory has no past.
    struct History {
        Clock reads{};
        Clock writes{};
    };

    static constexpr unsigned lanes_per_context = Step::lanes / 2;

    static unsigned context_of(unsigned lane) { return lane / lanes_per_context; }
    static unsigned default_lane(unsigned lane) { return lane - lane % lanes_per_context; }
    static bool is_default(unsigned lane) { return lane == default_lane(lane); }

    /// Starts a call of gx's on a lane. It comes after all on its context's default stream.
    void begin_call(unsigned lane);

    /// Starts another library's call on a native handle. It comes after gx's plain calls.
    void begin_foreign_call(unsigned lane);

    /// A lane whose work on the memory the current call is not yet sure to come after.
    std::optional<unsigned> find_hazard(unsigned lane, const History& history, bool writes) const;

    void note_access(unsigned lane, History& history, bool writes) const;

    void note_wait(unsigned lane, unsigned for_lane);
    void note_host_wait(unsigned for_lane);

private:
    void begin(unsigned lane, const Clock& after);

    std::array<Clock, Step::lanes> lanes_{};
    std::array<Clock, 2> plain_calls_{};
    Clock host_{};
};

} // namespace gx::test
