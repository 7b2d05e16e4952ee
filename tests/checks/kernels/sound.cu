#include "arguments.cuh"

#include <cuda/std/type_traits>

// CUB 2 counts on this, which NVRTC lacks.
namespace std {
using ::cuda::std::is_pointer;
}

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

// Sound kernels that look like wrong ones. Each runs as 8 blocks of 128, and leaves a known out[0].

namespace cg = cooperative_groups;

__device__ unsigned thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL(same_value) {
    __shared__ int limit;
    limit = in[7];
    part[threadIdx.x % 2] = 3;
    fresh[thread()] = limit;
    out[0] = *static_cast<volatile int*>(&limit);
}

KERNEL(neighbouring_bytes) {
    __shared__ char flags[128];
    flags[threadIdx.x] = threadIdx.x;
    reinterpret_cast<char*>(fresh)[threadIdx.x * 8 + blockIdx.x] = thread();
    __syncthreads();
    out[0] = reinterpret_cast<int*>(flags)[0] >> 24;
}

__device__ unsigned tickets;

KERNEL(last_block) {
    __shared__ bool is_last;
    fresh[thread()] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        is_last = atomicInc(&tickets, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) {
            atomicAdd(out, fresh[i]);
        }
        if (threadIdx.x == 0) {
            tickets = 0;
        }
    }
}

KERNEL(last_thread_resets_the_counter) {
    if (atomicAdd(part, 1) == 1023) {
        part[0] = 0;
        out[0] = 1;
    }
}

KERNEL(lock_for_every_thread) {
    while (atomicCAS(part, 0, 1) != 0) {
    }
    __threadfence();
    out[0] += 1;
    __threadfence();
    atomicExch(part, 0);
}

KERNEL(chain_of_volatile_flags) {
    volatile int* const flags = part;
    if (threadIdx.x == 0) {
        while (blockIdx.x != 0 && flags[blockIdx.x - 1] == 0) {
        }
        __threadfence();
    }
    __syncthreads();
    out[threadIdx.x] += 2;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        flags[blockIdx.x] = 1;
    }
}

KERNEL(acquire_and_release) {
    cuda::atomic_ref<int, cuda::thread_scope_device> turn(*part);
    if (threadIdx.x == 5) {
        while (turn.load(cuda::memory_order_acquire) != int(blockIdx.x)) {
        }
        out[0] += 3;
        turn.store(blockIdx.x + 1, cuda::memory_order_release);
    }
}

KERNEL(grid_barrier) {
    fresh[thread()] = thread();
    cg::this_grid().sync();
    const int other = fresh[1023 - thread()];
    cg::this_grid().sync();
    fresh[thread()] = other;
    cg::this_grid().sync();
    out[0] = fresh[0];
}

KERNEL(tiles_of_a_warp) {
    __shared__ int row[128];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    row[threadIdx.x] = threadIdx.x % 8;
    tile.sync();
    const int other = row[threadIdx.x ^ 7];
    tile.sync();
    row[threadIdx.x] = cg::reduce(tile, other, cg::plus<int>());
    if (threadIdx.x % 3 == 0) {
        out[0] = cg::coalesced_threads().shfl(row[threadIdx.x], 0);
    }
}

KERNEL(tiles_of_two_warps) {
    __shared__ cg::block_tile_memory<128> memory;
    const auto tile = cg::tiled_partition<64>(cg::this_thread_block(memory));
    out[0] = cg::reduce(tile, in[1], cg::plus<int>());
}

KERNEL(arrive_and_wait) {
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    __shared__ int row[128];
    if (threadIdx.x == 0) {
        init(&barrier, blockDim.x);
    }
    __syncthreads();
    int sum = 0;
    for (int round = 0; round < 3; ++round) {
        row[threadIdx.x] = round;
        barrier.arrive_and_wait();
        sum += row[127 - threadIdx.x];
        barrier.arrive_and_wait();
    }
    out[0] = sum;
}

KERNEL(early_return) {
    __shared__ int row[128];
    if (threadIdx.x >= 100) {
        fresh[thread()] = 0;
        return;
    }
    row[threadIdx.x] = 4;
    __syncthreads();
    out[0] = row[99 - threadIdx.x];
    fresh[thread()] = __shfl_sync(~0U, row[0], 0);
}

