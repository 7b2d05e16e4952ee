#include "algorithms/algorithms.hpp"
#include "algorithms/checks.hpp"
#include "algorithms/kernels/tiles.hpp"

namespace gx::algorithms {
namespace {

/// The one launch of a short reduction, or the two of a long one.
class Reduction {
public:
    Reduction(Job& job, const Buffer& input, std::uint64_t partial_size)
        : in(job.input(input)), count(input.view.length()) {
        constexpr unsigned blocks_per_multiprocessor = 4;
        constexpr unsigned tiles_worth_a_second_launch = 4;
        const unsigned tile = tiles::streaming_tile(input.view.element_size());
        if (count > std::uint64_t{tile} * tiles_worth_a_second_launch) {
            blocks_ = static_cast<unsigned>(job.blocks_for(count, tile, blocks_per_multiprocessor));
            scratch = job.scratch(blocks_ * partial_size);
        }
    }

    void run(FunctionRef<void(std::uint64_t blocks)> launch) {
        launch(blocks_);
        if (blocks_ > 1) {
            partials = blocks_;
            launch(1);
        }
    }

    template <class... Results>
    void run(const Job& job, CUfunction kernel, Results... results) {
        run([&](std::uint64_t blocks) {
            job.launch(kernel, {blocks, tiles::threads}, in, count, scratch, partials, results...);
        });
    }

    // The first parameters of every reducing kernel.
    CUdeviceptr in;
    std::uint64_t count;
    CUdeviceptr scratch = 0;
    unsigned partials = 0;

private:
    unsigned blocks_ = 1;
};

/// The type in which the kernel adds up, or Number::none if the result cannot take the sum.
Number total_for(Number element, gx_type result_type) {
    const Number result = result_type != GX_TYPE_BOOL ? number_of(result_type) : Number::none;
    if (transfer::is_integer(element)) {
        return transfer::is_integer(result) ? Number::uint64 : Number::none;
    }
    if (element < Number::float32) {
        return result == element || result == Number::float32 ? Number::float32 : Number::none;
    }
    return result >= element ? result : Number::none;
}

} // namespace

void reduce(const Buffer& result, const Buffer& input, const Expression& expression,
            const void* initial, const Stream* stream) {
    require_same_type(result.view, input.view);
    require_length(result.view, 1, "The result");
    const gx_type type = input.view.type();
    Job job("gx_reduce", {&input, &result}, stream);
    ExpressionKernel kernel(job, expression, type, combining_operands(type));
    Reduction reduction(job, input, input.view.element_size() + alignment_of(type));
    const CUdeviceptr out = job.output(result);

    const std::string element = kernel.name_of(type);
    kernel.add_parameter(concat("const ", element, "* in"), &reduction.in);
    kernel.add_parameter("gx::Size count", &reduction.count);
    kernel.add_parameter("void* scratch", &reduction.scratch);
    kernel.add_parameter("unsigned partials", &reduction.partials);
    kernel.add_parameter(element + " initial", initial);
    kernel.add_parameter(element + "* out", &out);
    kernel.compile("reduce.cuh", tiles::threads,
                   "gx::fold(function, initial, out, in, count, scratch, partials);");
    reduction.run([&](std::uint64_t blocks) { kernel.launch(blocks); });
    job.finish();
}

void sum(const Buffer& result, const Buffer& input, const Stream* stream) {
    const Number element = number_of(input.view.type());
    if (element == Number::none) {
        require_fields(input.view, "add");
        const std::vector<std::byte> zero(input.view.element_size());
        return reduce(result, input, {"a + b", {}}, zero.data(), stream);
    }
    const Number total = total_for(element, result.view.type());
    if (total == Number::none) {
        fail(Status::mismatch, "A sum of ", input.view.type_name(), " cannot be given as ",
             result.view.type_name(),
             ". Integers and bools add up to any integer type, and floats ",
             "to their own type or the next wider one.");
    }
    require_length(result.view, 1, "The result");

    Job job("gx_sum", {&input, &result}, stream);
    const std::string_view name = element == Number::int64 ? "u64" : short_name(element);
    const CUfunction kernel = job.built_in(concat("sum_", name, "_as_", short_name(total)));
    Reduction reduction(job, input, transfer::size_of(total));
    reduction.run(job, kernel, job.output(result),
                  static_cast<unsigned>(result.view.element_size()));
    job.finish();
}

void find_extremes(const Buffer* values, const Buffer* positions, const Buffer& input,
                   const Stream* stream) {
    const Number element = require_number(input.view, "find the least and the greatest among",
                                          "Reduce them with an expression that compares.");
    if (values != nullptr) {
        require_same_type(values->view, input.view);
        require_length(values->view, 2, "The buffer for the least and the greatest");
    }
    if (positions != nullptr) {
        require_counts(positions->view, "The buffer for the positions");
        require_length(positions->view, 2, "The buffer for the positions");
    }
    if (input.view.length() == 0) {
        fail(Status::argument, "The buffer is empty, so it has no least or greatest element.");
    }

    Job job("gx_find_extremes", {&input, values, positions}, stream);
    const CUfunction kernel = job.built_in(concat("extremes_", short_name(element)));
    Reduction reduction(job, input, tiles::extremes_bytes);
    reduction.run(job, kernel, values != nullptr ? job.output(*values) : 0,
                  positions != nullptr ? job.output(*positions) : 0);
    job.finish();
}

} // namespace gx::algorithms
