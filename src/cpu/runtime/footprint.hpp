#pragma once

#include "cpu/runtime/stream_order.hpp"

#include <mutex>
#include <string>

// The check for hazards between streams.

namespace gx::cpu {

struct Allocation;

enum class Usage : u8 { read, write, atomic_read, atomic_write, count };

/// What one step did to one allocation.
class Footprint {
public:
    /// Words for what used the memory, and where: "kernel 'scale'", " argument 1 'x' at a.cu:3".
    struct Site {
        std::string actor;
        std::string place;
    };

    u32 add_site(Site site);

    /// Ranges of one usage come in the order of their addresses, and do not overlap.
    void add(Usage usage, u64 begin, u64 end, u32 site);

    /// Describes the first bytes that both use, and not harmlessly.
    std::optional<std::string> find_hazard(const Footprint& other,
                                           const Allocation& allocation) const;

    /// Whether whatever has a hazard with `other` has one with this too.
    bool covers(const Footprint& other) const;

private:
    struct Range {
        u64 begin;
        u64 end;
        u32 site;
    };

    std::array<std::vector<Range>, static_cast<u8>(Usage::count)> ranges_;
    std::vector<Site> sites_;
};

/// The uses of an allocation that later work may not be ordered after.
class RecentUses {
public:
    bool all_precede(const Step& step);

    /// Throws at a hazard.
    void add(const Allocation& allocation, const Step& step, Footprint footprint);

private:
    struct Use {
        Step step;
        Footprint footprint;
    };

    std::mutex mutex_;
    std::vector<Use> uses_;
};

} // namespace gx::cpu
