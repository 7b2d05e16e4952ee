#include "arguments.cuh"

// <<<1, 128>>> race | ::tile'
KERNEL(no_barrier_before_reading) {
    __shared__ int tile[128];
    tile[threadIdx.x] = in[threadIdx.x]; // here
    IF_SOUND(__syncthreads());
    out[threadIdx.x] = tile[127 - threadIdx.x]; // here
}

// <<<1, 128>>> race | ::tile'
KERNEL(no_barrier_before_reuse) {
    __shared__ int tile[128];
    int sum = 0;
    for (int round = 0; round < in[3]; ++round) {
        tile[threadIdx.x] = in[round * 128 + threadIdx.x]; // here
        __syncthreads();
        sum += tile[127 - threadIdx.x]; // here
        IF_SOUND(__syncthreads());
    }
    out[threadIdx.x] = sum;
}

// <<<1, 64>>> race | ::total'
KERNEL(reader_runs_before_the_writer) {
    __shared__ int total;
    if (threadIdx.x == 63) {
        total = in[5]; // here
    }
    IF_SOUND(__syncthreads());
    if (threadIdx.x == 0) {
        out[in[total]] = 1; // here
    }
}

// <<<1, 32>>> race | __syncwarp
KERNEL(no_syncwarp) {
    __shared__ int row[32];
    row[threadIdx.x] = in[threadIdx.x]; // here
    IF_SOUND(__syncwarp());
    out[threadIdx.x] = row[threadIdx.x ^ 1]; // here
}

// <<<1, 64>>> race
KERNEL(syncwarp_for_two_warps) {
    __shared__ int row[64];
    row[threadIdx.x] = in[threadIdx.x]; // here
    WRONG ? __syncwarp() : __syncthreads();
    out[threadIdx.x] = row[threadIdx.x ^ 32]; // here
}

// <<<1, 32>>> race
KERNEL(syncwarp_of_the_wrong_half) {
    __shared__ int row[32];
    row[threadIdx.x] = in[threadIdx.x]; // here
    __syncwarp(threadIdx.x < 16 ? 0xFFFF : 0xFFFF0000);
    out[threadIdx.x] = row[threadIdx.x ^ (WRONG ? 16 : 8)]; // here
}

// <<<1, 32>>> race
KERNEL(shuffle_for_a_barrier) {
    __shared__ int row[32];
    row[threadIdx.x] = in[threadIdx.x]; // here
    const int other = __shfl_xor_sync(~0U, threadIdx.x, 1);
    IF_SOUND(__syncwarp());
    out[threadIdx.x] = row[other]; // here
}

// <<<1, 128>>> race
KERNEL(scan_in_place) {
    __shared__ int sums[128];
    sums[threadIdx.x] = in[threadIdx.x];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        const int left = sums[max(threadIdx.x, step) - step]; // here
        IF_SOUND(__syncthreads());
        sums[threadIdx.x] += threadIdx.x >= step ? left : 0; // here
    }
    out[threadIdx.x] = sums[threadIdx.x];
}

