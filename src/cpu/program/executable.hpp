#pragma once

#include "cpu/program/op.hpp"
#include "cpu/runtime/memory.hpp"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gx::cpu {

class BuiltinCall;
struct FunctionPlan;

/// A function that the device supplies, such as vprintf. It is run for one thread at a time.
using Builtin = u64 (*)(BuiltinCall&);

/// Part of a kernel's parameter block, or of a function's stack frame.
struct Field {
    u32 offset = 0;
    u32 size = 0;
};

struct SourceLine {
    u32 file = 0; ///< An index into the program's files.
    u32 line = 0;
    std::optional<u32> inlined_at;
};

/// Where an op came from.
struct Origin {
    u32 ptx_line = 0;
    std::optional<u32> source_line;
};

struct CallSite {
    std::vector<Field> arguments;
    std::vector<Field> results;
};

/// A slot of Bank::parameter, and the bytes that it holds.
struct ParameterValue {
    Slot slot;
    Field field;
};

struct SharedVariable {
    std::string name;
    u32 size = 0; ///< 0 for dynamic shared memory.
    u32 alignment = 1;
};

/// What a kernel needs, together with all that it may call.
struct Needs {
    std::vector<u32> functions;
    std::vector<u32> shared_variables;
    u32 shared_bytes = 0;
    u32 stack_bytes = 0;
    bool grows_stack = false; ///< Whether the stack limit is to be added to `stack_bytes`.
};

struct Function {
    std::string name;
    u32 index = 0;
    bool is_kernel = false;
    Builtin builtin = nullptr;
    std::vector<Field> parameters;
    std::vector<Field> results;
    u32 parameter_bytes = 0;
    std::optional<Extent> required_threads;
    u32 max_threads = limits::threads_per_block;
    Extent cluster{}; ///< Zeros unless its code states one.

    /// Why it cannot run, if it cannot. A kernel has that of any function that it may call.
    std::string obstacle;

    std::vector<Op> code;
    std::vector<CallSite> calls;
    std::vector<ParameterValue> parameter_values;
    std::vector<Origin> origins;
    std::vector<SourceLine> source_lines;
    u32 register_bytes = 0;
    u32 stack_bytes = 0;
    u32 stack_alignment = 16;

    std::set<u32> callees;
    std::set<u32> shared_variables;
    bool calls_indirectly = false;
    bool grows_stack = false;
    bool address_is_taken = false;
    Needs needs;

    /// What the checks have worked out from its code, once they have needed it.
    mutable std::shared_ptr<const FunctionPlan> plan;

    u64 address() const { return window::functions + u64{index} * 16; }
};

/// Values for Bank::constant.
class ConstantPool {
public:
    Slot repeat(u64 value, bool wide);
    Slot add(const std::array<u32, warp_size>& lanes);

    /// Moves the values to where they stay.
    void seal();
    std::byte* data() const { return sealed_.data(); }

private:
    Slot append(const void* lanes, bool wide);

    std::map<std::pair<u64, bool>, Slot> known_;
    std::vector<std::byte> bytes_;
    Storage sealed_;
};

/// A loaded module: decoded functions, and the memory of its variables.
struct Executable {
    Executable() = default;
    Executable(const Executable&) = delete;
    Executable& operator=(const Executable&) = delete;
    ~Executable();

    /// Null unless `address` is that of a function.
    const Function* function_at(u64 address) const;

    /// The function that `op` is part of.
    const Function& function_of(const Op& op) const;

    /// "kernels.cu:12", and where that was inlined; or the line of the PTX.
    std::string describe_origin(const Function& function, const Op& op) const;

    std::deque<Function> functions;
    std::vector<std::shared_ptr<Allocation>> variables;
    std::map<std::string, const Allocation*, std::less<>> variables_by_name;
    std::vector<SharedVariable> shared_variables;
    std::vector<std::string> files;
    ConstantPool constants;
    mutable std::mutex plans_mutex;
};

} // namespace gx::cpu
