#include "reflect/limit_use.hpp"

#include "base/error.hpp"
#include "ptx/parse.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace gx::reflect {
namespace {

using NameSet = std::unordered_set<std::string_view>;

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// The function that a call names, or the register that holds its address.
std::string_view callee_of(const ptx::Instruction& call) {
    const auto name =
        std::ranges::find(call.operands, ptx::Operand::Kind::name, &ptx::Operand::kind);
    return name != call.operands.end() ? name->name : "";
}

/// Whether the instruction makes a predicate such as `i < n`, which all but the last few threads
/// pass. `bounds` are those made so far.
bool tests_bounds(const ptx::Instruction& instruction, const NameSet& bounds) {
    if (instruction.operands.size() != 3 || instruction.modifiers.empty()) {
        return false;
    }
    const std::string_view left = instruction.operands[1].name;
    const std::string_view right = instruction.operands[2].name;
    if (instruction.opcode != "setp") {
        return bounds.contains(left) && bounds.contains(right);
    }
    return is_any_of(instruction.modifiers.front(), {"lt", "le", "gt", "ge"}) &&
           !instruction.modifiers.back().starts_with('f') && !left.empty() && !right.empty();
}

/// Whether there is a printf that nothing but a test of bounds jumps over.
bool prints_in_each_thread(const ptx::Function& kernel) {
    NameSet bounds;
    NameSet labels;
    NameSet open_jumps;
    for (const ptx::Statement& statement : kernel.body) {
        if (const auto* label = std::get_if<ptx::Label>(&statement)) {
            labels.insert(label->name);
            open_jumps.erase(label->name);
        }
        const auto* instruction = std::get_if<ptx::Instruction>(&statement);
        if (instruction == nullptr || instruction->operands.empty()) {
            continue;
        }
        const std::string_view first = instruction->operands.front().name;
        if (instruction->opcode == "bra") {
            if (!labels.contains(first) && !bounds.contains(instruction->guard)) {
                open_jumps.insert(first);
            }
        } else if (tests_bounds(*instruction, bounds)) {
            bounds.insert(first);
        } else if (instruction->opcode == "call" && callee_of(*instruction) == "vprintf" &&
                   open_jumps.empty() && instruction->guard.empty()) {
            return true;
        }
    }
    return false;
}

/// Who calls whom in a module. Its walks keep their own stacks, since a chain may be of any length.
class CallGraph {
public:
    explicit CallGraph(const ptx::Module& module) {
        for (const ptx::Function& function : module.functions) {
            nodes_[function.name];
        }
        for (const ptx::Function& function : module.functions) {
            for (const ptx::Statement& statement : function.body) {
                if (const auto* instruction = std::get_if<ptx::Instruction>(&statement)) {
                    note(function.name, *instruction);
                }
            }
        }
    }

    /// The functions that lead to an allocation.
    NameSet allocators() const {
        NameSet found;
        std::vector<std::string_view> pending{"malloc", "__cuda_syscall_aligned_malloc",
                                              "__cudaCDP2Malloc"};
        while (!pending.empty()) {
            const auto node = nodes_.find(pending.back());
            pending.pop_back();
            if (node != nodes_.end() && found.insert(node->first).second) {
                pending.insert(pending.end(), node->second.callers.begin(),
                               node->second.callers.end());
            }
        }
        return found;
    }

    /// The functions whose deepest stack is known: those whose callees' all are.
    NameSet of_known_depth() {
        std::vector<std::string_view> known;
        for (const auto& [name, node] : nodes_) {
            if (node.unknowns == 0) {
                known.push_back(name);
            }
        }
        for (std::size_t next = 0; next < known.size(); ++next) {
            for (const std::string_view caller : nodes_[known[next]].callers) {
                if (--nodes_[caller].unknowns == 0) {
                    known.push_back(caller);
                }
            }
        }
        return {known.begin(), known.end()};
    }

private:
    struct Node {
        std::vector<std::string_view> callers;
        std::size_t unknowns = 0; ///< Its calls and allocas whose depth is not known yet.
    };

    void note(std::string_view function, const ptx::Instruction& instruction) {
        if (!is_any_of(instruction.opcode, {"call", "alloca"})) {
            return;
        }
        ++nodes_[function].unknowns;
        if (const auto callee = nodes_.find(callee_of(instruction)); callee != nodes_.end()) {
            callee->second.callers.push_back(function);
        }
    }

    std::unordered_map<std::string_view, Node> nodes_;
};

} // namespace

void find_limit_use(std::string_view ptx, std::vector<Signature>& kernels) {
    if (ptx.find(".func") == ptx.npos && ptx.find("alloca") == ptx.npos) {
        return;
    }
    ptx::Module module;
    try {
        module = ptx::parse(ptx);
    } catch (const Failure&) {
        // A newer driver may know syntax that gx does not. Only advice is lost.
        return;
    }
    CallGraph calls(module);
    const NameSet allocators = calls.allocators();
    const NameSet of_known_depth = calls.of_known_depth();
    NameSet printers;
    for (const ptx::Function& function : module.functions) {
        if (function.is_entry && prints_in_each_thread(function)) {
            printers.insert(function.name);
        }
    }
    for (Signature& kernel : kernels) {
        kernel.limit_use = {.grows_stack = !of_known_depth.contains(kernel.symbol),
                            .allocates = allocators.contains(kernel.symbol),
                            .prints_in_each_thread = printers.contains(kernel.symbol)};
    }
}

} // namespace gx::reflect
