#include "algorithms/algorithms.hpp"
#include "algorithms/checks.hpp"
#include "algorithms/kernels/tiles.hpp"
#include "base/arithmetic.hpp"

#include <cmath>

namespace gx::algorithms {
namespace {

/// The type of all its numbers: a struct such as float2 is filled number by number.
Number number_to_draw(const core::View& view) {
    const Number number = sole_number_of(view.type());
    if (number == Number::none) {
        fail(Status::mismatch, "Cannot fill elements of ", view.type_name(),
             " with random numbers, ",
             "as they are not made of one number type. Fill numbers, and map them to the struct.");
    }
    return number;
}

template <class... Shape>
void draw(std::string_view name, const std::string& kernel, const Buffer& buffer, Number number,
          std::uint64_t seed, const Stream* stream, Shape... shape) {
    Job job(name, {&buffer}, stream);
    const std::uint64_t count =
        buffer.view.length() * (buffer.view.element_size() / transfer::size_of(number));
    const bool is_single = transfer::is_float(number) && number != Number::float64;
    const std::uint64_t blocks =
        divide_up(count, std::uint64_t{tiles::threads} * tiles::numbers_per_draw(is_single));
    job.launch(job.built_in(kernel), {blocks, tiles::threads}, job.output(buffer), count, seed,
               shape...);
    job.finish();
}

void fill_with_integers(const Buffer& buffer, Number number, std::uint64_t seed, double from,
                        double to, const Stream* stream) {
    const int bits =
        buffer.view.type() == GX_TYPE_BOOL ? 1 : 8 * static_cast<int>(transfer::size_of(number));
    const double least = is_signed_integer(number) ? -std::ldexp(1, bits - 1) : 0;
    const double end = least + std::ldexp(1, bits);
    if (from != std::floor(from) || to != std::floor(to) || from < least || to > end) {
        fail(Cause::out_of_range, "Random elements of ", buffer.view.type_name(),
             " cannot go from ", from, " up to ", to, ". Give whole numbers from ", least, " to ",
             end, '.');
    }
    // These wrap round, so that a range of 0 stands for all 2^64 numbers.
    const auto wrapped = [](double bound) {
        return bound < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bound))
                         : static_cast<std::uint64_t>(std::fmod(bound, 0x1p64));
    };
    draw("gx_fill_uniform", concat("uniform_", unsigned_name(number)), buffer, number, seed, stream,
         wrapped(from), wrapped(to) - wrapped(from));
}

} // namespace

void fill_uniform(const Buffer& buffer, std::uint64_t seed, double from, double to,
                  const Stream* stream) {
    const Number number = number_to_draw(buffer.view);
    require_bounds(from, to);
    if (transfer::is_integer(number)) {
        return fill_with_integers(buffer, number, seed, from, to, stream);
    }
    double last = std::nextafter(to, from);
    if (number != Number::float64) {
        const double largest =
            number == Number::float16 ? 65504 : std::numeric_limits<float>::max();
        if (std::max({-from, to, to - from}) > largest) {
            fail(Cause::out_of_range, "The range from ", from, " up to ", to, " does not fit ",
                 buffer.view.type_name(), '.');
        }
        last = std::nextafter(static_cast<float>(to), static_cast<float>(from));
    }
    draw("gx_fill_uniform", concat("uniform_", short_name(number)), buffer, number, seed, stream,
         from, to - from, last);
}

void fill_normal(const Buffer& buffer, std::uint64_t seed, double mean, double deviation,
                 const Stream* stream) {
    const Number number = number_to_draw(buffer.view);
    if (!transfer::is_float(number)) {
        fail(Status::mismatch, "Normal random numbers are floats, but the buffer holds ",
             buffer.view.type_name(), ". Fill floats, and convert them.");
    }
    if (!std::isfinite(mean) || !std::isfinite(deviation) || deviation < 0) {
        fail(Cause::out_of_range, "Normal random numbers cannot have the mean ", mean,
             " and the deviation ", deviation,
             ". Both must be finite, and the second not negative.");
    }
    draw("gx_fill_normal", concat("normal_", short_name(number)), buffer, number, seed, stream,
         mean, deviation);
}

} // namespace gx::algorithms
