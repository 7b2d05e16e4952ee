#include <particle.cuh>

__constant__ Particle start;

__global__ void place(Particle* particles) {
    particles[threadIdx.x] = start;
    particles[threadIdx.x].id += threadIdx.x;
}
