#include "arguments.cuh"

// <<<1, 32>>> unset | branch | argument 3 'fresh'
KERNEL(global_decides_a_branch) {
    const int flag = (WRONG ? fresh : in)[threadIdx.x]; // here
    if (flag == 5) {                                    // here
        out[threadIdx.x] = 1;
    }
}

// <<<1, 32>>> unset | address | argument 3 'fresh'
KERNEL(global_decides_an_address) {
    const int index = (WRONG ? fresh : in)[threadIdx.x]; // here
    out[threadIdx.x] = in[index & 1023];                 // here
}

// <<<1, 32>>> unset | result | argument 3 'fresh'
KERNEL(sum_into_fresh_memory) {
    IF_SOUND(fresh[threadIdx.x] = 0);
    fresh[threadIdx.x] += in[threadIdx.x]; // here
}

// <<<1, 32>>> unset | atomic | argument 3 'fresh'
KERNEL(atomic_on_fresh_memory) {
    atomicMax(WRONG ? fresh : out, in[threadIdx.x]); // here
}

// <<<1, 64>>> unset | result | ::tile'
KERNEL(halo_is_never_loaded) {
    __shared__ int tile[65];
    tile[threadIdx.x] = in[threadIdx.x];
    if (threadIdx.x == 0) {
        IF_SOUND(tile[64] = in[64]);
    }
    __syncthreads();
    const int right = tile[threadIdx.x + 1];      // here
    out[threadIdx.x] = right - tile[threadIdx.x]; // here
}

// <<<1, 64>>> unset | ::tile'
KERNEL(unset_tile_is_copied_out) {
    __shared__ int tile[64];
    if (threadIdx.x < in[WRONG ? 50 : 64]) {
        tile[threadIdx.x] = in[threadIdx.x];
    }
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x]; // here
}

// <<<1, 32>>> unset | local memory
KERNEL(local_array_is_partly_filled) {
    int counts[16];
    for (int i = 0; i < in[WRONG ? 8 : 16]; ++i) {
        counts[i] = in[i];
    }
    out[threadIdx.x] = 2 * counts[in[threadIdx.x] % 16]; // here
}

// <<<1, 32>>> unset | local variable
KERNEL(accumulator_is_never_cleared) {
    float sum IF_SOUND(= 0);
    for (int i = 0; i < in[9]; ++i) {
        sum += in[i];
    }
    out[threadIdx.x] = sum; // here
}

// <<<1, 32>>> unset | malloc
KERNEL(malloc_is_not_cleared) {
    int* const own = static_cast<int*>(malloc(2 * sizeof(int)));
    own[in[0]] = 1;
    out[threadIdx.x] = 3 * own[in[WRONG ? 1 : 0]]; // here
    free(own);
}

// <<<1, 32>>> unset | ::best'
KERNEL(maximum_of_unset) {
    __shared__ float best[64];
    best[threadIdx.x] = in[threadIdx.x];
    IF_SOUND(best[threadIdx.x + 32] = 0);
    __syncthreads();
    const float greater = fmaxf(best[threadIdx.x], best[threadIdx.x + 32]); // here
    out[threadIdx.x] = __shfl_xor_sync(~0U, greater, 1);                    // here
}

struct Padded {
    char tag;
    double weight;
    short count;
};

__device__ __noinline__ Padded make_padded(int value, bool has_count) {
    Padded made;
    made.tag = 1;
    made.weight = value;
    if (has_count) {
        made.count = value;
    }
    return made;
}

// <<<1, 32>>> unset | ::items'
KERNEL(field_is_unset_but_padding_may_be) {
    __shared__ Padded items[32];
    __shared__ Padded copies[32];
    items[threadIdx.x].tag = 1;
    items[threadIdx.x].weight = make_padded(in[threadIdx.x], false).weight;
    IF_SOUND(items[threadIdx.x].count = 2);
    __syncthreads();
    copies[threadIdx.x] = items[31 - threadIdx.x]; // here
    __syncthreads();
    out[threadIdx.x] = copies[threadIdx.x ^ 1].count * copies[threadIdx.x ^ 1].tag; // here
}

// <<<1, 32>>> unset | branch
KERNEL(some_bits_are_tested_for_equality) {
    if (((WRONG ? fresh : in)[threadIdx.x] & 0xF00) == 0x300) { // here
        out[threadIdx.x] = 1;
    }
}
