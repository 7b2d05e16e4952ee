#pragma once

// Each kernel here has a bug where WRONG is 1, and is sound where it is 0. The comment above it
// gives its launch, and words that its report must have. So must it have each line marked "here".
//
// `in` counts from 0, `out` is zeros, and `fresh` has never been written: 4,096 of each. `part` is
// a slice of 64 zeros in the middle of a buffer.
#define KERNEL(name) extern "C" __global__ void name(const int* in, int* out, int* fresh, int* part)

#if WRONG
#define IF_SOUND(...)
#else
#define IF_SOUND(...) __VA_ARGS__
#endif
