#pragma once

#include "packs.cuh"

namespace gx {

/// A number from `from`, up to but without `to`, belongs to the bin (number - from) * scale.
struct Bins {
    double from;
    double to;
    double scale;
    unsigned count;
};

/// CUB's block histogram fixes its bins at compile time, so this counts in shared memory itself.
/// No block may get 2^32 elements.
template <class T>
__device__ void histogram(const T* in, Size count, Bins bins, Size* counts) {
    constexpr unsigned length = tiles::pack_length(sizeof(T));
    constexpr unsigned tile = tiles::streaming_tile(sizeof(T));
    extern __shared__ unsigned own_counts[];
    const unsigned own_bins = bins.count <= tiles::most_shared_bins ? bins.count : 0;
    for (unsigned bin = threadIdx.x; bin < own_bins; bin += tiles::threads) {
        own_counts[bin] = 0;
    }
    __syncthreads();

    const auto add = [&](T element) {
        const auto number = static_cast<double>(element);
        if (number >= bins.from && number < bins.to) {
            const auto place = static_cast<unsigned>((number - bins.from) * bins.scale);
            const unsigned bin = min(place, bins.count - 1);
            if (own_bins != 0) {
                atomicAdd(&own_counts[bin], 1U);
            } else {
                atomicAdd(&counts[bin], Size{1});
            }
        }
    };
    Size start = Size{blockIdx.x} * tile;
    for (; start + tile <= count; start += Size{gridDim.x} * tile) {
        Pack<T, length> packs[tiles::packs_per_thread];
        load_packs(packs, in + start + threadIdx.x * length, tiles::threads * length);
        for (const auto& pack : packs) {
            for (const T element : pack.items) {
                add(element);
            }
        }
    }
    for (Size index = start + threadIdx.x; index < count; index += tiles::threads) {
        add(in[index]);
    }

    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < own_bins; bin += tiles::threads) {
        if (own_counts[bin] != 0) {
            atomicAdd(&counts[bin], Size{own_counts[bin]});
        }
    }
}

} // namespace gx
