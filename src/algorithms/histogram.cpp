#include "algorithms/algorithms.hpp"
#include "algorithms/checks.hpp"
#include "algorithms/kernels/tiles.hpp"
#include "base/arithmetic.hpp"

#include <cmath>

namespace gx::algorithms {

void histogram(const Buffer& counts, const Buffer& input, double from, double to,
               const Stream* stream) {
    const Number element = require_number(input.view, "count", "Map them to numbers first.");
    require_counts(counts.view, "The histogram");
    if (counts.view.length() == 0 || counts.view.length() > INT32_MAX) {
        fail(Cause::out_of_range, "A histogram has from 1 to ", INT32_MAX, " bins, not ",
             counts.view.length(), '.');
    }
    require_bounds(from, to);
    const auto bins = static_cast<unsigned>(counts.view.length());
    // Rounded up, so that a number on the edge between two bins is in the upper one.
    const double scale = std::nextafter(bins / (to - from), INFINITY);

    Job job("gx_histogram", {&input, &counts}, stream);
    const CUfunction kernel = job.built_in(concat("histogram_", short_name(element)));
    const CUdeviceptr in = job.input(input);
    const CUdeviceptr out = job.output(counts);
    const std::uint64_t count = input.view.length();
    const std::uint64_t blocks =
        std::max(job.blocks_for(count, tiles::streaming_tile(input.view.element_size()), 4),
                 divide_up(count, INT32_MAX));
    const unsigned shared_bytes = bins <= tiles::most_shared_bins ? bins * sizeof(unsigned) : 0;
    job.clear(out, counts.view.length() * sizeof(std::uint64_t));
    job.launch(kernel, {blocks, tiles::threads, shared_bytes}, in, count, from, to, scale, bins,
               out);
    job.finish();
}

} // namespace gx::algorithms
