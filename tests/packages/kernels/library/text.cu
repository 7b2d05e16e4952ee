__device__ unsigned char text[] = TEXT;

__global__ void nothing() {}
