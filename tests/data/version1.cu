// The source of version1.gxm, which holds a cubin for sm_90 and PTX for compute_75.
// That file stands for every module that users have built: never build it again.

enum class Mode : unsigned char { add, multiply };

struct Row {
    const float* values;
    int count;
};

struct Table {
    Row* rows;
    float4 weights;
    short shape[2][3];
    Table* next;
};

__constant__ float bias = 0;

extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = a * x[i] + y[i] + bias;
    }
}

namespace tables {

__global__ void first(Table table, Mode mode, float* out) {
    const float value = table.rows[0].values[0];
    *out = mode == Mode::add ? value + table.weights.x : value * table.weights.x;
}

} // namespace tables

template <class T>
__global__ void fill(T* out, T value) {
    out[threadIdx.x] = value;
}

template __global__ void fill(int*, int);
