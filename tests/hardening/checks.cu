// Kernels of which gx reads from their code what they need of the device.

__global__ void take(int* block) {}

__global__ void make(void** block) {
    *block = malloc(4);
}

__global__ void print_each(int count) {
    if (blockIdx.x * blockDim.x + threadIdx.x < count) {
        printf("line\n");
    }
}

__device__ __noinline__ int descend(int depth) {
    volatile int frame = depth;
    return depth == 0 ? 0 : descend(depth - 1) + (frame == depth);
}

__global__ void recurse(int depth, int* out) {
    *out = descend(depth);
}
