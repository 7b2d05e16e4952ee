#include "reflect/type.hpp"

#include <algorithm>

namespace gx::reflect {

bool mark_overlaid(std::vector<Member>& members) {
    std::vector<Member*> by_place;
    by_place.reserve(members.size());
    for (Member& member : members) {
        member.is_overlaid = false;
        by_place.push_back(&member);
    }
    std::ranges::sort(by_place, {}, [](const Member* member) { return bits_of(*member).begin; });

    Member* furthest = nullptr;
    for (Member* member : by_place) {
        if (furthest != nullptr && bits_of(*furthest).overlaps(bits_of(*member))) {
            furthest->is_overlaid = member->is_overlaid = true;
        }
        if (furthest == nullptr || bits_of(*member).end > bits_of(*furthest).end) {
            furthest = member;
        }
    }
    return std::ranges::any_of(members, &Member::is_overlaid);
}

} // namespace gx::reflect
