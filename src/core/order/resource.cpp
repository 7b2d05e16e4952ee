#include "core/order/resource.hpp"

#include <functional>

namespace gx::core {
namespace {

constinit std::atomic<Moment> resources_made = 0;

} // namespace

Moment current_moment() noexcept {
    return resources_made;
}

Resource::Resource() noexcept : birth_(++resources_made) {}

std::string_view Resource::loss() const noexcept {
    return "host memory that has been unregistered, or an OpenGL resource that has been unmapped. "
           "Record it again.";
}

bool Resource::Use::has_ended() const noexcept {
    const auto live = timeline.lock();
    return !live || live->has_ended(ticket);
}

Resource::Use& Resource::use_for(Timeline& timeline) const {
    if (first_use_.id == &timeline) [[likely]] {
        return first_use_;
    }
    if (const auto known = std::ranges::find(other_uses_, &timeline, &Use::id);
        known != other_uses_.end()) {
        return *known;
    }
    const Use fresh{&timeline, timeline.weak_from_this()};
    if (first_use_.has_ended()) {
        return first_use_ = fresh;
    }
    std::erase_if(other_uses_, std::mem_fn(&Use::has_ended));
    return other_uses_.emplace_back(fresh);
}

void Resource::note_use(Timeline& timeline, Ticket ticket) const {
    const std::scoped_lock guard(lock_);
    ++use_count_;
    Use& use = use_for(timeline);
    use.ticket = std::max(use.ticket, ticket);
}

void Resource::add_uses_to(Fence& fence) const {
    const auto add = [&](const Use& use) {
        if (const auto timeline = use.timeline.lock()) {
            fence.add(*timeline, use.ticket);
        }
    };
    const std::scoped_lock guard(lock_);
    add(first_use_);
    std::ranges::for_each(other_uses_, add);
}

std::uint64_t Resource::use_count() const noexcept {
    const std::scoped_lock guard(lock_);
    return use_count_;
}

const Resource* KeepAlive::find_unusable() const noexcept {
    const Resource* unusable = nullptr;
    for_each([&](const auto& held) { unusable = held->is_usable() ? unusable : held.get(); });
    return unusable;
}

} // namespace gx::core