struct Hit {
    bool is_hit;
    double distance;
    char side;
};

KERNEL(padding_and_unused_fields) {
    __shared__ Hit hits[128];
    hits[threadIdx.x].is_hit = threadIdx.x % 2;
    if (threadIdx.x % 2) {
        hits[threadIdx.x].distance = 6;
    }
    __syncthreads();
    const Hit copy = hits[127 - threadIdx.x];
    if (blockIdx.x == 0) {
        *reinterpret_cast<Hit*>(malloc(sizeof copy)) = copy;
    }
    if (copy.is_hit) {
        out[0] = copy.distance;
    }
}

struct Weighted {
    int key;
    double weight;
};

KERNEL(padding_through_a_cast) {
    __shared__ Weighted items[128];
    items[threadIdx.x].key = in[8];
    items[threadIdx.x].weight = 2;
    __syncthreads();
    reinterpret_cast<Weighted*>(out)[thread()] = items[127 - threadIdx.x];
}

KERNEL(unset_values_that_are_dropped) {
    __shared__ int row[129];
    row[threadIdx.x] = 5;
    __syncthreads();
    int next = row[threadIdx.x + 1] + fresh[thread()] * in[0];
    asm volatile("" : "+r"(next));
    out[0] = threadIdx.x < 127 ? next : 5;
}

KERNEL(pointers_that_swap) {
    int* from = part;
    int* to = fresh;
#pragma unroll 1
    for (int round = 0; round < in[4] && thread() < 64; ++round) {
        to[thread()] = from[thread()] + 1;
        int* const before = from;
        from = to;
        to = before;
    }
    if (thread() == 0) {
        const int* const end = part + in[64];
        out[0] = end[-64];
    }
}

KERNEL(cub_sums) {
    using Raking = cub::BlockReduce<int, 128, cub::BLOCK_REDUCE_RAKING>;
    using Warps = cub::BlockReduce<int, 128>;
    using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_RAKING_MEMOIZE>;
    using Odd = cub::WarpReduce<int, 7>;
    __shared__ Raking::TempStorage raking;
    __shared__ Warps::TempStorage warps;
    __shared__ Scan::TempStorage scan;
    __shared__ Odd::TempStorage odd;
    const int value = threadIdx.x < 77 ? 1 : fresh[0];
    int before = 0;
    Scan(scan).ExclusiveSum(1, before);
    const int sum = Raking(raking).Sum(value, 77) + Warps(warps).Sum(value, 77) + before;
    const int seven = threadIdx.x < 7 ? Odd(odd).Sum(1) : 0;
    if (threadIdx.x == 0) {
        out[0] = sum + seven;
    }
}

KERNEL(cub_sorts) {
    using Sort = cub::BlockRadixSort<int, 128, 2>;
    using Exchange = cub::BlockExchange<int, 128, 2>;
    using Histogram = cub::BlockHistogram<int, 128, 2, 16>;
    using Rank = cub::BlockRadixRankMatchEarlyCounts<128, 7, false, cub::BLOCK_SCAN_WARP_SCANS,
                                                     cub::WARP_MATCH_ATOMIC_OR>;
    __shared__ union {
        Sort::TempStorage sort;
        Exchange::TempStorage exchange;
        Histogram::TempStorage histogram;
        Rank::TempStorage rank;
    } storage;
    __shared__ int bins[16];
    int keys[2] = {in[threadIdx.x] % 16, 15 - in[threadIdx.x] % 16};
    Sort(storage.sort).Sort(keys);
    __syncthreads();
    Exchange(storage.exchange).BlockedToWarpStriped(keys, keys);
    __syncthreads();
    unsigned digits[2] = {unsigned(keys[0]), unsigned(keys[1])};
    int ranks[2];
    Rank(storage.rank).RankKeys(digits, ranks, cub::BFEDigitExtractor<unsigned>(0, 7));
    __syncthreads();
    Histogram(storage.histogram).Histogram(keys, bins);
    __syncthreads();
    fresh[blockIdx.x * 256 + ranks[0]] = ranks[1];
    out[0] = bins[3];
}
