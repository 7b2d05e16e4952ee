#pragma once

#include "packs.cuh"

#include <cub/agent/agent_radix_sort_histogram.cuh>
#include <cub/agent/agent_radix_sort_onesweep.cuh>
#include <cub/block/block_scan.cuh>

// CUB's Onesweep radix sort. Its agents are not public API, so this is compiled only with the
// library, where the tests pin its version, or for a GPU that is too old for that code.

CUB_NAMESPACE_BEGIN
namespace detail::radix_sort {} // namespace detail::radix_sort
CUB_NAMESPACE_END

namespace gx {
namespace agents {
using namespace cub;
using namespace cub::detail::radix_sort;
} // namespace agents

/// Counts the keys that have each digit, for all the passes at once.
template <class Key>
__device__ void count_digits(Size* counts, const Key* keys, Size count) {
    using Policy =
        agents::AgentRadixSortHistogramPolicy<tiles::digit_count_threads, tiles::digit_count_items,
                                              1, Key, tiles::radix_bits>;
    using Agent = agents::AgentRadixSortHistogram<Policy, false, Key, Size>;
    __shared__ typename Agent::TempStorage storage;
    Agent(storage, counts, keys, count, 0, 8 * sizeof(Key)).Process();
}

/// Turns each pass's counts into the places where its digits start. The order of the digits is all
/// that tells signed keys from unsigned ones, and a descending sort from an ascending one.
__device__ inline void place_digits(Size* counts, Size key_count, bool is_signed,
                                    bool is_descending) {
    using BlockScan = cub::BlockScan<Size, tiles::radix>;
    __shared__ BlockScan::TempStorage storage[2];
    const bool has_sign_bit = is_signed && blockIdx.x == gridDim.x - 1;
    const unsigned rank = is_descending ? tiles::radix - 1 - threadIdx.x : threadIdx.x;
    const unsigned digit = has_sign_bit ? rank ^ tiles::radix / 2 : rank;
    Size& count = counts[blockIdx.x * tiles::radix + digit];

    // CUB pads the last tile with keys whose digits are all the highest, and counts those too.
    Size start = 0;
    Size total = 0;
    BlockScan(storage[0]).ExclusiveSum(count, start, total);
    const Size padding = digit == tiles::radix - 1 ? total - key_count : 0;
    BlockScan(storage[1]).ExclusiveSum(count - padding, start);
    count = start;
}

/// Moves a portion of the keys and values to their places for one digit.
template <class Key, class Value>
__device__ void sort_pass(int* look_back, int* next_tile, Size* next_starts, const Size* starts,
                          Key* keys_out, const Key* keys_in, Value* values_out,
                          const Value* values_in, int count, int first_bit) {
    constexpr Size value_size = cuda::std::is_same_v<Value, cub::NullType> ? 0 : sizeof(Value);
    using Policy = agents::AgentRadixSortOnesweepPolicy<
        tiles::sort_threads, tiles::sort_items(sizeof(Key), value_size), int, 1,
        cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY, cub::BLOCK_SCAN_RAKING_MEMOIZE,
        agents::RADIX_SORT_STORE_DIRECT, tiles::radix_bits>;
    using Agent = agents::AgentRadixSortOnesweep<Policy, false, Key, Value, Size, int>;
    static_assert(Agent::BLOCK_THREADS == tiles::sort_threads);
    __shared__ typename Agent::TempStorage storage;
    Agent(storage, look_back, next_tile, next_starts, starts, keys_out, keys_in, values_out,
          values_in, count, first_bit, tiles::radix_bits)
        .Process();
}

// What cannot be sorted directly goes by its index, which has 4 bytes or 8.

__device__ inline void number_in_order(void* indices, unsigned index_size, Size count) {
    const Size index = Size{blockIdx.x} * tiles::threads + threadIdx.x;
    if (index < count && index_size == 4) {
        static_cast<unsigned*>(indices)[index] = static_cast<unsigned>(index);
    } else if (index < count) {
        static_cast<Size*>(indices)[index] = index;
    }
}

/// Element i of `out` is the `words` words that start at word indices[i] * stride of `in`.
template <class Word>
__device__ void gather(Word* out, const Word* in, const void* indices, unsigned index_size,
                       Size count, unsigned words, unsigned stride) {
    const Size word = Size{blockIdx.x} * tiles::threads + threadIdx.x;
    if (const Size element = word / words; element < count) {
        const Size source = index_size == 4 ? static_cast<const unsigned*>(indices)[element]
                                            : static_cast<const Size*>(indices)[element];
        out[word] = in[source * stride + word % words];
    }
}

} // namespace gx
