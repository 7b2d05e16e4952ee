// Marches a ray per pixel through a 3D texture, and colours each sample by a 1D transfer function.

// The camera's axes and position in the world, as the rows of a 3 x 4 matrix.
__constant__ float4 view[3];

constexpr float focal_length = 3.2f; // In halves of the picture's height.
constexpr float short_step = 1.0f / 128;
constexpr float long_step = 4 * short_step;
constexpr float empty = 0.12f;  // Rays hurry through values below this.
constexpr float faint = 0.001f; // A density too low to be worth lighting.

__device__ float3 operator+(float3 a, float3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

__device__ float3 operator-(float3 a, float3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

__device__ float3 operator*(float3 a, float b) {
    return {a.x * b, a.y * b, a.z * b};
}

__device__ float dot(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

__device__ float3 normalize(float3 a) {
    return a * rsqrtf(dot(a, a) + 1e-20f);
}

__device__ float3 xyz(float4 a) {
    return {a.x, a.y, a.z};
}

__device__ float3 camera_to_world(float3 direction) {
    return normalize(
        {dot(xyz(view[0]), direction), dot(xyz(view[1]), direction), dot(xyz(view[2]), direction)});
}

// The data, which fills a box from -extent to extent.
struct Volume {
    cudaTextureObject_t voxels;
    float3 extent;
    float voxel_size;

    __device__ float at(float3 point) const {
        return tex3D<float>(voxels, point.x * (0.5f / extent.x) + 0.5f,
                            point.y * (0.5f / extent.y) + 0.5f, point.z * (0.5f / extent.z) + 0.5f);
    }

    __device__ float slope(float3 point, float3 axis) const {
        return at(point + axis * voxel_size) - at(point - axis * voxel_size);
    }

    __device__ float3 normal(float3 point) const {
        return normalize(
            {-slope(point, {1, 0, 0}), -slope(point, {0, 1, 0}), -slope(point, {0, 0, 1})});
    }
};

// The part of a ray that is inside a box.
struct Stretch {
    float enter = 0;
    float leave = 1e9f;

    __device__ void clip(float origin, float direction, float extent) {
        float one = (-extent - origin) / direction;
        float other = (extent - origin) / direction;
        enter = fmaxf(enter, fminf(one, other));
        leave = fminf(leave, fmaxf(one, other));
    }
};

struct Lighting {
    float3 to_eye;
    float3 to_light;
    float3 halfway;

    __device__ explicit Lighting(float3 direction)
        : to_eye(direction * -1), to_light(camera_to_world({-0.55f, 0.7f, 0.6f})),
          halfway(normalize(to_eye + to_light)) {}

    // A shell is thicker to a ray that grazes it.
    __device__ float thickness(float3 normal) const {
        return 1 / (0.12f + fabsf(dot(normal, to_eye)));
    }

    // A soft key light, a highlight, and a glow where the surface turns away, as glass has.
    __device__ float3 shade(float3 colour, float3 normal) const {
        float key = 0.5f + 0.5f * dot(normal, to_light);
        float rim = 1 - fabsf(dot(normal, to_eye));
        float highlight = __powf(fmaxf(dot(normal, halfway), 1e-3f), 70);
        return colour * (0.06f + 1.25f * key * key * key + 1.1f * rim * rim * rim) +
               float3{1.0f, 0.95f, 0.9f} * (1.5f * highlight);
    }
};

__device__ float3 march(const Volume& volume, cudaTextureObject_t transfer, float3 direction,
                        float3 background) {
    const float3 eye = {view[0].w, view[1].w, view[2].w};
    Stretch inside;
    inside.clip(eye.x, direction.x, volume.extent.x);
    inside.clip(eye.y, direction.y, volume.extent.y);
    inside.clip(eye.z, direction.z, volume.extent.z);

    const Lighting lighting(direction);
    float3 light = {0, 0, 0};
    float transmitted = 1;
    float value = 0;
    float4 before = {0, 0, 0, 0};
    for (float t = inside.enter; t < inside.leave && transmitted > 0.004f;) {
        float step = value < empty ? long_step : short_step;
        t += step;
        value = volume.at(eye + direction * t);

        // The table holds running totals of colour and density, so a step misses no thin shell.
        float4 after = tex1D<float4>(transfer, value);
        float density = after.w - before.w;
        if (fabsf(density) > faint) {
            float3 colour = (xyz(after) - xyz(before)) * (1 / density);
            float3 normal = volume.normal(eye + direction * (t - step / 2));
            float opacity = 1 - __expf(-fabsf(density) * lighting.thickness(normal));
            light = light + lighting.shade(colour, normal) * (opacity * transmitted);
            transmitted *= 1 - opacity;
        }
        before = after;
    }
    return light + background * transmitted;
}

// Rolls bright light off smoothly, and applies a display's gamma.
__device__ unsigned char to_display(float light) {
    return (unsigned char)(255 * __powf(1 - __expf(-1.7f * light), 1 / 2.2f) + 0.5f);
}

__global__ void render(uchar4* pixels, int width, int height, Volume volume,
                       cudaTextureObject_t transfer) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    float u = (2 * x + 1.0f - width) / height;
    float v = (height - 2 * y - 1.0f) / height;
    float3 background = float3{0.003f, 0.005f, 0.016f} * (1 / (1 + 1.6f * (u * u + v * v)));
    float3 light = march(volume, transfer, camera_to_world({u, v, -focal_length}), background);
    pixels[y * width + x] = {to_display(light.x), to_display(light.y), to_display(light.z), 255};
}
