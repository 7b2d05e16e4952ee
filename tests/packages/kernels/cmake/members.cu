// Variables and layouts that the C++ of `gx embed` must get right.

struct Tuned {
    char tag;
    alignas(16) int level;
    float4 colour;
};

#pragma pack(push, 1)
struct Packed {
    char tag;
    double value;
};
#pragma pack(pop)

__constant__ Tuned tuned;
__constant__ short table[2][3];
__device__ const float fixed = 1.5f;
__device__ const int* chosen;

namespace module {
__device__ long long total;
}

__global__ void gather(Packed packed, const Tuned* more, const float4* vectors, long long* out) {
    *out = packed.value + tuned.level + tuned.colour.w + table[1][2] + more->level + vectors->y +
           *chosen + module::total;
}
