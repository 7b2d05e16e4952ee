// The kernels that the API tests launch.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void saxpy(int n, float a, const float* x, float* y) {
    if (int i = INDEX; i < n) {
        y[i] = a * x[i] + y[i];
    }
}

__global__ void add(int* total, int amount) {
    atomicAdd(total, amount);
}
__global__ void echo_float(float value, float* out) {
    *out = value;
}
__global__ void echo_int(int value, int* out) {
    *out = value;
}
__global__ void echo_size(unsigned long long value, unsigned long long* out) {
    *out = value;
}
__global__ void take_pointer(const float* pointer) {}
__global__ void take_anything(const void* pointer) {}
__global__ void take_vectors(const float4* vectors) {}
__global__ void write_at(int* memory, long long index) {
    memory[index] = 1;
}

__global__ void flags(bool first, bool second, int* out) {
    *out = 10 * first + second;
}

__global__ void after_int(int first, float4 vector, float* out) {
    *out = first + 10 * vector.x + 100 * vector.y + 1000 * vector.z + 10000 * vector.w;
}

__global__ void count_threads(unsigned width, unsigned height, unsigned depth, int* total) {
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    if (INDEX < width && y < height && z < depth) {
        atomicAdd(total, 1);
    }
}

__global__ void use_shared(int last, int* out) {
    extern __shared__ int cells[];
    cells[last - threadIdx.x] = 7 + threadIdx.x;
    __syncthreads();
    *out = cells[last];
}

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void write_late(int milliseconds, int* out, int value) {
    const unsigned long long start = nanoseconds();
    while (nanoseconds() - start < milliseconds * 1000000ull) {
    }
    *out = value;
}

__global__ void meet(int* arrived, int* out) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
    out[blockIdx.x] = gridDim.x;
}

// Layouts

struct Tagged {
    char tag;
    double value;
};

__global__ void read_tagged(Tagged tagged, double* out) {
    *out = 100 * tagged.tag + tagged.value;
}

__global__ void double_tagged(Tagged* all) {
    all[INDEX].value *= 2;
}

struct Size {
    int width;
    int height;
};

__global__ void read_size(Size size, int* out) {
    *out = 100 * size.width + size.height;
}
__global__ void read_sizes(const Size* sizes, int* out) {
    *out = sizes[0].width;
}

struct Transform {
    float matrix[2][2];
    const float* inputs[2];
};

__global__ void transform(Transform with, float* out) {
    *out = with.matrix[0][1] * *with.inputs[0] + with.matrix[1][0] * *with.inputs[1];
}

// Nesting

struct Row {
    const int* values;
    int length;
};

__global__ void sum_rows(const Row* rows, int count, int* sums) {
    if (int row = INDEX; row < count) {
        sums[row] = 0;
        for (int i = 0; i < rows[row].length; ++i) {
            sums[row] += rows[row].values[i];
        }
    }
}

struct Mesh {
    float3* points;
    int point_count;
};

struct Scene {
    Mesh* meshes;
    int mesh_count;
    int frames;
};

__global__ void count_points(Scene scene, int* out) {
    *out = 1000 * scene.frames;
    for (int i = 0; i < scene.mesh_count; ++i) {
        *out += scene.meshes[i].point_count;
    }
}

__global__ void lift(Scene* scene, float by) {
    ++scene->frames;
    for (int i = 0; i < scene->mesh_count; ++i) {
        for (int j = 0; j < scene->meshes[i].point_count; ++j) {
            scene->meshes[i].points[j].y += by;
        }
    }
}

struct Job {
    const float* in;
    float* out;
    float scale;
};

__global__ void do_job(const Job* job) {
    job->out[INDEX] = job->scale * job->in[INDEX];
}

__global__ void break_promise(const float* in, float* out) {
    const_cast<float*>(in)[0] = -1;
    out[0] = 1;
}

__global__ void bump_firsts(int** lists, int count) {
    for (int i = 0; i < count; ++i) {
        ++lists[i][0];
    }
}

__global__ void distance(const int* from, const int* to, long long* out) {
    *out = to == nullptr ? -1 : to - from;
}

