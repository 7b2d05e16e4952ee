#pragma once

#include "packs.cuh"

namespace gx {

template <class Out, unsigned length, class Function, class... In>
__device__ Pack<Out, length> map_pack(const Function& function, Size first,
                                      const Pack<In, length>&... in) {
    Pack<Out, length> out;
    for (unsigned item = 0; item < length; ++item) {
        out.items[item] = function(first + item, in.items[item]...);
    }
    return out;
}

/// out[i] = function(i, in[i]...). An input may be the output itself.
template <Size largest_element, class Function, class Out, class... In>
__device__ void map(const Function& function, Size count, Out* out, const In*... in) {
    constexpr unsigned length = tiles::pack_length(largest_element);
    constexpr unsigned tile = tiles::streaming_tile(largest_element);
    const Size start = Size{blockIdx.x} * tile;
    const bool is_aligned =
        (Pack<Out, length>::is_aligned(out) && ... && Pack<In, length>::is_aligned(in));

    if (!is_aligned || count - start < tile) {
        const Size end = min(start + tile, count);
        for (Size index = start + threadIdx.x; index < end; index += tiles::threads) {
            out[index] = function(index, in[index]...);
        }
        return;
    }
    // No store comes between the loads, so they can all be in flight at once.
    Pack<Out, length> results[tiles::packs_per_thread];
    const auto first_of = [&](unsigned pack) {
        return start + (pack * tiles::threads + threadIdx.x) * length;
    };
#pragma unroll
    for (unsigned pack = 0; pack < tiles::packs_per_thread; ++pack) {
        const Size first = first_of(pack);
        results[pack] =
            map_pack<Out, length>(function, first, Pack<In, length>::load_aligned(in + first)...);
    }
    for (unsigned pack = 0; pack < tiles::packs_per_thread; ++pack) {
        results[pack].store_aligned(out + first_of(pack));
    }
}

} // namespace gx
