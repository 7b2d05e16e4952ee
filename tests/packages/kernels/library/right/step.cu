#include <particle.cuh>

__constant__ float weights[3];

// These have the names of the class's own members.
__global__ void dispose(const Particle* particles, int cancellationToken, float* KernelAt) {
    const Particle& chosen = particles[cancellationToken];
    *KernelAt = weights[2] * chosen.position[2] + chosen.id;
}

__global__ void module() {}
__global__ void right_step_module() {}