// <<<1, 128>>> race | atomically
KERNEL(no_barrier_before_counting) {
    __shared__ int bins[128];
    bins[threadIdx.x] = 0; // here
    IF_SOUND(__syncthreads());
    atomicAdd(&bins[in[threadIdx.x] * 7 % 128], 1); // here
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

// <<<1, 96>>> race | dynamic shared memory
KERNEL(named_barrier_of_other_warps) {
    extern __shared__ int handed[];
    if (threadIdx.x < 32) {
        handed[threadIdx.x] = in[threadIdx.x]; // here
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (threadIdx.x / 32 == (WRONG ? 1 : 2)) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
    }
    if (threadIdx.x >= 64) {
        out[threadIdx.x] = handed[threadIdx.x - 64]; // here
    }
}

// <<<1, 128>>> has a race | as volatile
KERNEL(volatile_for_a_barrier) {
    __shared__ volatile int slot;
    if (threadIdx.x == 0) {
        slot = 7;
    }
    __syncthreads();
    out[threadIdx.x] = slot; // here
    IF_SOUND(__syncthreads());
    if (threadIdx.x == 0) {
        slot = in[9]; // here
    }
}

// <<<1, 32>>> warp-synchronous race
KERNEL(warp_synchronous_sum) {
    __shared__ volatile int sums[32];
    sums[threadIdx.x] = in[threadIdx.x]; // here
    for (unsigned half = 16; half != 0; half /= 2) {
        IF_SOUND(__syncwarp());
        if (threadIdx.x < half) {
            sums[threadIdx.x] += sums[threadIdx.x + half]; // here
        }
    }
    if (threadIdx.x == 0) {
        *out = sums[0];
    }
}

// <<<8, 32>>> race | argument 2 'out'
KERNEL(plain_sum_of_blocks) {
    if (threadIdx.x == 0) {
        WRONG ? *out += in[blockIdx.x] : atomicAdd(out, in[blockIdx.x]); // here
    }
}

// <<<1, 32>>> race | wrote 4 bytes
KERNEL(lanes_write_different_values) {
    out[0] = in[WRONG ? threadIdx.x : 3]; // here
}

// <<<4, 64>>> race | atomically
KERNEL(plain_read_beside_an_atomic) {
    const int value = in[blockIdx.x * 64 + threadIdx.x];
    if ((WRONG ? *out : atomicAdd(out, 0)) < value) { // here
        atomicMax(out, value);                        // here
    }
}

// <<<4, 64>>> race
KERNEL(stencil_in_place) {
    const unsigned i = blockIdx.x * 64 + threadIdx.x + 1;
    const int sum = out[i - 1] + out[i + 1] + in[i]; // here
    out[WRONG ? i : i + 1000] = sum;                 // here
}

// <<<2, 64>>> race | block (1, 0, 0)
KERNEL(syncthreads_for_two_blocks) {
    out[blockIdx.x * 64 + threadIdx.x] = in[threadIdx.x]; // here
    __syncthreads();
    part[threadIdx.x] = out[(WRONG ? 0 : blockIdx.x * 64) + 63 - threadIdx.x]; // here
}

// <<<4, 32>>> race | block scope
KERNEL(block_atomic_for_the_grid) {
    atomicAdd_block(&out[WRONG ? 0 : blockIdx.x], 1); // here
}

// <<<2, 1>>> race
KERNEL(last_write_hides_a_read) {
    if (blockIdx.x == 0 && WRONG) {
        part[0] = out[0]; // here
    }
    out[0] = 5; // here
}

// <<<2, 1>>> race
KERNEL(same_value_only_at_the_end) {
    if (blockIdx.x == 0) {
        out[in[0]] = WRONG ? 1 : 2; // here
    }
    out[in[1] - 1] = 2; // here
}

// <<<1, 64>>> race | wrote 1 byte
KERNEL(bytes_under_a_word) {
    if (threadIdx.x == 40) {
        reinterpret_cast<char*>(out)[WRONG ? 3 : 4] = 1; // here
    } else if (threadIdx.x == 0) {
        part[0] = out[0]; // here
    }
}

// <<<8, 32>>> race
KERNEL(last_block_without_a_fence) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        out[1 + blockIdx.x] = in[blockIdx.x]; // here
        IF_SOUND(__threadfence());
        is_last = atomicAdd(out, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x) {
        part[threadIdx.x] = out[1 + threadIdx.x]; // here
        out[0] = 0;
    }
}

