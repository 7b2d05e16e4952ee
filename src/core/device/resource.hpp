#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <vector>

namespace gx::core {

/// Something that queued work may use. Its destructor sees to it that such work has ended first.
class Resource {
public:
    Resource() = default;
    virtual ~Resource() = default;

    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;

    /// False once it rests on memory that its owner has taken back.
    virtual bool is_usable() const noexcept { return true; }
};

/// Stands for memory that gx cannot keep alive: the user's own, or OpenGL's.
class Lease final : public Resource {
public:
    void revoke() noexcept { is_revoked_ = true; }
    bool is_usable() const noexcept override { return !is_revoked_; }

private:
    std::atomic<bool> is_revoked_ = false;
};

/// Keeps resources alive from their check until their work is queued, or for a graph's life.
class KeepAlive {
public:
    void add(std::shared_ptr<const Resource> resource) {
        if (count_ < first_.size()) {
            first_[count_++] = std::move(resource);
        } else if (rest_.empty() || rest_.back() != resource) {
            rest_.push_back(std::move(resource));
        }
    }

    bool are_usable() const noexcept {
        const auto is_usable = [](const auto& held) { return !held || held->is_usable(); };
        return std::ranges::all_of(first_, is_usable) && std::ranges::all_of(rest_, is_usable);
    }

private:
    std::size_t count_ = 0;
    std::array<std::shared_ptr<const Resource>, 6> first_; // An ordinary launch needs no heap.
    std::vector<std::shared_ptr<const Resource>> rest_;
};

} // namespace gx::core
