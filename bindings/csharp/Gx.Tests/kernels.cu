// The kernels that the C# tests share.

__device__ int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = thread_index();
    if (i < n) {
        y[i] += a * x[i];
    }
}

__global__ void add(int* values, int n, int amount) {
    int i = thread_index();
    if (i < n) {
        values[i] += amount;
    }
}

__global__ void store_float(float value, float* out) {
    *out = value;
}

__global__ void store_int(int value, int* out) {
    *out = value;
}

__global__ void is_null(const float* pointer, bool* out) {
    *out = pointer == nullptr;
}

__global__ void store_flags(bool first, bool second, int* out) {
    out[0] = first;
    out[1] = second;
}

__global__ void store_vector(int first, float4 vector, float4* out) {
    *out = {vector.x + first, vector.y, vector.z, vector.w};
}

__global__ void sum_fifteen(char a, unsigned char b, short c, unsigned short d, int e, unsigned f,
                            long long g, unsigned long long h, float i, double j, bool k, int2 l,
                            float3 m, int n, int o, double* out) {
    *out = double(a) + b + c + d + e + f + g + h + i + j + k + l.y + m.z + n + o;
}

__global__ void store_dimensions(int* out) {
    const unsigned sides[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
    for (int i = 0; i < 6; ++i) {
        out[i] = sides[i];
    }
}

__global__ void reverse_through_shared(int* values, int far) {
    extern __shared__ int staged[];
    staged[far - threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[blockDim.x - 1 - threadIdx.x] = staged[far - threadIdx.x];
}

// Takes a while, on any device. The result is 1.
__global__ void dawdle(int* out, int steps) {
    volatile int count = 0;
    while (count < steps) {
        count = count + 1;
    }
    *out = count / steps;
}

// Runs until the host sets the first word. If the host is stuck behind it, it gives up in the end.
__global__ void wait_at(volatile int* gate) {
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do {
        __nanosleep(100'000);
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    } while (gate[0] == 0 && now - start < 30'000'000'000);
    gate[1] = 1;
}

__global__ void fault() {
    __trap();
}

// ---- Layouts ----

struct Reading {
    bool valid;
    double value;
};

struct Particle {
    int id;
    float mass;
};

struct Filter {
    bool enabled;
    bool inverted;
    short taps[3];
    float weights[2];
    float* out;
};

__global__ void store_reading(Reading reading, double* out) {
    *out = reading.valid ? reading.value : -1;
}

__global__ void store_particle(Particle particle, Particle* out) {
    *out = particle;
}

__global__ void apply_filter(Filter filter) {
    *filter.out =
        filter.enabled * 1000 + filter.inverted * 100 + filter.taps[2] + filter.weights[1];
}

// ---- Nested data ----

struct Mesh {
    float3* points;
    int count;
};

struct Job {
    const float* in;
    float* out;
    int n;
};

struct Tally {
    int total;
    Particle last;
};

struct Account {
    Tally tally;
    const int* amounts;
    int n;
};

struct Pair {
    int* left;
    int* right;
};

struct Node {
    Node* next;
    int value;
};

__global__ void sum_rows(const float* const* rows, const int* lengths, float* sums) {
    int row = threadIdx.x;
    sums[row] = 0;
    for (int i = 0; i < lengths[row]; ++i) {
        sums[row] += rows[row][i];
    }
}

__global__ void count_points(const Mesh* meshes, int n, int* count) {
    for (int i = 0; i < n; ++i) {
        *count += meshes[i].count;
    }
}

__global__ void drop_last_point(Mesh* meshes) {
    Mesh& mesh = meshes[threadIdx.x];
    mesh.points[--mesh.count].z = -1;
}

__global__ void run_job(const Job* job) {
    int i = thread_index();
    if (i < job->n) {
        job->out[i] += job->in[i];
    }
}

__global__ void settle(Account* account) {
    for (int i = 0; i < account->n; ++i) {
        account->tally.total += account->amounts[i];
    }
    account->tally.last = {account->n, 0.5f};
}

__global__ void overwrite_const(const int* values) {
    *const_cast<int*>(values) = -1;
}

__global__ void bump_both(Pair pair) {
    *pair.left += 1;
    *pair.right += 10;
}

__global__ void sum_nodes(const Node* node, int* sum) {
    for (; node != nullptr; node = node->next) {
        *sum += node->value;
    }
}

__global__ void store_addresses(float** buffers, unsigned long long* addresses) {
    addresses[threadIdx.x] = reinterpret_cast<unsigned long long>(buffers[threadIdx.x]);
}

// ---- Pitches, symbols and textures ----

__constant__ float coefficients[3];
__device__ int calls;

__global__ void evaluate(float x, float* out) {
    *out = coefficients[0] + x * (coefficients[1] + x * coefficients[2]);
    ++calls;
}

__global__ void add_row_index(unsigned short* image, size_t pitch) {
    auto* row =
        reinterpret_cast<unsigned short*>(reinterpret_cast<char*>(image) + threadIdx.y * pitch);
    row[threadIdx.x] += 100 * threadIdx.y;
}

__global__ void fetch(cudaTextureObject_t texture, int i, float4* out) {
    *out = tex1Dfetch<float4>(texture, i);
}

__global__ void sample_1d(cudaTextureObject_t texture, float x, float* out) {
    *out = tex1D<float>(texture, x);
}

__global__ void sample_2d(cudaTextureObject_t texture, float x, float y, float* out) {
    *out = tex2D<float>(texture, x, y);
}

__global__ void sample_3d(cudaTextureObject_t texture, float3 at, float* out) {
    *out = tex3D<float>(texture, at.x, at.y, at.z);
}

__global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite(make_uchar4(threadIdx.x, threadIdx.y, 7, 255), surface, threadIdx.x * 4,
                threadIdx.y);
}

__global__ void sample_layer(cudaTextureObject_t texture, int layer, float level, float* out) {
    *out = tex2DLayeredLod<float>(texture, 0.5f, 0.5f, layer, level);
}

__global__ void sample_cube(cudaTextureObject_t texture, float3 towards, float* out) {
    *out = texCubemap<float>(texture, towards.x, towards.y, towards.z);
}
