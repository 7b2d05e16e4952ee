// Links with child.cu.

extern __device__ int base;
__device__ int offset_by_base(int value);
__global__ void append(int* digits, int digit);

extern "C" __global__ void parent(int* out) {
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 9);
    append<<<1, 1>>>(out, 3);
    append<<<1, 2000>>>(out, 5);
    out[1] = cudaGetLastError() != cudaSuccess;
    out[2] = offset_by_base(base);
}
