// The kernels that the hardening tests launch. They are few, because they are loaded very often.

__device__ int variable;
texture<int, 2> table;
surface<void, 2> sheet;

__global__ void add(int* total, int amount) {
    atomicAdd(total, amount);
}

// Counts its runs in tally[0], and those that saw a wrong value in tally[1].
__global__ void inspect(const int* data, int expected, int* tally) {
    atomicAdd(&tally[0], 1);
    atomicAdd(&tally[1], *data != expected);
}

__global__ void fetch(cudaTextureObject_t texture, int* out) {
    *out = tex1D<int>(texture, 1.5f);
}

struct Row {
    int* values;
    int length;
};

__global__ void double_rows(Row* rows, int count) {
    for (int row = 0; row < count; ++row) {
        for (int i = 0; i < rows[row].length; ++i) {
            rows[row].values[i] *= 2;
        }
    }
}
