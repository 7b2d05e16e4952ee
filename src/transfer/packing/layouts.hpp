#pragma once

#include "base/function_ref.hpp"
#include "base/spin_lock.hpp"
#include "reflect/type.hpp"

#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace gx::transfer {

using reflect::Kind;
using reflect::Type;

/// Whether two fields' names are the same but for case and underscores.
bool is_same_name(std::string_view a, std::string_view b) noexcept;

/// Whether a host value's bytes mean the same to the kernel: each number has the same type and
/// place, however the two nest them, and no field has the name of one that lies elsewhere.
bool is_same_layout(const Type& host, const Type& device);

/// Whether two kernels' types are alike, and all that their pointers lead to.
bool is_same_device_type(const Type& a, const Type& b);

/// Remembers the matches for one module's types, so that a launch need not compare them again.
class LayoutMatches {
public:
    bool are_same(const Type& host, const Type& device);

private:
    SpinLock lock_;
    std::set<std::pair<const Type*, const Type*>> same_;
};

/// The type of an array's elements, through all its dimensions. Any other type is its own.
const Type& innermost(const Type& type) noexcept;

/// Visits each pointer that lies in a value of `type`, without following it.
void for_each_pointer(const Type& type, std::uint64_t offset,
                      FunctionRef<void(const Type& pointer, std::uint64_t offset)> visit);

/// ".inner.rows[2]", for what lies `offset` bytes into `type`.
std::string path_within(const Type& type, std::uint64_t offset);

/// "Pair { char tag at 0; double value at 8; } in 16 bytes"
std::string layout_text(const Type& type);

} // namespace gx::transfer
