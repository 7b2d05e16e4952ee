#pragma once

#include "packs.cuh"

// Before CUB, which counts on it.
#include <iterator>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

// After the others, since in CUB 2 it does not include all that it needs.
#include <cub/agent/single_pass_scan_operators.cuh>

// Scans and selections make one pass, in which each tile looks back at those before it. Where there
// are several tiles, a launch with `tiles_to_prepare` comes first.

namespace gx {

template <class T, class Operator>
class LookBack {
    using State = cub::ScanTileState<T>;
#if CUB_MAJOR_VERSION >= 3
    // Waiting a little before each look leaves the memory to the tiles that are still loading.
    using Callback = cub::TilePrefixCallbackOp<T, Operator, State,
                                               cub::detail::fixed_delay_constructor_t<650, 1200>>;
#else
    using Callback = cub::TilePrefixCallbackOp<T, Operator, State>;
#endif

public:
    __device__ LookBack(void* scratch, unsigned tile_count) {
        state_.Init(tile_count, scratch, tiles::look_back_bytes(tile_count, sizeof(T)));
    }

    __device__ void prepare(unsigned tile_count) { state_.InitializeStatus(tile_count); }

    /// Publishes this tile's total, and gives all the threads that of the tiles before it. The
    /// first tile has none, and gets its own.
    __device__ T exchange(const Operator& combine, const T& total) {
        __shared__ typename Callback::TempStorage storage;
        __shared__ cub::Uninitialized<T> before;
        if (blockIdx.x == 0) {
            if (threadIdx.x == 0 && gridDim.x > 1) {
                state_.SetInclusive(0, total);
            }
            return total;
        }
        if (threadIdx.x < 32) {
            const T found = Callback(state_, storage, combine, blockIdx.x)(total);
            if (threadIdx.x == 0) {
                before.Alias() = found;
            }
        }
        __syncthreads();
        return before.Alias();
    }

private:
    State state_;
};

/// One block's elements, of which each thread holds a run. Past the end are copies of the first.
template <class T>
struct Tile {
    static constexpr unsigned items = tiles::scan_items(sizeof(T));
    static constexpr unsigned capacity = items * tiles::scan_threads;

    using Load = cub::BlockLoad<T, tiles::scan_threads, items, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Store = cub::BlockStore<T, tiles::scan_threads, items, cub::BLOCK_STORE_WARP_TRANSPOSE>;

    union Storage {
        typename Load::TempStorage load;
        typename Store::TempStorage store;
        cub::Uninitialized<T[capacity]> selected;
    };

    Storage& storage;
    Size start;
    unsigned length;
    T run[items];

    __device__ Tile(Storage& shared, const T* in, Size count)
        : storage(shared), start(Size{blockIdx.x} * capacity),
          length(static_cast<unsigned>(min(count - start, Size{capacity}))) {
        if (length == capacity) {
            Load(storage.load).Load(in + start, run);
        } else {
            Load(storage.load).Load(in + start, run, length, in[start]);
        }
    }

    __device__ void store(T* out) {
        if (length == capacity) {
            Store(storage.store).Store(out + start, run);
        } else {
            Store(storage.store).Store(out + start, run, length);
        }
    }
};

/// Inclusive, or else from `initial`. The running totals are kept as `Total`.
template <class Total, class T, class Operator>
__device__ void scan(const Operator& combine, const T* in, T* out, Size count, const T& initial,
                     bool is_exclusive, void* scratch, unsigned tiles_to_prepare) {
    using BlockScan = cub::BlockScan<Total, tiles::scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename BlockScan::TempStorage scan_storage;
    __shared__ typename Tile<T>::Storage tile_storage;
    LookBack<Total, Operator> look_back(scratch,
                                        tiles_to_prepare != 0 ? tiles_to_prepare : gridDim.x);
    if (tiles_to_prepare != 0) {
        return look_back.prepare(tiles_to_prepare);
    }

    Tile<T> tile(tile_storage, in, count);
    const bool is_first = blockIdx.x == 0 && threadIdx.x == 0;
    Total own = static_cast<Total>(tile.run[0]);
    if (is_first && is_exclusive) {
        own = combine(static_cast<Total>(initial), own);
    }
    for (unsigned item = 1; item < tile.items; ++item) {
        own = combine(own, static_cast<Total>(tile.run[item]));
    }

    Total running = own;
    Total whole = own;
    BlockScan(scan_storage).ExclusiveScan(own, running, combine, whole);
    const Total earlier_tiles = look_back.exchange(combine, whole);
    if (blockIdx.x != 0) {
        running = threadIdx.x == 0 ? earlier_tiles : combine(earlier_tiles, running);
    } else if (is_first) {
        running = static_cast<Total>(initial);
    }

    for (unsigned item = 0; item < tile.items; ++item) {
        const auto element = static_cast<Total>(tile.run[item]);
        const bool stands_alone = item == 0 && is_first && !is_exclusive;
        const Total next = stands_alone ? element : combine(running, element);
        tile.run[item] = static_cast<T>(is_exclusive ? running : next);
        running = next;
    }
    tile.store(out);
}

/// Writes the elements for which is_wanted(i, x) holds, in order, and their number.
template <class T, class Predicate>
__device__ void select(const Predicate& is_wanted, const T* in, T* out, Size count,
                       Size* selected_count, void* scratch, unsigned tiles_to_prepare) {
    using BlockScan = cub::BlockScan<unsigned, tiles::scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename BlockScan::TempStorage scan_storage;
    __shared__ typename Tile<T>::Storage tile_storage;
    LookBack<Size, Plus> look_back(scratch, tiles_to_prepare != 0 ? tiles_to_prepare : gridDim.x);
    if (tiles_to_prepare != 0) {
        return look_back.prepare(tiles_to_prepare);
    }

    Tile<T> tile(tile_storage, in, count);
    static_assert(Tile<T>::items <= 32, "A thread's choices are the bits of one word");
    unsigned chosen = 0;
#pragma unroll
    for (unsigned item = 0; item < tile.items; ++item) {
        const unsigned place = threadIdx.x * tile.items + item;
        if (place < tile.length && is_wanted(tile.start + place, tile.run[item])) {
            chosen |= 1U << item;
        }
    }
    unsigned rank = 0;
    unsigned whole = 0;
    BlockScan(scan_storage).ExclusiveSum(__popc(chosen), rank, whole);

    // Gathered in shared memory, they go out side by side.
    T* const selected = tile_storage.selected.Alias();
    for (unsigned item = 0; item < tile.items; ++item) {
        if ((chosen >> item & 1) != 0) {
            selected[rank++] = tile.run[item];
        }
    }
    const Size exchanged = look_back.exchange(Plus{}, whole);
    const Size earlier_tiles = blockIdx.x != 0 ? exchanged : 0;
    __syncthreads();
    for (unsigned index = threadIdx.x; index < whole; index += tiles::scan_threads) {
        out[earlier_tiles + index] = selected[index];
    }
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        *selected_count = earlier_tiles + whole;
    }
}

} // namespace gx
