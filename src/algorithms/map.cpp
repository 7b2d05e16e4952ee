#include "algorithms/algorithms.hpp"
#include "algorithms/kernels/tiles.hpp"
#include "base/arithmetic.hpp"

namespace gx::algorithms {

void map(const Buffer& result, std::span<const Buffer> inputs, const Expression& expression,
         const Stream* stream) {
    constexpr std::array<std::string_view, most_map_inputs> input_names = {"x", "y", "z", "w"};
    std::vector<const Buffer*> buffers = {&result};
    std::vector<ExpressionKernel::Operand> operands = {{"i", GX_TYPE_INT64}};
    std::uint64_t largest_element = result.view.element_size();
    for (const Buffer& input : inputs) {
        core::common_shape(result.view, input.view);
        operands.push_back({input_names.at(buffers.size() - 1), input.view.type()});
        buffers.push_back(&input);
        largest_element = std::max(largest_element, input.view.element_size());
    }

    Job job("gx_map", buffers, stream);
    ExpressionKernel kernel(job, expression, result.view.type(), operands);
    std::array<CUdeviceptr, input_names.size()> sources{};
    std::string passed;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const std::string_view name = input_names.at(index);
        sources.at(index) = job.input(inputs[index], Job::Reads::before_writing_the_same_element);
        kernel.add_parameter(
            concat("const ", kernel.name_of(inputs[index].view.type()), "* ", name),
            &sources.at(index));
        passed += concat(", ", name);
    }
    const CUdeviceptr out = job.output(result);
    const std::uint64_t count = result.view.length();
    kernel.add_parameter(kernel.name_of(result.view.type()) + "* out", &out);
    kernel.add_parameter("gx::Size count", &count);
    kernel.compile("map.cuh", tiles::threads,
                   concat("gx::map<", largest_element, ">(function, count, out", passed, ");"));
    kernel.launch(divide_up(count, tiles::streaming_tile(largest_element)));
    job.finish();
}

} // namespace gx::algorithms
