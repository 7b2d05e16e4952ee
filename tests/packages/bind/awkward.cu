// Names and types that are awkward in C# or Pascal, for `gx bind`.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Row {
    const float* values;
    int count;
};

struct Table {
    bool enabled;
    float4 weights;
    short shape[2][3];
    Row rows[2];
    Table* next;
};

extern "C" __global__ void weigh(Table table, float* out) {
    *out = table.enabled ? table.weights.w * table.rows[1].values[1] + table.shape[1][2] : 0;
}

// Keywords, names that differ only in case, and names that the generated code uses.
struct Words {
    char type;
    double value;
    int Value;
    short value2;
    int string;
    float Single;
    int Words;
    int Padding;
};

__global__ void begin(const Words* in, int grid, int end, int End, double* object, int) {
    *object = in[1].type + in[1].value + in[1].Value + in[1].value2 + in[1].string + in[1].Single +
              in[1].Words + in[1].Padding + grid + end - End;
}

__global__ void store(int* self) { *self = 1; }
__global__ void Store(int* result) { *result = 2; }
__global__ void create() {}
__global__ void to_string(void* anything, const int* nothing) { *(int*)anything = nothing ? 0 : 3; }

__global__ void twice(int* x) { *x *= 2; }
__global__ void twice(float* x) { *x *= 2; }

namespace flat {
struct Point {
    int x, y;
};

__global__ void sum(Point point, int* out) { *out = point.x + point.y; }
} // namespace flat

namespace solid {
struct Point {
    double x, y, z;
};

__global__ void sum(Point point, double* out) { *out = point.x + point.y + point.z; }
} // namespace solid

template <class T, int N>
struct Pack {
    T items[N];
};

template <class T, int N>
__global__ void last(Pack<T, N> pack, T* out) {
    *out = pack.items[N - 1];
}

template __global__ void last(Pack<uchar4, 3>, uchar4*);

union Bits {
    int whole;
    float real;
};

enum class Sign : signed char { minus = -1, plus = 1 };

__global__ void mix(Bits bits, Sign sign, __half small, const __nv_bfloat16* brain,
                    cudaTextureObject_t texture, float** out) {
    *out[0] = bits.whole * (int)sign + __half2float(small) + __bfloat162float(*brain) +
              tex1Dfetch<float>(texture, 0);
}
