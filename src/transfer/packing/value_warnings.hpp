#pragma once

#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"
#include "transfer/packing/item.hpp"

#include <unordered_set>

namespace gx::transfer {

/// Why a value may not arrive as its giver means it.
enum class Worry : std::uint8_t { layout, overlap, address, read_only, pitch, constant, bytes };

/// Tells of doubtful values for one module: once for each place, or if strict, each time as an
/// error.
class ValueWarnings {
public:
    explicit ValueWarnings(bool is_strict) noexcept : is_strict_(is_strict) {}

    /// A place is a receiver, an item's path but for its indices, its type, and a worry. `message`
    /// is called only if it is needed.
    void report(Receiver receiver, const Item& item, Worry worry,
                FunctionRef<std::string()> message);

private:
    bool is_strict_;
    SpinLock lock_;
    std::unordered_set<std::uint64_t> told_;
};

} // namespace gx::transfer
