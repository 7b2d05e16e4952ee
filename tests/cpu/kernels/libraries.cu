// Kernels over the toolkit's own headers.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda_fp16.h>

namespace groups = cooperative_groups;

extern "C" __global__ void sort_then_scan(int* values) {
    using Sort = cub::BlockRadixSort<int, 64, 2>;
    using Scan = cub::BlockScan<int, 64, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Sort::TempStorage for_sort;
    __shared__ Scan::TempStorage for_scan;
    auto& in_memory = reinterpret_cast<int(*)[2]>(values)[threadIdx.x];
    int own[2] = {in_memory[0], in_memory[1]};
    Sort(for_sort).Sort(own);
    Scan(for_scan).InclusiveSum(own, in_memory);
}

extern "C" __global__ void sum_parts(int* sums) {
    using Reduce = cub::WarpReduce<int, 8>;
    __shared__ Reduce::TempStorage storage[4];
    const int t = threadIdx.x;
    const int of_eight = Reduce(storage[t / 8]).Sum(t);
    const auto tile = groups::tiled_partition<16>(groups::this_thread_block());
    const int of_tile = groups::reduce(tile, t, groups::plus<int>());
    const auto like_parity = groups::binary_partition(tile, t % 2 == 0);
    const int of_parity = groups::reduce(like_parity, t, groups::plus<int>());
    if (t == 16) {
        sums[0] = of_eight;
        sums[1] = of_tile;
        sums[2] = of_parity;
    }
}

// In each round every block takes the value of the next.
extern "C" __global__ void rotate_blocks(int* values, int rounds) {
    const groups::grid_group grid = groups::this_grid();
    for (int round = 0; round < rounds; ++round) {
        const int next = values[(blockIdx.x + 1) % gridDim.x];
        grid.sync();
        if (threadIdx.x == 0) {
            values[blockIdx.x] = next;
        }
        grid.sync();
    }
}

extern "C" __global__ void halves(float* values) {
    const __half2 pair = __floats2half2_rn(values[0], values[1]);
    const __half2 result = __hfma2(pair, pair, h2sqrt(pair)) / __float2half2_rn(2);
    values[0] = __low2float(result);
    values[1] = __high2float(__hmax2(result, pair));
}
