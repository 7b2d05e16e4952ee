#pragma once

#include "cpu/checks/touch.hpp"

namespace gx::cpu {

/// Holds each access to the array that its pointer came from, though its allocation may be larger.
/// The plan says which pointers an address may have come from.
class OverrunCheck {
public:
    explicit OverrunCheck(const GridChecker& grid);

    /// The warp's frame is new.
    void enter(const Warp& warp);

    /// Call it before the op runs.
    void check(const Warp& warp, const Op& op, const Touch& touch) const;

    /// For an access that may lie outside every allocation.
    void check_lane_by_lane(const Warp& warp, const Op& op) const;

    /// Keeps what a load has given, in case it is a pointer.
    void after_load(const Warp& warp, const Op& op, Touches touches);

private:
    struct LoadedRoot {
        std::array<u64, warp_size> values{};

        /// A pointer from the stack may well be an argument. One from elsewhere that lies in a
        /// slice may be meant for the whole buffer.
        bool is_from_stack = false;
    };

    /// The arrays that one lane's address may belong to, as they are tried.
    struct Search;

    /// Null unless a parameter root is the start of an array whose size is known.
    const ArgumentArray* find_argument(u32 root);

    void check_lane(const Warp& warp, const Op& op, u32 lane, u64 address,
                    const Allocation* allocation) const;
    void try_loaded_root(Search& search, const LoadedRoot& root, u32 lane,
                         const Allocation* allocation) const;

    /// The arguments whose sizes are known among the op's roots, or nothing if it may have come
    /// from a pointer with no known bounds.
    std::optional<Roots> bounded_roots_of(const Function& function, const Op& op) const;

    const GridChecker& grid_;
    std::array<const ArgumentArray*, most_roots> arguments_{};
    std::vector<std::shared_ptr<Allocation>> mirrors_; ///< Which some of those belong to.
    Roots bounded_ = 0;
    Roots unbounded_ = unknown_root | variable_root;
    std::vector<std::vector<LoadedRoot>> frames_;
};

} // namespace gx::cpu
