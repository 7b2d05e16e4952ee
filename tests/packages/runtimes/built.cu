#include <cuda_fp16.h>

struct Table {
    char tag;
    short rows[2][3];
    float pair[2];
};

__constant__ Table first;

__global__ void add_up(Table second, const Table* third, __half small, float* out) {
    *out = first.rows[1][2] + second.pair[1] + third->rows[1][2] + __half2float(small);
}
