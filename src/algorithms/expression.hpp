#pragma once

#include "algorithms/declarations.hpp"
#include "algorithms/job.hpp"

namespace gx::algorithms {

/// The user's C++, and the values that it knows by their names.
struct Expression {
    std::string_view text;
    std::span<const gx_value> values;
};

/// Builds a kernel around an expression, and gathers the arguments that go with its parameters.
/// Only the expression and checked names become code, so one kernel serves all values.
class ExpressionKernel {
public:
    struct Operand {
        std::string_view name;
        gx_type type;
    };

    /// The kernel's statement finds the expression in `function`, which takes the operands.
    ExpressionKernel(Job& job, const Expression& expression, gx_type result,
                     std::span<const Operand> operands);

    std::string name_of(gx_type type) { return declarations_.name_of(type); }

    /// `value` is kept, and so must live until the last launch.
    void add_parameter(std::string_view declaration, const void* value);

    /// `header` is the file of kernels/ that `statement` needs.
    void compile(std::string_view header, unsigned threads, std::string_view statement);

    /// With the values that the parameters point at now.
    void launch(std::uint64_t blocks);

private:
    void add_named_value(const gx_value& value);

    Job& job_;
    Declarations declarations_;
    std::string members_;
    std::string call_operator_;
    std::vector<std::string> member_values_;
    std::vector<std::string> parameters_;
    std::vector<void*> arguments_;
    std::deque<CUdeviceptr> addresses_;
    CUfunction kernel_ = nullptr;
    unsigned threads_ = 0;
};

/// Those of an expression that combines two elements.
inline std::array<ExpressionKernel::Operand, 2> combining_operands(gx_type type) {
    return {{{"a", type}, {"b", type}}};
}

} // namespace gx::algorithms
