// A whole program for nvcc. gx takes the same file, and sets its host code aside.
#include <cstdlib>
#include <iostream>
#include <string>

#include <cuda_runtime.h>

#define CHECK(call) check((call), #call)

constexpr int block_size = 128;

struct Range {
    uint32_t first;
    uint32_t count;

    __host__ __device__ uint32_t end() const { return first + count; }
    std::string describe() const { return std::to_string(first) + " to " + std::to_string(end()); }
};

void check(cudaError_t status, const char* call) {
    if (status != cudaSuccess) {
        std::cerr << call << ": " << cudaGetErrorString(status) << '\n';
        std::exit(EXIT_FAILURE);
    }
}

__host__ __device__ bool is_prime(uint32_t number) {
    for (uint32_t divisor = 2; divisor <= number / divisor; ++divisor) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return number >= 2;
}

template <class Total>
__global__ void count_primes(Range range, Total* total) {
    const uint32_t number = range.first + blockIdx.x * blockDim.x + threadIdx.x;
    const int found = __syncthreads_count(number < range.end() && is_prime(number));
    if (threadIdx.x == 0) {
        atomicAdd(total, found);
    }
}

int main() {
    const Range range{0, 100000};
    int* total = nullptr;
    CHECK(cudaMallocManaged(&total, sizeof *total));
    *total = 0;
    count_primes<<<(range.count + block_size - 1) / block_size, block_size>>>(range, total);
    CHECK(cudaDeviceSynchronize());
    std::cout << *total << " primes from " << range.describe() << '\n';
    CHECK(cudaFree(total));
}
