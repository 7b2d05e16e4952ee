// The kernels of selftest.dpr. The archive has them precompiled, so that the test needs no NVRTC.

__global__ void saxpy(int n, float a, const float* x, float* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] += a * x[i];
    }
}

struct Filter {
    bool enabled;
    float weights[3];
    double bias;
};

__global__ void weigh(Filter filter, double* out) {
    *out = filter.enabled ? filter.weights[2] + filter.bias : 0;
}

enum Colour { red = 1, blue = 4 };

struct Brush {
    Colour colour;
    int width;
};

__global__ void paint(Brush brush, int* out) { *out = brush.colour * brush.width; }

struct Row {
    int* values;
    int count;
};

struct Table {
    Row* rows;
    int count;
    int total;
};

__global__ void add_up(Table* table) {
    for (int row = 0; row < table->count; ++row) {
        for (int i = 0; i < table->rows[row].count; ++i) {
            table->total += table->rows[row].values[i]++;
        }
    }
}

__global__ void sample(cudaTextureObject_t image, float* out) { *out = tex2D<float>(image, 1, 1); }
