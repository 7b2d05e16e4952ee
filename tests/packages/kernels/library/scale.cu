template <class T>
__global__ void scale(T* values) {
    values[threadIdx.x] *= FACTOR;
}
