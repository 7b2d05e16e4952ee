#pragma once

#include "packs.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace gx {

/// Philox-4x32-10 (Salmon et al., 2011). Each draw depends only on the seed and its own index.
__device__ inline uint4 draw(Size seed, Size index) {
    uint4 state = {static_cast<unsigned>(index), static_cast<unsigned>(index >> 32), 0, 0};
    uint2 key = {static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32)};
    for (int round = 0; round < 10; ++round) {
        const Size first = Size{0xD2511F53} * state.x;
        const Size second = Size{0xCD9E8D57} * state.z;
        state = {
            static_cast<unsigned>(second >> 32) ^ state.y ^ key.x, static_cast<unsigned>(second),
            static_cast<unsigned>(first >> 32) ^ state.w ^ key.y, static_cast<unsigned>(first)};
        key.x += 0x9E3779B9;
        key.y += 0xBB67AE85;
    }
    return state;
}

__device__ inline Pack<Size, 2> wide_words(uint4 bits) {
    return {{Size{bits.y} << 32 | bits.x, Size{bits.w} << 32 | bits.z}};
}

// Numbers from 0 up to but without 1, with all the digits that the type has there.

__device__ inline Pack<float, 4> fractions(uint4 bits, float /*type*/) {
    const auto fraction = [](unsigned word) { return static_cast<float>(word >> 8) * 0x1p-24F; };
    return {{fraction(bits.x), fraction(bits.y), fraction(bits.z), fraction(bits.w)}};
}

__device__ inline Pack<double, 2> fractions(uint4 bits, double /*type*/) {
    const auto fraction = [](Size word) { return static_cast<double>(word >> 11) * 0x1p-53; };
    const Pack<Size, 2> words = wide_words(bits);
    return {{fraction(words.items[0]), fraction(words.items[1])}};
}

// Rounding to nearest could reach the end of a range, which is not part of it.

template <class T>
__device__ void store_rounded_down(T& to, T number) {
    to = number;
}
__device__ inline void store_rounded_down(__half& to, float number) {
    to = __float2half_rd(number);
}
__device__ inline void store_rounded_down(__nv_bfloat16& to, float number) {
    to = __float2bfloat16_rd(number);
}

__device__ inline void sin_cos_pi(float turns, float* sine, float* cosine) {
    sincospif(turns, sine, cosine);
}
__device__ inline void sin_cos_pi(double turns, double* sine, double* cosine) {
    sincospi(turns, sine, cosine);
}

/// Each thread makes one draw, and writes the numbers that `convert` makes of it.
template <unsigned length, class T, class Convert>
__device__ void fill_with_draws(T* out, Size count, Size seed, Convert convert) {
    const Size index = Size{blockIdx.x} * tiles::threads + threadIdx.x;
    const Size first = index * length;
    Pack<T, length> numbers;
    convert(draw(seed, index), numbers.items);
    if (first + length <= count && numbers.is_aligned(out)) {
        return numbers.store_aligned(out + first);
    }
    for (unsigned item = 0; item < length; ++item) {
        if (first + item < count) {
            out[first + item] = numbers.items[item];
        }
    }
}

/// A range of 0 is all 2^64 numbers.
template <class T>
__device__ void fill_uniform_integers(T* out, Size count, Size seed, Size from, Size range) {
    fill_with_draws<tiles::numbers_per_draw(false)>(out, count, seed, [&](uint4 bits, T* numbers) {
        const Pack<Size, 2> words = wide_words(bits);
        for (int item = 0; item < 2; ++item) {
            const Size word = words.items[item];
            numbers[item] = static_cast<T>(from + (range != 0 ? __umul64hi(word, range) : word));
        }
    });
}

/// `last` is the greatest number below the range's end.
template <class Real, class T>
__device__ void fill_uniform(T* out, Size count, Size seed, Real from, Real range, Real last) {
    constexpr unsigned length = tiles::numbers_per_draw(sizeof(Real) == 4);
    fill_with_draws<length>(out, count, seed, [&](uint4 bits, T* numbers) {
        const auto parts = fractions(bits, Real{});
        for (unsigned item = 0; item < length; ++item) {
            store_rounded_down(numbers[item], min(fma(parts.items[item], range, from), last));
        }
    });
}

/// By the Box-Muller transform.
template <class Real, class T>
__device__ void fill_normal(T* out, Size count, Size seed, Real mean, Real deviation) {
    constexpr unsigned length = tiles::numbers_per_draw(sizeof(Real) == 4);
    fill_with_draws<length>(out, count, seed, [&](uint4 bits, T* numbers) {
        const auto parts = fractions(bits, Real{});
        for (unsigned item = 0; item < length; item += 2) {
            const Real radius = deviation * sqrt(-2 * log(1 - parts.items[item]));
            Real sine;
            Real cosine;
            sin_cos_pi(2 * parts.items[item + 1], &sine, &cosine);
            numbers[item] = static_cast<T>(fma(radius, cosine, mean));
            numbers[item + 1] = static_cast<T>(fma(radius, sine, mean));
        }
    });
}

} // namespace gx