// <<<8, 64>>> race
KERNEL(ticket_taken_too_early) {
    __shared__ bool is_last;
    out[1 + blockIdx.x * 64 + threadIdx.x] = in[threadIdx.x]; // here
    __threadfence();
    IF_SOUND(__syncthreads());
    if (threadIdx.x == 0) {
        is_last = atomicAdd(out, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        part[threadIdx.x] = out[1 + (blockIdx.x + 1) % gridDim.x * 64 + threadIdx.x]; // here
    }
}

// <<<2, 1>>> race
KERNEL(block_fence_for_the_grid) {
    if (blockIdx.x == 0) {
        out[1] = in[7]; // here
        WRONG ? __threadfence_block() : __threadfence();
        atomicExch(out, 1);
    } else {
        while (atomicAdd(out, 0) == 0) {
        }
        __threadfence();
        part[0] = out[1]; // here
    }
}

// <<<2, 1>>> race
KERNEL(counter_that_nobody_reads) {
    if (blockIdx.x == 0) {
        out[1] = in[7]; // here
    }
    __threadfence();
    const int ticket = atomicAdd(out, 1);
    __threadfence();
    if ((WRONG ? blockIdx.x : ticket) == 1) {
        part[0] = out[1]; // here
    }
}

// <<<2, 1>>> race
KERNEL(relaxed_load_of_a_flag) {
    int flag = 0;
    if (blockIdx.x == 0) {
        out[1] = in[7]; // here
        asm volatile("st.release.gpu.u32 [%0], 1;" ::"l"(out) : "memory");
        return;
    }
    while (flag == 0) {
#if WRONG
        asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(flag) : "l"(out) : "memory");
#else
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(flag) : "l"(out) : "memory");
#endif
    }
    part[0] = out[1]; // here
}

// <<<6, 1>>> race
KERNEL(lock_without_fences) {
    while (atomicCAS(out, 0, 1) != 0) {
    }
    IF_SOUND(__threadfence());
    out[1] += in[blockIdx.x]; // here
    IF_SOUND(__threadfence());
    atomicExch(out, 0);
}

// <<<6, 1>>> race
KERNEL(one_reader_is_not_waited_for) {
    if (blockIdx.x < 5) {
        part[blockIdx.x] = out[1]; // here
        __threadfence();
        atomicAdd(&out[WRONG && blockIdx.x == 3 ? 2 : 0], 1);
        return;
    }
    while (atomicAdd(out, 0) < (WRONG ? 4 : 5)) {
    }
    out[1] = 9; // here
}

__device__ int grand_total;

// <<<4, 32>>> race | the variable 'grand_total'
KERNEL(plain_sum_in_a_variable) {
    WRONG ? grand_total += in[threadIdx.x] : atomicAdd(&grand_total, in[threadIdx.x]); // here
}

// <<<1, 32>>> warp-synchronous race
KERNEL(warp_synchronous_maximum) {
    __shared__ volatile int best[32];
    best[threadIdx.x] = in[threadIdx.x];
    __syncwarp();
    for (unsigned half = 16; half != 0; half /= 2) {
        if (threadIdx.x < half && best[threadIdx.x + half] > best[threadIdx.x]) {
            best[threadIdx.x] = best[threadIdx.x + half]; // here
        }
        IF_SOUND(__syncwarp());
    }
}

// <<<16, 256>>> race | argument 2 'out'
KERNEL(scatter_with_a_collision) {
    const unsigned i = blockIdx.x * 256 + threadIdx.x;
    out[i * (WRONG ? 34 : 33) % 4096] = i; // here
}

// <<<4, 64>>> race
KERNEL(transpose_in_place) {
    const unsigned i = blockIdx.x * 64 + threadIdx.x;
    const int value = out[i % 16 * 16 + i / 16]; // here
    out[WRONG ? i : 256 + i] = value + i;        // here
}

// <<<2, 1>>> race
KERNEL(flag_is_read_but_not_heeded) {
    if (blockIdx.x == 0) {
        out[1] = in[5]; // here
        __threadfence();
        atomicExch(out, 1);
        return;
    }
    const int flag = atomicAdd(out, 0);
    part[1] = flag;
    if (WRONG || flag != 0) {
        part[0] = out[1]; // here
    }
}

// <<<200, 1>>> race
KERNEL(one_of_many_readers_has_no_fence) {
    if (blockIdx.x < 199) {
        fresh[blockIdx.x] = out[1]; // here
        if (!WRONG || blockIdx.x != 150) {
            __threadfence();
        }
        atomicAdd(out, 1);
        return;
    }
    while (atomicAdd(out, 0) < 199) {
    }
    out[1] = 3; // here
}
