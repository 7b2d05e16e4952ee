__device__ int base = 21;

__device__ int offset_by_base(int value) {
    return base + value;
}

// Appends the digit, and if it is small, those below it.
__global__ void append(int* digits, int digit) {
    *digits = *digits * 10 + digit;
    if (digit > 1 && digit < 5) {
        append<<<1, 1>>>(digits, digit - 1);
    }
}
