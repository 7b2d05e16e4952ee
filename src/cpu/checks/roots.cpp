#include "cpu/checks/dataflow.hpp"
#include "cpu/checks/plan.hpp"

#include <algorithm>

// PTX does not say which integers are pointers. Any 64-bit parameter or loaded value may be one, so
// a sum has the roots of both sides, and the launch tells which of them lead anywhere.

namespace gx::cpu {
namespace {

/// For what may lead anywhere, even when it is added to a known pointer: as p - q does, to q.
constexpr Roots any_root = ~Roots{0};

class RootFinder {
public:
    RootFinder(const Executable& program, const Function& function, FunctionPlan& plan)
        : program_(program), function_(function), plan_(plan) {}

    void run() {
        number_roots();
        flow_forward(function_, Roots{0},
                     [this](u32 index, std::vector<Roots>& facts) { transfer(index, facts); });
        for (std::size_t index = 0; index < function_.code.size(); ++index) {
            const Op& op = function_.code[index];
            if ((op.role == Role::store || op.role == Role::atomic) && op.window == 0) {
                plan_.written_roots |= plan_.ops[index].roots;
            }
        }
    }

private:
    void number_roots() {
        for (const auto& [slot, field] : function_.parameter_values) {
            if (slot.wide && plan_.root_count < most_roots) {
                parameters_[slot.offset] = Roots{1} << plan_.root_count++;
                plan_.parameter_roots.push_back(field.offset);
            }
        }
        for (std::size_t index = 0; index < function_.code.size(); ++index) {
            const Op& op = function_.code[index];
            if (op.role == Role::load && op.memory.size == 8 && !op.memory.is_float &&
                plan_.root_count + op.count <= most_roots) {
                plan_.ops[index].first_root = static_cast<u8>(plan_.root_count);
                plan_.root_count += op.count;
            }
        }
    }

    Roots roots_of(Slot slot, const std::vector<Roots>& facts) const {
        if (slot.bank == Bank::frame && slot.wide) {
            return facts[index_of(slot)];
        }
        if (slot.bank == Bank::parameter && parameters_.contains(slot.offset)) {
            return parameters_.at(slot.offset);
        }
        const auto holds_it = [&](const std::shared_ptr<Allocation>& variable) {
            return variable->holds(constant_in<u64>(program_, slot), 0);
        };
        const bool is_variable = slot.bank == Bank::constant && slot.wide &&
                                 std::ranges::any_of(program_.variables, holds_it);
        return is_variable ? variable_root : unknown_root;
    }

    Roots result_of(const Op& op, const std::vector<Roots>& facts) const {
        Roots all = 0;
        Roots rooted = 0;
        for (const Slot slot : op.in) {
            const Roots roots = slot.wide ? roots_of(slot, facts) : 0;
            all |= roots;
            rooted |= roots != unknown_root ? roots : 0;
        }
        switch (op.role) {
        case Role::copy:
        case Role::choice: return all;
        case Role::sum: return rooted != 0 ? rooted : unknown_root;
        case Role::difference:
            return roots_of(op.in[1], facts) == unknown_root && op.in[1].bank != Bank::none
                       ? roots_of(op.in[0], facts)
                       : any_root;
        default: return is_pure(op) && all == any_root ? any_root : unknown_root;
        }
    }

    void transfer(u32 index, std::vector<Roots>& facts) const {
        const Op& op = function_.code[index];
        OpPlan& plan = plan_.ops[index];
        if (op.role == Role::load || op.role == Role::store || op.role == Role::atomic) {
            plan.roots = roots_of(op.in[0], facts);
        }
        if (plan.first_root != OpPlan::no_root) {
            // What came from its earlier values can no longer be traced.
            const Roots renewed = ((Roots{1} << op.count) - 1) << plan.first_root;
            std::ranges::replace_if(
                facts, [&](Roots roots) { return (roots & renewed) != 0; }, any_root);
        }
        for (u32 element = 0; element < op.out.size(); ++element) {
            if (const Slot slot = op.out[element]; slot.bank == Bank::frame && slot.wide) {
                facts[index_of(slot)] = plan.first_root != OpPlan::no_root
                                            ? Roots{1} << (plan.first_root + element)
                                            : result_of(op, facts);
            }
        }
    }

    const Executable& program_;
    const Function& function_;
    FunctionPlan& plan_;
    std::map<u32, Roots> parameters_; ///< By their slots' offsets.
};

} // namespace

void find_roots(const Executable& program, const Function& function, FunctionPlan& plan) {
    RootFinder(program, function, plan).run();
}

} // namespace gx::cpu
