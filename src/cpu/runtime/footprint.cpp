#include "cpu/runtime/footprint.hpp"

#include "cpu/runtime/error.hpp"
#include "cpu/runtime/memory.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {
namespace footprint {

constexpr Usage usages[] = {Usage::write, Usage::atomic_write, Usage::read, Usage::atomic_read};

bool is_writing(Usage usage) {
    return usage == Usage::write || usage == Usage::atomic_write;
}

bool clash(Usage a, Usage b) {
    const bool are_atomic = a >= Usage::atomic_read && b >= Usage::atomic_read;
    return (is_writing(a) || is_writing(b)) && !are_atomic;
}

std::string describe(const Footprint::Site& site, Usage usage) {
    return concat(site.actor, is_writing(usage) ? " wrote" : " read", site.place);
}

} // namespace footprint
} // namespace

u32 Footprint::add_site(Site site) {
    sites_.push_back(std::move(site));
    return static_cast<u32>(sites_.size() - 1);
}

void Footprint::add(Usage usage, u64 begin, u64 end, u32 site) {
    std::vector<Range>& ranges = ranges_[static_cast<u8>(usage)];
    if (!ranges.empty() && ranges.back().end == begin && ranges.back().site == site) {
        ranges.back().end = end;
    } else {
        ranges.push_back({begin, end, site});
    }
}

std::optional<std::string> Footprint::find_hazard(const Footprint& other,
                                                  const Allocation& allocation) const {
    using namespace footprint;
    for (const Usage usage : usages) {
        for (const Usage other_usage : usages) {
            const std::vector<Range>& theirs = other.ranges_[static_cast<u8>(other_usage)];
            if (theirs.empty() || !clash(usage, other_usage)) {
                continue;
            }
            for (const Range& mine : ranges_[static_cast<u8>(usage)]) {
                const auto found = std::ranges::upper_bound(theirs, mine.begin, {}, &Range::end);
                if (found != theirs.end() && found->begin < mine.end) {
                    return concat(describe(other.sites_[found->site], other_usage), ", and ",
                                  describe(sites_[mine.site], usage), ". Both used byte ",
                                  std::max(mine.begin, found->begin) - allocation.address, " of ",
                                  describe_allocation(allocation));
                }
            }
        }
    }
    return std::nullopt;
}

bool Footprint::covers(const Footprint& other) const {
    const auto holds = [this](Usage usage, Range range) {
        const std::vector<Range>& mine = ranges_[static_cast<u8>(usage)];
        auto next = std::ranges::upper_bound(mine, range.begin, {}, &Range::end);
        for (; next != mine.end() && next->begin <= range.begin && range.begin < range.end;
             ++next) {
            range.begin = next->end;
        }
        return range.begin >= range.end;
    };
    return std::ranges::all_of(footprint::usages, [&](Usage usage) {
        return std::ranges::all_of(other.ranges_[static_cast<u8>(usage)], [&](const Range& range) {
            return holds(usage, range) || holds(Usage::write, range);
        });
    });
}

bool RecentUses::all_precede(const Step& step) {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(uses_, [&](const Use& use) { return use.step.precedes(step); });
}

void RecentUses::add(const Allocation& allocation, const Step& step, Footprint footprint) {
    if (allocation.holds_signals) {
        return;
    }
    const std::lock_guard lock(mutex_);
    for (const Use& use : uses_) {
        if (use.step.precedes(step)) {
            continue;
        }
        if (const auto hazard = footprint.find_hazard(use.footprint, allocation)) {
            const bool is_one_graph = use.step.operation == step.operation;
            refuse(CUDA_ERROR_LAUNCH_FAILED, "There is a hazard between streams",
                   is_one_graph ? " that were recorded into a graph: " : ": ", *hazard,
                   ", and nothing orders the two, so they race. Have one stream wait for the "
                   "other, or for an event on it.");
        }
    }
    std::erase_if(uses_, [&](const Use& use) {
        return (footprint.covers(use.footprint) && use.step.precedes(step)) ||
               stream_order::is_history(*use.step.operation);
    });
    uses_.push_back({step, std::move(footprint)});
}

} // namespace gx::cpu
