#pragma once

// How the kernels divide their work. The host includes this too, to size its grids.

#ifdef __CUDACC__
#define GX_ON_BOTH __host__ __device__ constexpr
#else
#define GX_ON_BOTH constexpr
#endif

namespace gx::tiles {

using Size = unsigned long long;

constexpr unsigned threads = 256;
constexpr unsigned packs_per_thread = 4;

/// How many elements a thread loads at once: up to 16 bytes of them.
GX_ON_BOTH unsigned pack_length(Size element_size) {
    unsigned length = 16;
    while (length > 1 && length * element_size > 16) {
        length /= 2;
    }
    return length;
}

/// The elements that a block of a map, a reduction or a histogram takes at a time.
GX_ON_BOTH unsigned streaming_tile(Size element_size) {
    return threads * packs_per_thread * pack_length(element_size);
}

/// The least and the greatest of a block, with their positions.
constexpr Size extremes_bytes = 32;

// A scan's or a selection's tile passes through shared memory. Large ones look back less often.

constexpr unsigned scan_threads = 128;
constexpr Size largest_scan_element = 256;

GX_ON_BOTH unsigned scan_items(Size element_size) {
    constexpr unsigned bytes_per_thread = 124;
    const Size fitting = bytes_per_thread / (element_size > 4 ? element_size : 4);
    return fitting != 0 ? static_cast<unsigned>(fitting) : 1;
}

/// Room for any layout of CUB's record of the tiles: a status and two values each, and padding.
GX_ON_BOTH Size look_back_bytes(Size tiles, Size element_size) {
    return (tiles + 32) * (2 * element_size + 16) + 1024;
}

constexpr unsigned sort_threads = 384;
/// So many must fit on a multiprocessor. Left alone, the compiler spends the registers on one.
constexpr unsigned resident_sort_blocks = 2;
constexpr unsigned radix_bits = 8;
constexpr unsigned radix = 1U << radix_bits;
constexpr unsigned digit_count_threads = 128;
constexpr unsigned digit_count_items = 16;
constexpr unsigned digit_count_tile = digit_count_threads * digit_count_items;

GX_ON_BOTH unsigned sort_items(Size key_size, Size value_size) {
    if (key_size == 8 || value_size == 8) {
        return 15;
    }
    return value_size == 0 ? 26 : 19;
}

/// A histogram with more bins counts in global memory.
constexpr unsigned most_shared_bins = 8192;

/// One step of the random generator gives 16 bytes, of which a number takes 4 or 8.
GX_ON_BOTH unsigned numbers_per_draw(bool is_single_precision) {
    return is_single_precision ? 4 : 2;
}

} // namespace gx::tiles
