#pragma once

#include "cpu/program/executable.hpp"

// What the checks work out from a function's code, once, before it runs.

namespace gx::cpu {

/// The pointers that an address may have been computed from, a bit for each. A root is a parameter
/// of the kernel, or the latest value of one load.
using Roots = u64;

constexpr Roots unknown_root = Roots{1} << 63;
constexpr Roots variable_root = Roots{1} << 62; ///< The address of a variable of the module.
constexpr u32 most_roots = 62;

struct OpPlan {
    static constexpr u8 no_root = 0xFF;

    Roots roots = unknown_root; ///< Of an access's address.
    u8 first_root = no_root;    ///< That of a load's first element, if it may be a pointer.

    bool is_used = false;   ///< Whether anything looks at the value that it loads.
    bool steers = false;    ///< Whether that has any say in a branch or an address.
    bool is_signal = false; ///< Whether it is tested much as it is, as a flag's is.
    bool feeds_collective = false;
};

/// How threads may be ordered, other than by barriers of a whole block or warp.
struct Synchronisation {
    bool has_fences = false; ///< Acquiring and releasing count too.
    bool has_device_fences = false;
    bool has_volatile_signals = false;
    bool has_partial_barriers = false;

    void operator|=(const Synchronisation& other);
};

struct FunctionPlan {
    std::vector<OpPlan> ops;
    std::vector<u32> parameter_roots; ///< The offsets of the first roots. The rest are loads.
    u32 root_count = 0;
    Roots written_roots = 0;     ///< All that it may write global memory through.
    std::vector<Slot> unwritten; ///< The registers that it may read before it writes them.
    Synchronisation synchronisation;
};

/// Makes `function.plan` if it is not there yet.
const FunctionPlan& make_plan(const Executable& program, const Function& function);

/// For a function whose plan has been made.
inline const OpPlan& plan_of(const Function& function, const Op& op) {
    return function.plan->ops[static_cast<std::size_t>(&op - function.code.data())];
}

void find_roots(const Executable& program, const Function& function, FunctionPlan& plan);
void find_signals(const Function& function, FunctionPlan& plan);

/// The value of a slot of Bank::constant.
template <class Word>
Word constant_in(const Executable& program, Slot slot) {
    return *reinterpret_cast<const Word*>(program.constants.data() + slot.offset);
}

} // namespace gx::cpu
