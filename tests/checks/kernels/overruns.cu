#include "arguments.cuh"

// <<<1, 96>>> overrun | 0 bytes past the end of argument 4 'part'
KERNEL(write_past_a_slice) {
    if (threadIdx.x < (WRONG ? 65 : 64)) {
        part[threadIdx.x] = 1; // here
    }
}

// <<<1, 64>>> overrun | 4 bytes before argument 4 'part'
KERNEL(read_before_a_slice) {
    out[threadIdx.x] = part[max(int(threadIdx.x) - 1, WRONG ? -1 : 0)]; // here
}

// <<<1, 1>>> overrun | argument 4 'part'
KERNEL(pointer_walks_off_a_slice) {
    for (int *next = part, *end = part + in[WRONG ? 70 : 64]; next != end; ++next) {
        *next = 1; // here
    }
}

__device__ __noinline__ void count_at(int* counts, int index) {
    counts[index] += 1; // here
}

// <<<1, 1>>> overrun | argument 4 'part'
KERNEL(callee_overruns_a_slice) {
    count_at(part, in[WRONG ? 100 : 10]);
}

// <<<1, 32>>> overrun | argument 2 'out'
KERNEL(write_past_a_buffer) {
    out[4064 + threadIdx.x + WRONG] = 1; // here
}
