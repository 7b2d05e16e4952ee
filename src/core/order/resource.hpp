#pragma once

#include "base/spin_lock.hpp"
#include "core/order/fence.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace gx::core {

/// Counts the resources that the process has made. Work cannot use one that is younger than it.
using Moment = std::uint64_t;

Moment current_moment() noexcept;

/// Something that queued work may use. It knows its last use on each stream.
class Resource {
public:
    Resource() noexcept;
    virtual ~Resource() = default;

    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;

    /// False once it rests on something that has been taken back.
    virtual bool is_usable() const noexcept { return true; }

    /// What it has become, and the cure, to follow "The graph uses ".
    virtual std::string_view loss() const noexcept;

    Moment birth() const noexcept { return birth_; }

    void note_use(Timeline& timeline, Ticket ticket) const;
    void add_uses_to(Fence& fence) const;
    std::uint64_t use_count() const noexcept;

private:
    struct Use {
        const Timeline* id = nullptr; ///< To compare without taking a reference.
        std::weak_ptr<Timeline> timeline;
        Ticket ticket = 0;

        bool has_ended() const noexcept;
    };

    Use& use_for(Timeline& timeline) const;

    Moment birth_;
    mutable SpinLock lock_;
    mutable std::uint64_t use_count_ = 0;
    mutable Use first_use_; ///< Most resources stay on one stream, and so need no heap.
    mutable std::vector<Use> other_uses_;
};

/// Stands for something that gx cannot keep as it is, such as the user's memory or OpenGL's.
class Lease final : public Resource {
public:
    /// The text must be static. By default it is about unmapped or unregistered memory.
    explicit Lease(std::string_view loss = {}) noexcept : loss_(loss) {}

    void revoke() noexcept { is_revoked_ = true; }
    bool is_usable() const noexcept override { return !is_revoked_; }

    std::string_view loss() const noexcept override {
        return loss_.empty() ? Resource::loss() : loss_;
    }

private:
    std::string_view loss_;
    std::atomic<bool> is_revoked_ = false;
};

/// What a piece of work uses, kept alive from its check until it is queued, or for a graph's life.
class KeepAlive {
public:
    void add(std::shared_ptr<const Resource> resource) {
        if (count_ < first_.size()) {
            first_[count_++] = std::move(resource);
        } else if (rest_.empty() || rest_.back() != resource) {
            rest_.push_back(std::move(resource));
        }
    }

    /// Says that the work may follow addresses that gx has not seen, and so use any memory.
    void add_unseen() noexcept { has_unseen_ = true; }
    bool has_unseen() const noexcept { return has_unseen_; }

    bool is_empty() const noexcept { return count_ == 0; }

    template <class Visit>
    void for_each(Visit visit) const {
        for (const auto& held : std::span(first_).first(count_)) {
            if (held) { // Unless it has been moved from.
                visit(held);
            }
        }
        std::ranges::for_each(rest_, visit);
    }

    /// Null if all are usable.
    const Resource* find_unusable() const noexcept;
    bool are_usable() const noexcept { return find_unusable() == nullptr; }

private:
    std::uint8_t count_ = 0;
    bool has_unseen_ = false;
    std::array<std::shared_ptr<const Resource>, 6> first_; // An ordinary launch needs no heap.
    std::vector<std::shared_ptr<const Resource>> rest_;
};

} // namespace gx::core
