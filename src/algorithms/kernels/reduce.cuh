#pragma once

#include "packs.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/std/limits>
#include <cuda/std/type_traits>

// A reduction's rule has:
//   Partial          what some elements come to
//   commutes         whether they may be combined in any order
//   nothing()        the Partial of no elements
//   lift(pack, at)   that of some neighbours, of which the first has that index
//   rule(a, b)       that of two runs
//   finish(total)    writes the result
//
// The order of the operations depends only on the length and the grid, so floats repeat their bits.

namespace gx {

constexpr unsigned warp_threads = 32;

/// Each warp takes one run of the elements. Unless the rule commutes, only lane 0 has a total.
template <class Rule, class T>
__device__ typename Rule::Partial fold_elements(const Rule& rule, const T* in, Size count) {
    using Partial = typename Rule::Partial;
    using WarpReduce = cub::WarpReduce<Partial>;
    constexpr unsigned warps = tiles::threads / warp_threads;
    constexpr unsigned length = tiles::pack_length(sizeof(T));
    constexpr unsigned step = tiles::streaming_tile(sizeof(T)) / warps;
    __shared__ typename WarpReduce::TempStorage storage[warps];

    const unsigned lane = threadIdx.x % warp_threads;
    const unsigned warp = threadIdx.x / warp_threads;
    const Size steps = (count + step - 1) / step;
    const Size runs = Size{gridDim.x} * warps;
    const Size run = Size{blockIdx.x} * warps + warp;
    const Size end = min(steps * (run + 1) / runs * step, count);

    Partial total = rule.nothing();
    const auto add = [&](const Partial& lanes_part) {
        if constexpr (Rule::commutes) {
            total = rule(total, lanes_part);
        } else {
            const Partial warps_part = WarpReduce(storage[warp]).Reduce(lanes_part, rule);
            total = lane == 0 ? rule(total, warps_part) : total;
        }
    };

    // Where the order matters, a lane's packs are neighbours, so that the warp meets once a step.
    const unsigned own_start = lane * length * (Rule::commutes ? 1 : tiles::packs_per_thread);
    constexpr unsigned stride = length * (Rule::commutes ? warp_threads : 1);
    Size start = steps * run / runs * step;
    for (; start + step <= end; start += step) {
        Pack<T, length> packs[tiles::packs_per_thread];
        load_packs(packs, in + start + own_start, stride);
        Partial part = rule.lift(packs[0], start + own_start);
#pragma unroll
        for (unsigned pack = 1; pack < tiles::packs_per_thread; ++pack) {
            part = rule(part, rule.lift(packs[pack], start + own_start + pack * stride));
        }
        add(part);
    }
    for (; start < end; start += warp_threads) {
        const Size index = start + lane;
        add(index < end ? rule.lift(Pack<T, 1>{{in[index]}}, index) : rule.nothing());
    }
    return total;
}

template <class Rule>
__device__ typename Rule::Partial
fold_partials(const Rule& rule, const typename Rule::Partial* partials, unsigned count) {
    typename Rule::Partial total = rule.nothing();
    const unsigned end = count * (threadIdx.x + 1) / tiles::threads;
    for (unsigned index = count * threadIdx.x / tiles::threads; index < end; ++index) {
        total = rule(total, partials[index]);
    }
    return total;
}

/// A grid of several blocks leaves a partial for each, which a launch of one block then takes.
template <class Rule, class T>
__device__ void reduce(const Rule& rule, const T* in, Size count, void* scratch,
                       unsigned partial_count) {
    using Partial = typename Rule::Partial;
    using BlockReduce =
        cub::BlockReduce<Partial, tiles::threads, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
    __shared__ typename BlockReduce::TempStorage storage;

    Partial* const partials = static_cast<Partial*>(scratch);
    const Partial own = partial_count == 0 ? fold_elements(rule, in, count)
                                           : fold_partials(rule, partials, partial_count);
    const Partial total = BlockReduce(storage).Reduce(own, rule);
    if (threadIdx.x != 0) {
        return;
    }
    if (gridDim.x == 1) {
        rule.finish(total);
    } else {
        partials[blockIdx.x] = total;
    }
}

/// The user's operator, in order. `initial` is used once, first, so it need not be an identity.
template <class T, class Operator>
struct FoldRule {
    static constexpr bool commutes = false;

