#pragma once

#include "base/spin_lock.hpp"
#include "transfer/packing/layouts.hpp"

#include <map>

namespace gx::transfer {

/// Whether a host type's bytes may go to a kernel as they are.
struct Match {
    /// Each number has the kernel's type and place, however the two nest them.
    bool is_accepted = false;

    /// Why they may still mean something else to the kernel, as a clause. Empty if they cannot.
    std::string doubt;

    /// Whether laying the fields out one by one would settle the doubt.
    bool is_repairable = false;

    bool is_exact() const noexcept { return is_accepted && doubt.empty(); }

    /// For data that gx is free to rearrange.
    bool is_best_as_bytes() const noexcept { return is_accepted && !is_repairable; }
};

Match match_layouts(const Type& host, const Type& device);

/// The only field of a struct that merely wraps something, unless `other` has its counterpart.
const reflect::Member* wrapped_member(const Type& wrapper, std::span<const std::string_view> other);

/// Remembers the matches for one module's types, so that a launch need not compare them again.
class LayoutMatches {
public:
    const Match& of(const Type& host, const Type& device);

private:
    const Match same_number_{.is_accepted = true};
    const Match other_number_;
    SpinLock lock_;
    std::map<std::pair<const Type*, const Type*>, Match> known_;
};

} // namespace gx::transfer
