// For the tests of what the host does around a launch.

__global__ void put(int* to, int value) {
    to[threadIdx.x] = value;
}

__global__ void twice(const int* from, int* to) {
    to[threadIdx.x] = 2 * from[threadIdx.x];
}

__global__ void count(int* counter) {
    atomicAdd(counter, 1);
}

__constant__ int factor = 3;
__device__ int offset;

__global__ void scale(int* to) {
    to[threadIdx.x] = factor + offset;
}

struct Pair {
    int* first;
    int* second;
};

__global__ void put_in_pair(Pair* pair, int index) {
    pair->first[index] = 1;
}

__global__ void put_in_copy(Pair pair, int index) {
    pair.first[index] = 1;
}

__global__ void put_between(int* first, int* second, int index) {
    first[index] = second[0];
}

__global__ void fetch(cudaTextureObject_t texture, float* out) {
    out[threadIdx.x] = tex2D<float>(texture, threadIdx.x, 0);
}

__global__ void paint(cudaSurfaceObject_t surface, int width) {
    surf2Dwrite(float(threadIdx.x), surface, threadIdx.x % width * 4, 0);
}

__global__ void sum_floats(const float* in, float* out) {
    out[0] = in[0] + in[3];
}

__global__ void wait_for(volatile int* flag) {
    while (*flag == 0) {
    }
}

__device__ unsigned in_step(unsigned x) {
    return __syncthreads_or(x == 0);
}

__global__ void go_round(unsigned* state) {
    unsigned x = *state;
    while (x != 0) {
        x = x * x + in_step(x);
    }
    *state = x + 1;
}
