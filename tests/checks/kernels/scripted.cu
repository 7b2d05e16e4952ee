// Follows a script of model_test.cpp. Each step has a kind, and a place and a value for each thread.

enum Kind { read, write, count, sync_block, sync_warp, sync_lanes, signal };

template <class T>
__device__ int use(char* place, int kind, int value) {
    if (kind == write) {
        *reinterpret_cast<T*>(place) = static_cast<T>(0x0101010101010101ULL * value);
        return 0;
    }
    return *reinterpret_cast<T*>(place) != 0;
}

__device__ int use(char* place, int kind, int size, int value) {
    if (kind == count) {
        atomicAdd(reinterpret_cast<int*>(place), 1);
        return 0;
    }
    return size == 1   ? use<char>(place, kind, value)
           : size == 4 ? use<int>(place, kind, value)
                       : use<long long>(place, kind, value);
}

/// The checks keep fewer accesses for a kernel that has only whole barriers.
template <bool is_intricate>
__global__ void follow(const int* steps, int step_count, char* global, int* flags, int* seen) {
    extern __shared__ char shared[];
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const int threads = gridDim.x * blockDim.x;
    int sum = 0;
    for (int index = 0; index < step_count; ++index, steps += 3 + 2 * threads) {
        const int kind = steps[0];
        const int place = steps[3 + thread];
        const int value = steps[3 + threads + thread];
        if (kind == sync_block) {
            __syncthreads();
        } else if (kind == sync_warp) {
            __syncwarp();
        } else if (is_intricate && kind == sync_lanes) {
            __syncwarp(value);
        } else if (is_intricate && kind == signal) {
            if (thread == steps[1]) {
                __threadfence();
                atomicExch(&flags[index], 1);
            }
            while (thread == steps[2] && atomicAdd(&flags[index], 0) == 0) {
            }
        } else if (place >= 0) {
            sum += steps[2] != 0 ? use(shared + place, kind, steps[1], value)
                                 : use(global + place, kind, steps[1], value);
        }
    }
    seen[thread] = sum;
}

template __global__ void follow<false>(const int*, int, char*, int*, int*);
template __global__ void follow<true>(const int*, int, char*, int*, int*);
