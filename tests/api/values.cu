// The kernels of the tests of what passes, what warns and what is refused.

enum Mode { off, on };
enum class Shade { light, dark };

struct Range {
    float low, high;
};

struct Size {
    int width, height;
};

struct Cell {
    Mode mode;
    float value;
};

struct Cursor {
    int* items;
    int index;
    unsigned is_on : 1;
    int step : 4;
};

struct Choice {
    int* items;
    int index;
    union {
        unsigned flag;
        float real;
    };
};

struct Triple {
    int a, b;
    float c;
};

struct Row {
    int* items;
    int count;
};

struct Matrix {
    float m[4];
};

__constant__ float gain;
__constant__ Range range;
__constant__ float table[2][2];
__constant__ const int fixed = 3;
__device__ unsigned mask;
__device__ float4 corner;
__device__ Row row;
__device__ Cursor cursor;
__device__ cudaTextureObject_t image;
__managed__ short counter;

__global__ void read_variables(float* out) {
    out[0] = gain;
    out[1] = range.low;
    out[2] = table[1][0];
    out[3] = (&fixed)[blockIdx.x];
}

__global__ void read_references(int* out) {
    *out = row.items[row.count - 1] + tex1Dfetch<int>(image, 0);
}

__global__ void read_cursor(Cursor at, int* out) {
    *out = at.items != nullptr && at.is_on ? at.items[at.index + at.step] : at.index;
}

__global__ void advance(Cursor* at) {
    at->step -= 3;
}

__global__ void read_choice(Choice choice, int* out) {
    *out = choice.items[choice.index] + choice.flag;
}

__global__ void read_size(Size size, int* out) {
    *out = 100 * size.width + size.height;
}

__global__ void read_sizes(const Size* sizes, int* out) {
    *out = 100 * sizes->width + sizes->height;
}

__global__ void read_triple(Triple triple, int* out) {
    *out = triple.a;
}

__global__ void count_rows(const Row* rows, int* out) {
    *out = rows->count;
}

__global__ void last_of_four(const float4* vectors, float* out) {
    *out = vectors[1].w;
}

__global__ void last_of_bytes(const uchar4* pixels, int* out) {
    *out = pixels->w;
}

__global__ void second_of(float2 pair, float* out) {
    *out = pair.y;
}

__global__ void trace(Matrix matrix, float* out) {
    *out = matrix.m[0] + matrix.m[3];
}

__global__ void conjugate(float2* numbers) {
    numbers->y = -numbers->y;
}

__global__ void sum_six(const float* numbers, float* out) {
    for (int i = 0; i < 6; ++i) {
        *out += numbers[i];
    }
}

__global__ void below_first(const float* rows, int stride, float* out) {
    *out = rows[stride];
}

__global__ void first_word(const unsigned* words, unsigned* out) {
    *out = *words;
}

__global__ void switch_on(Mode* modes, Shade* shades, Cell* cells) {
    *modes = cells->mode = on;
    *shades = Shade::dark;
}

__global__ void increment(int* number) {
    ++*number;
}

__global__ void is_null(const int* pointer, int* out) {
    *out = pointer == nullptr;
}

__global__ void tree_sum(int count, int* total) {
    __shared__ int sums[1024];
    sums[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x < count;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            sums[threadIdx.x] += sums[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(total, sums[0]);
    }
}

__device__ int twice(int number) {
    return 2 * number;
}

__global__ void make_pointers(int** block, int (**function)(int)) {
    *block = static_cast<int*>(malloc(sizeof(int)));
    **block = 21;
    *function = twice;
}

__global__ void use_pointers(int* block, int (*function)(int), int* out) {
    *out = function(*block);
    free(block);
}
