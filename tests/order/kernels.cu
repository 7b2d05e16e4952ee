// The kernels of the tests of order. The module has no variables, so gx can tell what most use.

__device__ unsigned long long microseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now / 1000;
}

__device__ void dawdle(unsigned long long duration) {
    for (const auto start = microseconds(); microseconds() - start < duration;) {
    }
}

// Runs until the host opens the gate. If the host is stuck behind it, the test fails but ends.
__global__ void wait_at(volatile unsigned* gate) {
    const auto start = microseconds();
    while (gate[0] == 0 && microseconds() - start < 20'000'000) {
        __nanosleep(100'000);
    }
    gate[1] = 1;
}

__global__ void mix(unsigned* to, const unsigned* from, unsigned count, unsigned salt, unsigned delay) {
    dawdle(delay);
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        to[i] = 3 * to[i] + from[i] + salt;
    }
}

// These two reach memory that is not among their arguments.

__global__ void set_through_table(unsigned* const* table, unsigned count, unsigned value, unsigned delay) {
    dawdle(delay);
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        table[0][i] = value;
    }
}

__global__ void set_at_number(unsigned long long address, unsigned count, unsigned value, unsigned delay) {
    dawdle(delay);
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        reinterpret_cast<unsigned*>(address)[i] = value;
    }
}

struct State {
    unsigned* values;
    unsigned count;
    unsigned step;
    unsigned turns;
};

__global__ void advance(State* state) {
    for (unsigned i = 0; i < state->count; ++i) {
        state->values[i] += state->step;
    }
    ++state->turns;
}

__global__ void advance_copy(State state) {
    for (unsigned i = 0; i < state.count; ++i) {
        state.values[i] += state.step + state.turns;
    }
}

struct World {
    State* parts;
    State main;
    unsigned* extra;
};

__global__ void advance_world(World* world) {
    ++world->parts[1].values[0];
    ++world->parts[1].turns;
    ++world->main.values[0];
    ++world->main.turns;
    ++world->extra[0];
}
