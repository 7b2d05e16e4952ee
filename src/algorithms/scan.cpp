#include "algorithms/algorithms.hpp"
#include "algorithms/checks.hpp"
#include "algorithms/kernels/tiles.hpp"
#include "base/arithmetic.hpp"
#include "core/buffers/copies.hpp"

#include <cstring>

// Scans and selections, which both make one pass with a look back.

namespace gx::algorithms {
namespace {

class SinglePass {
public:
    /// The tiles tell each other totals of `total_size` bytes.
    SinglePass(Job& job, const core::View& input, std::uint64_t total_size) {
        if (input.element_size() > tiles::largest_scan_element) {
            fail(Status::unsupported, input.type_name(), " has ", ByteSize{input.element_size()},
                 ", but a scan or a selection takes elements of up to ",
                 ByteSize{tiles::largest_scan_element}, ". Work on their indices.");
        }
        const std::uint64_t tile =
            std::uint64_t{tiles::scan_threads} * tiles::scan_items(input.element_size());
        tiles_ = divide_up(input.length(), tile);
        scratch = tiles_ > 1 ? job.scratch(tiles::look_back_bytes(tiles_, total_size)) : 0;
    }

    void add_parameters_to(ExpressionKernel& kernel) const {
        kernel.add_parameter("void* scratch", &scratch);
        kernel.add_parameter("unsigned tiles_to_prepare", &tiles_to_prepare);
    }

    void run(FunctionRef<void(std::uint64_t blocks)> launch) {
        if (tiles_ > 1) {
            tiles_to_prepare = static_cast<unsigned>(tiles_);
            launch(divide_up(tiles_, tiles::scan_threads));
            tiles_to_prepare = 0;
        }
        launch(tiles_);
    }

    CUdeviceptr scratch = 0;
    unsigned tiles_to_prepare = 0;

private:
    std::uint64_t tiles_ = 0;
};

} // namespace

void scan(const Buffer& result, const Buffer& input, const Expression* expression,
          const void* initial, const Stream* stream) {
    require_same_type(result.view, input.view);
    core::common_shape(result.view, input.view);
    const gx_type type = input.view.type();
    const Number number = number_of(type);
    if (expression == nullptr && type == GX_TYPE_BOOL) {
        fail(Status::mismatch, "Cannot add up bools as bools. Map them to integers first.");
    }
    if (expression == nullptr && number == Number::none) {
        require_fields(input.view, "add");
        const Expression plus{"a + b", {}};
        return scan(result, input, &plus, initial, stream);
    }

    Job job("gx_scan", {&input, &result}, stream);
    std::optional<ExpressionKernel> kernel;
    if (expression != nullptr) {
        kernel.emplace(job, *expression, type, combining_operands(type));
    }
    SinglePass pass(job, input.view, std::max<std::uint64_t>(input.view.element_size(), 4));
    CUdeviceptr in = job.input(input, Job::Reads::before_writing_the_same_element);
    CUdeviceptr out = job.output(result);
    std::uint64_t count = input.view.length();
    bool is_exclusive = initial != nullptr;
    std::vector<std::byte> first(input.view.element_size());
    if (is_exclusive) {
        std::memcpy(first.data(), initial, first.size());
    }

    if (kernel) {
        const std::string element = kernel->name_of(type);
        pass.add_parameters_to(*kernel);
        kernel->add_parameter(concat("const ", element, "* in"), &in);
        kernel->add_parameter(element + "* out", &out);
        kernel->add_parameter("gx::Size count", &count);
        kernel->add_parameter(element + " initial", first.data());
        kernel->add_parameter("bool is_exclusive", &is_exclusive);
        kernel->compile("scan.cuh", tiles::scan_threads,
                        "gx::scan<decltype(function(initial, initial))>(function, in, out, count, "
                        "initial, is_exclusive, scratch, tiles_to_prepare);");
        pass.run([&](std::uint64_t blocks) { kernel->launch(blocks); });
    } else {
        const CUfunction built_in = job.built_in(concat("scan_", unsigned_name(number)));
        std::array<void*, 7> arguments = {&pass.scratch, &pass.tiles_to_prepare, &in,          &out,
                                          &count,        first.data(),           &is_exclusive};
        pass.run([&](std::uint64_t blocks) {
            job.launch_with(built_in, {blocks, tiles::scan_threads}, arguments);
        });
    }
    job.finish();
}

void select(const Buffer& result, const Buffer& count, const Buffer& input,
            const Expression& expression, const Stream* stream) {
    require_same_type(result.view, input.view);
    require_counts(count.view, "The buffer for the count");
    require_length(count.view, 1, "The buffer for the count");
    const std::uint64_t length = input.view.length();
    if (result.view.length() < length) {
        fail(Cause::sizes_differ, "The result has room for ", result.view.length(),
             " elements, but all ", length, " of the input might be selected.");
    }

    Job job("gx_select", {&input, &result, &count}, stream);
    const std::array<ExpressionKernel::Operand, 2> operands = {
        {{"i", GX_TYPE_INT64}, {"x", input.view.type()}}};
    ExpressionKernel kernel(job, expression, GX_TYPE_BOOL, operands);
    SinglePass pass(job, input.view, sizeof length);
    const CUdeviceptr in = job.input(input);
    const CUdeviceptr out = job.update(result);
    const CUdeviceptr selected = job.output(count);

    const std::string element = kernel.name_of(input.view.type());
    pass.add_parameters_to(kernel);
    kernel.add_parameter(concat("const ", element, "* in"), &in);
    kernel.add_parameter(element + "* out", &out);
    kernel.add_parameter("gx::Size count", &length);
    kernel.add_parameter("gx::Size* selected", &selected);
    kernel.compile("scan.cuh", tiles::scan_threads,
                   "gx::select(function, in, out, count, selected, scratch, tiles_to_prepare);");
    if (length == 0) {
        job.clear(selected, sizeof length);
    }
    pass.run([&](std::uint64_t blocks) { kernel.launch(blocks); });
    job.finish();
}

core::View select_into_new(const Buffer& input, const Expression& expression,
                           const Stream* stream) {
    core::Context& context = input.require_context("The input");
    core::work_target(context, stream).require_live("gx_select_alloc");
    const core::ScratchBuffer room(input.context, input.view.type(), input.view.length());
    std::uint64_t count = 0;
    gx_buffer place = core::View::of(GX_TYPE_UINT64, 1).raw();
    place.host = &count;
    select(room, {core::View(place), nullptr, nullptr}, input, expression, stream);

    const Buffer result = room.with(core::allocate_buffer(context, input.view.type(), count));
    try {
        core::copy_buffer(result, room.with(room.view.slice(0, count)), stream);
    } catch (...) {
        attempt([&] { context.free(result.address()); });
        throw;
    }
    return result.view;
}

} // namespace gx::algorithms
