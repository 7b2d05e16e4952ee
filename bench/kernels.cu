// extern "C", so that the peers can find them by name.
extern "C" {

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = a * x[i] + y[i];
    }
}

struct Operands {
    int n;
    float a;
    const float* x;
    float* y;
};

__global__ void saxpy_of(Operands given) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < given.n) {
        given.y[i] = given.a * given.x[i] + given.y[i];
    }
}

// Keeps its stream busy, and leaves the rest of the device free.
__global__ void dawdle(unsigned nanoseconds) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    } while (now - start < nanoseconds);
}

struct Fields {
    float* arrays[13];
};

__global__ void bump_fields(Fields fields) {
    for (float* array : fields.arrays) {
        array[blockIdx.x * blockDim.x + threadIdx.x] += 1;
    }
}

__global__ void sum_rows(const float* const* rows, int count, int length, float* total) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = 0; row < count && i < length; ++i) {
        atomicAdd(total, rows[row][i]);
    }
}

// Arithmetic alone: every thread's value tends to 2.
__global__ void converge(int steps, float* out) {
    float value = threadIdx.x;
    for (int step = 0; step < steps; ++step) {
        value = 0.5f * value + 1.0f;
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

// The product of two n x n matrices, by tiles in shared memory.
__global__ void multiply(int n, const float* a, const float* b, float* c) {
    constexpr int tile = 16;
    __shared__ float left[tile][tile];
    __shared__ float right[tile][tile];
    int column = blockIdx.x * tile + threadIdx.x;
    int row = blockIdx.y * tile + threadIdx.y;
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        left[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + column];
        __syncthreads();
        for (int k = 0; k < tile; ++k) {
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}
}
