#pragma once

#include "base/function_ref.hpp"
#include "transfer/packing/names.hpp"

#include <string>

namespace gx::transfer {

using reflect::Kind;
using reflect::Type;

/// Whether two kernels' types are alike, and all that their pointers lead to.
bool is_same_device_type(const Type& a, const Type& b);

/// The type of an array's elements, through all its dimensions. Any other type is its own.
const Type& innermost(const Type& type) noexcept;

/// Whether it is a struct or a union whose members are known.
bool is_struct(const Type& type) noexcept;

/// The one number that a vector, a complex number or an array of them is made of. A number is its
/// own, and any other type has none.
const Type* component_of(const Type& type);

/// Whether both are the same numbers, however grouped: floats and float4.
bool are_regrouped(const Type& host, const Type& device);

bool is_function_pointer(const Type& type) noexcept;

/// A pointer `is_unsure` if it lies in a struct with bit-fields, which callers may pass as bytes.
using PointerVisitor = FunctionRef<void(const Type& pointer, std::uint64_t offset, bool is_unsure)>;

/// Visits each pointer that lies in a value of `type`, but not in a union, without following it.
void for_each_pointer(const Type& type, PointerVisitor visit);

/// ".inner.rows[2]", for what lies `offset` bytes into `type`.
std::string path_within(const Type& type, std::uint64_t offset);

/// "Pair { char tag at 0; double value at 8; } in 16 bytes"
std::string layout_text(const Type& type);

/// Each of them on a line of its own, for the end of a message.
std::string both_layouts(const Type& host, const Type& device);

/// "it has int mode at 0 where the kernel has float mode at 0", for two structs that differ.
std::string difference_text(const Type& host, const Type& device);

} // namespace gx::transfer
