#include "transfer/packing/packed_image.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace gx::transfer {
namespace {

using Range = PackedImage::Range;

/// Joins ranges that overlap, or have only padding between them, so that each is one copy.
std::vector<Range> joined(std::vector<Range> ranges) {
    constexpr std::uint64_t least_alignment = 16;
    std::ranges::sort(ranges, {}, &Range::offset);
    std::vector<Range> result;
    for (const Range& range : ranges) {
        const std::uint64_t end = result.empty() ? 0 : result.back().offset + result.back().size;
        if (result.empty() || range.offset > align_up(end, least_alignment)) {
            result.push_back(range);
        } else {
            result.back().size = std::max(end, range.offset + range.size) - result.back().offset;
        }
    }
    return result;
}

} // namespace

std::vector<Range> PackedImage::reachable_from(Location built, std::uint64_t size) const {
    struct Target {
        Range range;
        bool is_built;
    };
    std::map<std::uint64_t, Target> by_pointer;
    for (const Link& link : links_) {
        if (!link.pointer.is_parameter) {
            const auto part =
                std::ranges::lower_bound(built_parts_, link.target, {}, &Range::offset);
            by_pointer[link.pointer.offset] = {*part, true};
        }
    }
    for (const Array& array : arrays_) {
        if (!array.pointer.is_parameter) {
            by_pointer[array.pointer.offset] = {{array.place, array.host.size()}, false};
        }
    }

    std::vector<Range> found;
    std::set<std::uint64_t> visited;
    for (std::vector<Range> unsearched = {{built.offset, size}}; !unsearched.empty();) {
        const Range part = unsearched.back();
        unsearched.pop_back();
        const auto end = by_pointer.lower_bound(part.offset + part.size);
        for (auto pointer = by_pointer.lower_bound(part.offset); pointer != end; ++pointer) {
            const auto& [range, is_built] = pointer->second;
            if (!is_built) {
                found.push_back(range);
            } else if (visited.insert(range.offset).second) {
                found.push_back({built_place_ + range.offset, range.size});
                unsearched.push_back(range);
            }
        }
    }
    // Not joined with the rest, since its neighbours are other fields and not padding.
    found = joined(std::move(found));
    found.push_back({place_of(built), size});
    return found;
}

} // namespace gx::transfer
