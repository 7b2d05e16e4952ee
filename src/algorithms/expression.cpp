#include "algorithms/expression.hpp"

#include "transfer/packing/host_types.hpp"
#include "transfer/packing/pitch.hpp"

namespace gx::algorithms {
namespace {

std::string_view name_given_to(const gx_value& value) {
    return value.name != nullptr ? value.name : "";
}

void check_names(std::span<const gx_value> values,
                 std::span<const ExpressionKernel::Operand> operands) {
    std::set<std::string_view> taken;
    for (const auto& operand : operands) {
        taken.insert(operand.name);
    }
    for (const gx_value& value : values) {
        const std::string_view name = name_given_to(value);
        if (!is_usable_name(name)) {
            fail(Status::argument, "A value of the expression is called '", to_valid_utf8(name),
                 "', which C++ does not allow as a name.");
        }
        if (!taken.insert(name).second) {
            fail(Status::argument, "The expression already has something called '", name,
                 "'. Give the value another name.");
        }
    }
}

void check_pitches(std::span<const gx_value> values) {
    for (const gx_value& value : values) {
        if (transfer::pitch_of(value) != 0 && !transfer::holds_pitch(values, value, 1)) {
            fail(Status::mismatch, "The value '", name_given_to(value), "' has padded rows, ",
                 transfer::pitch_of(value), " bytes apart, so an index would miss its element. ",
                 "Give the expression that pitch too, or a dense buffer.");
        }
    }
}

} // namespace

ExpressionKernel::ExpressionKernel(Job& job, const Expression& expression, gx_type result,
                                   std::span<const Operand> operands)
    : job_(job) {
    if (expression.text.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        fail(Status::argument, "The expression is empty.");
    }
    check_names(expression.values, operands);
    check_pitches(expression.values);
    for (const gx_value& value : expression.values) {
        add_named_value(value);
    }
    std::vector<std::string> declared;
    for (const Operand& operand : operands) {
        declared.push_back(
            concat("const ", declarations_.operand_name_of(operand.type), ' ', operand.name));
    }
    // The directive makes an error give its place in the expression. The semicolon has a line of
    // its own, in case that ends with a comment.
    call_operator_ =
        concat("    __device__ ", declarations_.operand_name_of(result), " operator()(",
               join(declared, ", "), ") const {\n        return\n", "#line 1 \"expression\"\n",
               expression.text, "\n;\n", "#line 1 \"after the expression\"\n    }\n");
}

void ExpressionKernel::add_named_value(const gx_value& value) {
    const std::string_view name = name_given_to(value);
    const std::string parameter = concat("value", member_values_.size());
    member_values_.push_back(parameter);
    if (value.kind == GX_VALUE_PLAIN && value.type != GX_TYPE_UNKNOWN) {
        if (value.data == nullptr &&
            transfer::host_type(value.type).layout.size > sizeof value.bits) {
            fail(Status::argument, "The value '", name, "' is too large for `bits`. Set `data`.");
        }
        members_ += concat("    ", declarations_.operand_name_of(value.type), ' ', name, ";\n");
        return add_parameter(concat(name_of(value.type), ' ', parameter),
                             value.data != nullptr ? value.data : &value.bits);
    }
    if (value.kind != GX_VALUE_DEVICE && value.kind != GX_VALUE_ARRAY) {
        fail(Status::mismatch, "The value '", name, "' is not one that an expression can take: a ",
             "number, a plain struct, or a buffer or array of those.");
    }
    const bool is_on_device = value.kind == GX_VALUE_DEVICE;
    gx_buffer place = core::View::of(value.type, value.count).raw();
    place.address = is_on_device ? value.bits : 0;
    place.host = is_on_device ? nullptr : value.data;
    const Buffer buffer{core::View(place), is_on_device ? job_.context() : nullptr, nullptr};
    const std::string pointer = concat("const ", name_of(value.type), "* ");
    members_ += concat("    ", pointer, name, ";\n");
    add_parameter(pointer + parameter, &addresses_.emplace_back(job_.input(buffer)));
}

void ExpressionKernel::add_parameter(std::string_view declaration, const void* value) {
    parameters_.emplace_back(declaration);
    // The driver only reads it. NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
    arguments_.push_back(const_cast<void*>(value));
}

void ExpressionKernel::compile(std::string_view header, unsigned threads,
                               std::string_view statement) {
    threads_ = threads;
    kernel_ = job_.compiled(
        concat(declarations_.includes(), "#include \"", header, "\"\n\nnamespace user {\n",
               declarations_.structs(), "struct gx_Function {\n", members_, call_operator_,
               "};\n}\n\n", "extern \"C\" __global__ void __launch_bounds__(", threads, ") run(",
               join(parameters_, ", "), ") {\n    const user::gx_Function function{",
               join(member_values_, ", "), "};\n    ", statement, "\n}\n"));
}

void ExpressionKernel::launch(std::uint64_t blocks) {
    job_.launch_with(kernel_, {blocks, threads_}, arguments_);
}

} // namespace gx::algorithms
