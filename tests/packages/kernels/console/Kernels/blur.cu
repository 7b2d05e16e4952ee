#include "gain.cuh"

__constant__ float lift;

__global__ void sharpen(float* image, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        image[i] = gain * image[i] + lift;
    }
}
