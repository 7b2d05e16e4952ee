// What the Pascal tests need beyond tests/api/kernels.cu.

__global__ void echo_double(double value, double* out) { *out = value; }

__global__ void negate(bool* flags) { flags[threadIdx.x] = !flags[threadIdx.x]; }

__global__ void sum_many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j,
                         int k, int l, int m, int n, int o, int p, int q, int* out) {
    *out = a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + 1000 * q;
}

struct Gain {
    float value;
};

__global__ void read_gain(Gain gain, float* out) { *out = gain.value; }

struct Lookup {
    cudaTextureObject_t table;
    int* out;
};

__global__ void look_up(Lookup lookup) { *lookup.out = tex1Dfetch<int>(lookup.table, 1); }

// Runs until the host sets the word. If the host is stuck behind it, the test fails but ends.
__global__ void wait_at(volatile int* gate) {
    for (int naps = 0; *gate == 0 && naps < 200000; ++naps) {
        __nanosleep(100000);
    }
}
