#include "transfer/packing/value_warnings.hpp"

#include "base/error.hpp"
#include "base/log.hpp"

#include <mutex>

namespace gx::transfer {
namespace {

/// A hash, so that a launch that has been warned of still allocates nothing.
std::uint64_t place_of(Receiver receiver, const Item& item, Worry worry) {
    std::uint64_t hash = static_cast<std::uint64_t>(worry);
    const auto add = [&](std::uint64_t part) { hash = hash * 0x9E3779B97F4A7C15 + part; };
    add(std::hash<std::string_view>()(receiver.symbol()));
    add(item.argument());
    add(item.value.type);
    for (const Item* step = &item; step != nullptr; step = step->parent) {
        add(std::hash<std::string_view>()(step->field));
    }
    return hash;
}

} // namespace

void ValueWarnings::report(Receiver receiver, const Item& item, Worry worry,
                           FunctionRef<std::string()> message) {
    if (is_strict_) {
        fail(Status::mismatch, message(),
             "\nThis is a warning, which GX_CHECKS=strict makes an error.");
    }
    const std::uint64_t place = place_of(receiver, item, worry);
    bool is_new = false;
    {
        const std::scoped_lock guard(lock_);
        is_new = told_.insert(place).second;
    }
    if (is_new) {
        warn(message());
    }
}

} // namespace gx::transfer
