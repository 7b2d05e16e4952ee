#include "arguments.cuh"

// <<<1, 64>>> divergent barrier | skipped by thread (40, 0, 0)
KERNEL(barrier_in_a_branch) {
    if (threadIdx.x < (WRONG ? 40 : in[64])) {
        part[threadIdx.x] = 1;
        __syncthreads(); // here
    }
    out[threadIdx.x] = in[threadIdx.x]; // here
}

// <<<1, 64>>> divergent barrier
KERNEL(barrier_in_each_branch) {
    if ((WRONG ? threadIdx.x : blockIdx.x) < 32) {
        part[threadIdx.x] = 1;
        __syncthreads(); // here
        atomicAdd(out, 1);
    } else {
        atomicAdd(out + 1, 1);
        __syncthreads(); // here
        part[threadIdx.x] = 2;
    }
}

// <<<1, 64>>> divergent barrier
KERNEL(barrier_in_an_uneven_loop) {
    int sum = 0;
#pragma unroll 1
    for (int i = threadIdx.x; i < in[WRONG ? 100 : 128]; i += 64) {
        sum += in[i];
        __syncthreads(); // here
    }
    out[threadIdx.x] = sum; // here
}

// <<<1, 32>>> warp mask | leaves it out
KERNEL(mask_leaves_out_the_caller) {
    out[threadIdx.x] = __ballot_sync(WRONG ? 0xFFFF : ~0U, in[threadIdx.x] & 1); // here
}

// <<<1, 32>>> warp mask | gave the mask
KERNEL(masks_disagree) {
    __syncwarp(threadIdx.x < 16 ? (WRONG ? ~0U : 0xFFFF) : 0xFFFF0000); // here
    out[threadIdx.x] = 1;
}

// <<<1, 32>>> warp mask | skipped the call
KERNEL(full_mask_in_a_branch) {
    int value = in[threadIdx.x];
    if (threadIdx.x < 16) {
        value = __shfl_xor_sync(WRONG ? ~0U : 0xFFFF, value, 1); // here
    }
    out[threadIdx.x] = value; // here
}

// <<<1, 32>>> shuffle | read lane 20
KERNEL(shuffle_from_a_lane_that_has_exited) {
    if (threadIdx.x >= 20) {
        return;
    }
    const int next = __shfl_down_sync(~0U, in[threadIdx.x], 1); // here
    __syncthreads();
    out[threadIdx.x] = threadIdx.x < (WRONG ? 20 : 19) ? next : 0; // here
}

// <<<1, 64>>> divergent barrier
KERNEL(barrier_inside_a_reduction) {
    __shared__ int sums[64];
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    for (unsigned half = 32; half != 0; half /= 2) {
        if (threadIdx.x < half) {
            sums[threadIdx.x] += sums[threadIdx.x + half];
            WRONG ? __syncthreads() : void(); // here
        }
        IF_SOUND(__syncthreads());
    }
    if (threadIdx.x == 0) {
        *out = sums[0];
    }
}

// <<<1, 64>>> divergent barrier
KERNEL(barrier_for_the_first_threads) {
    __shared__ int row[64];
    row[threadIdx.x] = threadIdx.x;
    if (threadIdx.x < (WRONG ? 16 : in[64])) {
        __syncthreads(); // here
    }
    out[threadIdx.x] = row[threadIdx.x]; // here
}
