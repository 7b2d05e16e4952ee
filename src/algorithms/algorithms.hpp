#pragma once

#include "algorithms/expression.hpp"

// include/gx/c/algorithms.h has the contracts. A null pointer is a part that was left out.

namespace gx::algorithms {

constexpr std::size_t most_map_inputs = 4;

void map(const Buffer& result, std::span<const Buffer> inputs, const Expression& expression,
         const Stream* stream);

void reduce(const Buffer& result, const Buffer& input, const Expression& expression,
            const void* initial, const Stream* stream);

void sum(const Buffer& result, const Buffer& input, const Stream* stream);

void find_extremes(const Buffer* values, const Buffer* positions, const Buffer& input,
                   const Stream* stream);

void scan(const Buffer& result, const Buffer& input, const Expression* expression,
          const void* initial, const Stream* stream);

void select(const Buffer& result, const Buffer& count, const Buffer& input,
            const Expression& expression, const Stream* stream);

/// The result is the caller's to free. Its context handle is null.
core::View select_into_new(const Buffer& input, const Expression& expression, const Stream* stream);

void sort(const Buffer& keys, const Buffer* values, bool is_descending, const Stream* stream);

void histogram(const Buffer& counts, const Buffer& input, double from, double to,
               const Stream* stream);

void fill_uniform(const Buffer& buffer, std::uint64_t seed, double from, double to,
                  const Stream* stream);

void fill_normal(const Buffer& buffer, std::uint64_t seed, double mean, double deviation,
                 const Stream* stream);

} // namespace gx::algorithms
