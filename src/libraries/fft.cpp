#include "libraries/fft.hpp"

#include "algorithms/elements.hpp"
#include "core/operations/convert.hpp"
#include "libraries/cufft.hpp"

namespace gx::libraries {
namespace {

struct Sample {
    Number number;
    bool is_complex;
};

Sample sample_of(const core::View& view) {
    const Number number = algorithms::sole_number_of(view.type());
    if (number < Number::float32 || view.element_size() > 2 * transfer::size_of(number)) {
        fail(Status::mismatch, "An FFT takes floats or doubles, or pairs of them, but was given ",
             view.type_name(), ". Convert the buffer.");
    }
    return {number, view.element_size() != transfer::size_of(number)};
}

/// The signal's shape. A side that has none takes its rows from the other.
core::Shape signal_shape(const core::View& signal, const core::View& spectrum, bool is_real) {
    core::Shape shape = signal.shape();
    if (!signal.has_shape() && spectrum.length() != 0) {
        shape = spectrum.shape();
        shape.width = signal.length() / (shape.height * shape.depth);
    }
    core::Shape needed = shape;
    needed.width = is_real && shape.width != 0 ? shape.width / 2 + 1 : shape.width;
    const bool fits =
        spectrum.has_shape() ? spectrum.shape() == needed : spectrum.length() == needed.count();
    if (!fits || shape.count() != signal.length()) {
        fail(Cause::sizes_differ, "A signal of ", signal.shape().text(),
             " does not go with a spectrum of ", spectrum.shape().text(),
             is_real ? ". Rows of n real numbers have n / 2 + 1 complex ones." : ".");
    }
    return shape;
}

TransformShape describe(const core::View& result, const core::View& input,
                        const FftOptions& options) {
    const core::View& signal = options.is_inverse ? result : input;
    const core::View& spectrum = options.is_inverse ? input : result;
    const Sample sample = sample_of(signal);
    if (!sample_of(spectrum).is_complex || sample_of(spectrum).number != sample.number) {
        fail(Status::mismatch, "The spectrum of ", signal.type_name(), " is pairs of ",
             sample.number == Number::float32 ? "floats" : "doubles", ", but its buffer holds ",
             spectrum.type_name(), '.');
    }
    const core::Shape shape = signal_shape(signal, spectrum, !sample.is_complex);
    const std::uint32_t rank = std::max(signal.raw().rank, spectrum.raw().rank);
    if (options.dimensions > 3) {
        fail(Cause::out_of_range, "An FFT has 1, 2 or 3 dimensions, not ", options.dimensions, '.');
    }

    TransformShape described{
        .number = sample.number,
        .has_real_signal = !sample.is_complex,
        .is_inverse = options.is_inverse,
        .sizes = {static_cast<std::int64_t>(shape.width), static_cast<std::int64_t>(shape.height),
                  static_cast<std::int64_t>(shape.depth)},
        .dimensions = static_cast<int>(options.dimensions != 0 ? options.dimensions : rank),
        .batch = 1};
    for (std::int64_t& size : std::span(described.sizes).subspan(described.dimensions)) {
        described.batch *= std::exchange(size, 1);
    }
    return described;
}

void scale(const Job& job, CUdeviceptr to, CUdeviceptr from, const core::View& view, Number number,
           double factor) {
    const auto type = static_cast<gx_type>(number);
    const std::uint64_t count = view.length() * view.element_size() / transfer::size_of(number);
    core::queue_conversion(job.target(), to, from, count,
                           {.host_type = type, .device_type = type, .scale = factor});
}

} // namespace

void fft(const Buffer& result, const Buffer& input, const FftOptions& options,
         const Stream* stream) {
    const TransformShape shape = describe(result.view, input.view, options);
    Job job("gx_fft", {&input, &result}, stream);
    job.target().require_live("gx_fft");
    if (input.view.length() == 0) {
        return;
    }
    // cuFFT wants real numbers aligned as complex ones are.
    job.raise_alignment(2 * transfer::size_of(shape.number));
    Transform transform{shape, job.input(input, Job::Reads::before_writing_the_same_element),
                        job.output(result)};
    const auto points = static_cast<double>(shape.sizes[0] * shape.sizes[1] * shape.sizes[2]);
    const double factor = options.is_inverse && !options.is_unscaled ? 1 / points : 1;

    // This one overwrites its input, so it gets a copy, which may as well be the scaled one.
    const bool needs_copy = shape.has_real_signal && shape.is_inverse;
    if (needs_copy) {
        const CUdeviceptr copy = job.scratch(input.view.length() * input.view.element_size());
        scale(job, copy, std::exchange(transform.input, copy), input.view, shape.number, factor);
    }
    queue_math<Cufft>(job, transform);
    if (!needs_copy && factor != 1) {
        scale(job, transform.output, transform.output, result.view, shape.number, factor);
    }
    job.finish();
}

} // namespace gx::libraries
