// What the language and its run-time library offer. Each kernel writes one int for each thread.

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

extern "C" __global__ void recurse(int* out) {
    out[threadIdx.x] = fibonacci(threadIdx.x % 8);
}

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
};

struct Square : Shape {
    int side;
    __device__ Square(int length) : side(length) {}
    __device__ int area() const override { return side * side; }
};

struct Dot : Shape {
    __device__ int area() const override { return -1; }
};

extern "C" __global__ void dispatch(int* out) {
    const Shape* shape =
        threadIdx.x % 3 == 0 ? static_cast<Shape*>(new Dot) : new Square(threadIdx.x);
    out[threadIdx.x] = shape->area();
    delete shape;
}

struct Triple {
    char small;
    double large;
    short middle[3];
};

__device__ __noinline__ Triple advanced(Triple triple, int index) {
    triple.middle[index] += triple.small;
    return triple;
}

__device__ int table[] = {10, 20, 30};
__device__ int* into_table = table + 1;
__device__ Triple (*operation)(Triple, int) = advanced;

extern "C" __global__ void pass_structs(int* out, Triple triple) {
    const Triple result = operation(triple, threadIdx.x % 3);
    out[threadIdx.x] = result.middle[0] + result.large + into_table[threadIdx.x % 2];
}

extern "C" __global__ void jump(int* out) {
    asm("{ targets: .branchtargets first, second, third;\n"
        "brx.idx %1, targets;\n"
        "first: mov.u32 %0, 5; bra done;\n"
        "second: mov.u32 %0, 6; bra done;\n"
        "third: mov.u32 %0, 7;\n"
        "done: }"
        : "=r"(out[threadIdx.x])
        : "r"(threadIdx.x % 3));
}

extern "C" __global__ void grow_stack(int* out) {
    const int count = threadIdx.x + 1;
    volatile int* cells;
    asm volatile("alloca.u64 %0, %1, 4; cvta.local.u64 %0, %0;" : "=l"(cells) : "l"(count * 4ULL));
    for (int index = 0; index < count; ++index) {
        cells[index] = fibonacci(index);
    }
    out[threadIdx.x] = cells[count / 2];
}

// The two sides of a branch meet in different instructions.
extern "C" __global__ void swap_across_branches(int* out) {
    if (threadIdx.x % 2 == 0) {
        out[threadIdx.x] = __shfl_xor_sync(0xFF, fibonacci(threadIdx.x), 1);
    } else {
        out[threadIdx.x] = -__shfl_xor_sync(0xFF, threadIdx.x, 1);
    }
}

// The first warp produces, and the second consumes.
extern "C" __global__ void hand_over(int* out) {
    __shared__ int cells[32];
    if (threadIdx.x < 32) {
        cells[threadIdx.x] = 2 * threadIdx.x;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x - 32] = cells[63 - threadIdx.x];
    }
}

extern "C" __global__ void print(int* out) {
    *out =
        printf("%d|%5.2f|%-4s|%c|%llx|%*u|%%|%.1s\n", -3, 1.5F, "ab", 'z', 1ULL << 40, 3, 7U, "xy");
}
