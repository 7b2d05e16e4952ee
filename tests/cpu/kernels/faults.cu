// The tests name lines of this file.

extern "C" __global__ void write_own(int* values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

extern "C" __global__ void add_atomically(int* value) {
    atomicAdd(value, 1);
}

extern "C" __global__ void overrun_shared(int* out, int index) {
    __shared__ volatile int first[4];
    extern __shared__ volatile int second[];
    first[index % 100] = second[index / 100];
    *out = first[0];
}

extern "C" __global__ void overrun_local(int* out, int index) {
    volatile int cells[8];
    cells[index] = 1;
    *out = cells[*out];
}

extern "C" __global__ void demand_positive(int value) {
    assert(value > 0);
}

__device__ __noinline__ int descend(volatile int* depth) {
    return *depth < 0 ? 0 : descend(depth) + *depth;
}

extern "C" __global__ void recurse_for_ever(int* depth) {
    *depth = descend(depth);
}

extern "C" __global__ void wait_apart(int unit) {
    if (threadIdx.x / unit == 0) {
        __syncwarp();
        asm volatile("bar.sync 1;");
    } else {
        __syncthreads();
    }
}

extern "C" __global__ void misuse_heap(bool frees_twice) {
    int* volatile block = static_cast<int*>(malloc(12));
    free(block);
    if (frees_twice) {
        free(block);
    } else {
        *block = 1;
    }
}

extern "C" __global__ void call(void (*function)()) {
    function();
}

extern "C" __global__ void sample(float* out, cudaTextureObject_t texture) {
    *out = tex1D<float>(texture, 0);
}

extern "C" __global__ void paint(cudaSurfaceObject_t surface) {
    surf1Dwrite(1, surface, threadIdx.x * sizeof(int));
}

extern "C" __global__ void divide(float* values) {
    values[0] = values[0] / values[1] + __fadd_ru(values[1], values[1]);
}

__constant__ int setting;