struct Node {
    int value;
    Node* next;
};

__global__ void bump_list(Node* node) {
    for (; node != nullptr; node = node->next) {
        ++node->value;
    }
}

// Variables, textures and surfaces

__constant__ float weights[3];

namespace stats {
__device__ int launches = 40;
}

__global__ void weigh(float* out) {
    ++stats::launches;
    *out = weights[0] + 10 * weights[1] + 100 * weights[2];
}

__global__ void fetch(cudaTextureObject_t texture, int index, int* out) {
    *out = tex1Dfetch<int>(texture, index);
}

__global__ void sample1(cudaTextureObject_t texture, float x, float* out) {
    *out = tex1D<float>(texture, x);
}

__global__ void sample2(cudaTextureObject_t texture, float x, float y, float* out) {
    *out = tex2D<float>(texture, x, y);
}

__global__ void sample3(cudaTextureObject_t texture, float x, float y, float z, float4* out) {
    *out = tex3D<float4>(texture, x, y, z);
}

__global__ void paint(cudaSurfaceObject_t surface) {
    const uchar4 color = make_uchar4(threadIdx.x, threadIdx.y, 7, 255);
    surf2Dwrite(color, surface, threadIdx.x * sizeof color, threadIdx.y);
}

__global__ void bump_pitched(unsigned short* pixels, size_t pitch) {
    ++reinterpret_cast<unsigned short*>(reinterpret_cast<char*>(pixels) +
                                        threadIdx.y * pitch)[threadIdx.x];
}

__global__ void sample_row(cudaTextureObject_t texture, float x, int layer, float* out) {
    *out = tex1DLayered<float>(texture, x, layer);
}

__global__ void sample_layer(cudaTextureObject_t texture, float x, float y, int layer, float level,
                             float* out) {
    *out = tex2DLayeredLod<float>(texture, x, y, layer, level);
}

__global__ void sample_level(cudaTextureObject_t texture, float x, float y, float level,
                             float* out) {
    *out = tex2DLod<float>(texture, x, y, level);
}

__global__ void sample_steps(cudaTextureObject_t texture, float along_x, float along_y,
                             float* out) {
    *out = tex2DGrad<float>(texture, 0.5f, 0.5f, {along_x, 0}, {0, along_y});
}

__global__ void sample_cube(cudaTextureObject_t texture, float x, float y, float z, float level,
                            float* out) {
    *out = texCubemapLod<float>(texture, x, y, z, level);
}

__global__ void sample_cube_step(cudaTextureObject_t texture, float along_y, float* out) {
    *out = texCubemapGrad<float>(texture, 1, 0, 0, {0, along_y, 0, 0}, {0, 0, 0, 0});
}

__global__ void sample_cubes(cudaTextureObject_t texture, float x, float y, float z, int layer,
                             float* out) {
    *out = texCubemapLayered<float>(texture, x, y, z, layer);
}

__global__ void number_layers(cudaSurfaceObject_t surface) {
    surf2DLayeredwrite(10.0f * threadIdx.x, surface, 0, 0, threadIdx.x);
}

__global__ void number_faces(cudaSurfaceObject_t surface) {
    surfCubemapwrite(10.0f * threadIdx.x, surface, 0, 0, threadIdx.x);
}

// The device's limits

__device__ __noinline__ int descend(int depth) {
    volatile int frame[8];
    frame[depth & 7] = depth;
    return depth == 0 ? 0 : descend(depth - 1) + (frame[depth & 7] == depth);
}

__global__ void recurse(int depth, int* out) {
    *out = descend(depth);
}

__global__ void use_heap(size_t bytes, int* out) {
    auto* const block = static_cast<volatile int*>(malloc(bytes));
    *block = 1;
    *out = *block;
    free(const_cast<int*>(block));
}

__global__ void print_each(int count) {
    if (blockIdx.x * blockDim.x + threadIdx.x < count) {
        printf("line\n");
    }
}

__global__ void print_first() {
    if (blockIdx.x * blockDim.x + threadIdx.x == 0) {
        printf("line\n");
    }
}