    struct Partial {
        T value;
        bool has_value;
    };

    const Operator& combine;
    const T& initial;
    T* result;

    __device__ Partial nothing() const { return {initial, false}; }

    template <unsigned length>
    __device__ Partial lift(const Pack<T, length>& pack, Size) const {
        T value = pack.items[0];
        for (unsigned item = 1; item < length; ++item) {
            value = combine(value, pack.items[item]);
        }
        return {value, true};
    }

    __device__ Partial operator()(const Partial& a, const Partial& b) const {
        if (a.has_value && b.has_value) {
            return {combine(a.value, b.value), true};
        }
        return a.has_value ? a : b;
    }

    __device__ void finish(const Partial& total) const {
        *result = (*this)({initial, true}, total).value;
    }
};

template <class Operator, class T>
__device__ void fold(const Operator& combine, const T& initial, T* result, const T* in, Size count,
                     void* scratch, unsigned partial_count) {
    reduce(FoldRule<T, Operator>{combine, initial, result}, in, count, scratch, partial_count);
}

/// Integers add up in 64 bits, of which the result takes as many as it has.
template <class T, class Total>
struct SumRule : Plus {
    static constexpr bool commutes = true;
    using Partial = Total;

    void* result;
    unsigned result_size;

    __device__ Total nothing() const { return 0; }

    template <unsigned length>
    __device__ Total lift(const Pack<T, length>& pack, Size) const {
        Total total = 0;
        for (const T item : pack.items) {
            total += static_cast<Total>(item);
        }
        return total;
    }

    __device__ void finish(Total total) const {
        if constexpr (cuda::std::is_same_v<Total, float> && sizeof(T) < sizeof(float)) {
            if (result_size == sizeof(T)) {
                *static_cast<T*>(result) = total;
                return;
            }
        }
        memcpy(result, &total, result_size);
    }
};

/// The least and the greatest, and where each first stands. NaNs are passed over.
template <class T, class Compared>
struct ExtremesRule {
    static constexpr bool commutes = true;
    static constexpr Size nowhere = ~Size{0};

    struct Partial {
        Compared least;
        Compared most;
        Size least_at;
        Size most_at;
    };
    static_assert(sizeof(Partial) <= tiles::extremes_bytes);

    const T* in;
    T* values;       ///< Two, or null.
    Size* positions; ///< Likewise.

    __device__ Partial nothing() const {
        using Limits = cuda::std::numeric_limits<Compared>;
        if constexpr (Limits::has_infinity) {
            return {Limits::infinity(), -Limits::infinity(), nowhere, nowhere};
        } else {
            return {Limits::max(), Limits::min(), nowhere, nowhere};
        }
    }

    /// Only the pack's place is noted. The element is looked for once, at the end.
    template <unsigned length>
    __device__ Partial lift(const Pack<T, length>& pack, Size at) const {
        auto least = static_cast<Compared>(pack.items[0]);
        Compared most = least;
        for (unsigned item = 1; item < length; ++item) {
            least = min(least, static_cast<Compared>(pack.items[item]));
            most = max(most, static_cast<Compared>(pack.items[item]));
        }
        return least == least ? Partial{least, most, at, at} : nothing();
    }

    __device__ Partial operator()(Partial a, const Partial& b) const {
        if (b.least < a.least || (b.least == a.least && b.least_at < a.least_at)) {
            a.least = b.least;
            a.least_at = b.least_at;
        }
        if (b.most > a.most || (b.most == a.most && b.most_at < a.most_at)) {
            a.most = b.most;
            a.most_at = b.most_at;
        }
        return a;
    }

    __device__ void finish(const Partial& total) const {
        const Compared found[] = {total.least, total.most};
        const Size packs[] = {total.least_at, total.most_at};
        for (int end = 0; end < 2; ++end) {
            const bool has_numbers = packs[end] != nowhere;
            Size place = has_numbers ? packs[end] : 0;
            while (has_numbers && static_cast<Compared>(in[place]) != found[end]) {
                ++place;
            }
            if (values != nullptr) {
                values[end] = in[place];
            }
            if (positions != nullptr) {
                positions[end] = place;
            }
        }
    }
};

} // namespace gx
