// Ordinary kernels, of the kinds that applications have.

__device__ int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

extern "C" __global__ void saxpy(int n, float a, const float* __restrict__ x, float* y) {
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) {
        y[i] += a * x[i];
    }
}

extern "C" __global__ void multiply(int n, const float* a, const float* b, float* c) {
    constexpr int tile = 16;
    __shared__ float tile_a[tile][tile];
    __shared__ float tile_b[tile][tile];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int column = blockIdx.x * tile + x;
    const int row = blockIdx.y * tile + y;
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        tile_b[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < tile; ++k) {
            sum += tile_a[y][k] * tile_b[k][x];
        }
        __syncthreads();
    }
    if (row < n && column < n) {
        c[row * n + column] = sum;
    }
}

__device__ unsigned finished_blocks;

// The last block to finish adds up the others' sums.
extern "C" __global__ void sum(int n, const double* values, volatile double* partial) {
    double total = global_index() < n ? values[global_index()] : 0;
    for (int distance = 16; distance > 0; distance /= 2) {
        total += __shfl_down_sync(~0U, total, distance);
    }
    __shared__ double of_block;
    if (threadIdx.x == 0) {
        of_block = 0;
    }
    __syncthreads();
    if (threadIdx.x % warpSize == 0) {
        atomicAdd(&of_block, total);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = of_block;
        __threadfence();
        if (atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1) {
            for (int block = 1; block < gridDim.x; ++block) {
                partial[0] = partial[0] + partial[block];
            }
        }
    }
}

// Each block waits for the running total of the one before it.
extern "C" __global__ void chained_scan(int* values, volatile int* totals, int* next_block) {
    extern __shared__ int sums[];
    __shared__ int block;
    __shared__ int before;
    const int t = threadIdx.x;
    if (t == 0) {
        block = atomicAdd(next_block, 1);
    }
    __syncthreads();
    sums[t] = values[block * blockDim.x + t];
    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        __syncthreads();
        const int earlier = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += earlier;
    }
    if (t == blockDim.x - 1) {
        while (totals[block] < 0) {
        }
        before = totals[block];
        totals[block + 1] = before + sums[t];
    }
    __syncthreads();
    values[block * blockDim.x + t] = before + sums[t];
}

extern "C" __global__ void histogram(int n, const uchar4* pixels, unsigned* bins) {
    __shared__ unsigned counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = global_index(); i < n; i += gridDim.x * blockDim.x) {
        const uchar4 pixel = pixels[i];
        atomicAdd(&counts[pixel.x], 1);
        atomicAdd(&counts[pixel.y], 1);
        atomicAdd(&counts[pixel.z], 1);
        atomicAdd(&counts[pixel.w], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

extern "C" __global__ void bitonic_sort(short* keys) {
    const int t = threadIdx.x;
    for (int size = 2; size <= blockDim.x; size *= 2) {
        for (int stride = size / 2; stride > 0; stride /= 2) {
            const int other = t ^ stride;
            if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
                const short held = keys[t];
                keys[t] = keys[other];
                keys[other] = held;
            }
            __syncthreads();
        }
    }
}

// One lane of each warp reserves room for all that keep their value.
extern "C" __global__ void keep_odd(const int* values, int* kept, int* count) {
    const int value = values[global_index()];
    const unsigned keepers = __ballot_sync(~0U, value % 2 != 0);
    if (value % 2 != 0) {
        const int lane = threadIdx.x % warpSize;
        const int leader = __ffs(keepers) - 1;
        int start = lane == leader ? atomicAdd(count, __popc(keepers)) : 0;
        start = __shfl_sync(keepers, start, leader);
        kept[start + __popc(keepers & ((1U << lane) - 1))] = value;
    }
}

extern "C" __global__ void collatz(int* steps) {
    int count = 0;
    for (unsigned long long n = global_index() + 1; n != 1; ++count) {
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    }
    steps[global_index()] = count;
}

__constant__ float weights[3] = {0.25F, 0.5F, 0.25F};

extern "C" __global__ void blur(cudaTextureObject_t image, cudaSurfaceObject_t blurred) {
    float total = 0;
    for (int tap = 0; tap < 3; ++tap) {
        total += weights[tap] * tex2D<float>(image, threadIdx.x + tap - 0.5F, threadIdx.y + 0.5F);
    }
    surf2Dwrite(total, blurred, threadIdx.x * sizeof(float), threadIdx.y);
}

extern "C" __global__ void attract(int n, const float4* bodies, float* pulls) {
    const float4 own = bodies[global_index()];
    float pull = 0;
    for (int other = 0; other < n; ++other) {
        const float4 body = bodies[other];
        const float3 way{body.x - own.x, body.y - own.y, body.z - own.z};
        const float inverse = rsqrtf(way.x * way.x + way.y * way.y + way.z * way.z + 1);
        pull += body.w * inverse * inverse * inverse;
    }
    pulls[global_index()] = pull;
}

extern "C" __global__ void mix_functions(const double* x, double* y) {
    const double value = x[threadIdx.x] / 8 + 0.5;
    const float single = value;
    y[threadIdx.x] = sin(value * 1e9) + pow(value, 0.3) + erf(value) + atan(value) +
                     logf(single) * expf(-single);
}

// Lanes of one warp compete for the lock.
extern "C" __global__ void count_under_lock(int* lock, volatile int* count) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}
