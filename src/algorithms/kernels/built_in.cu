// The kernels that need no expression. The build compiles them into the library, which finds each
// by its name. Those that only move bits serve signed and unsigned numbers alike.

#include "random.cuh"

#include "histogram.cuh"
#include "reduce.cuh"
#include "scan.cuh"
#include "sort.cuh"

using gx::Size;
namespace tiles = gx::tiles;

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using f64 = double;
using none = cub::NullType;

#define KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)

#define SUM(T, Total)                                                                              \
    KERNEL(tiles::threads)                                                                         \
    sum_##T##_as_##Total(const T* in, Size count, void* scratch, unsigned partials, void* result,  \
                         unsigned size) {                                                          \
        gx::reduce(gx::SumRule<T, Total>{{}, result, size}, in, count, scratch, partials);         \
    }
SUM(i8, u64);
SUM(u8, u64);
SUM(i16, u64);
SUM(u16, u64);
SUM(i32, u64);
SUM(u32, u64);
SUM(u64, u64);
SUM(f16, f32);
SUM(bf16, f32);
SUM(f32, f32);
SUM(f32, f64);
SUM(f64, f64);

#define OF_EVERY_NUMBER(T, Compared)                                                               \
    KERNEL(tiles::threads)                                                                         \
    extremes_##T(const T* in, Size count, void* scratch, unsigned partials, T* values,             \
                 Size* positions) {                                                                \
        gx::reduce(gx::ExtremesRule<T, Compared>{in, values, positions}, in, count, scratch,       \
                   partials);                                                                      \
    }                                                                                              \
    KERNEL(tiles::threads)                                                                         \
    histogram_##T(const T* in, Size count, double from, double to, double scale, unsigned bins,    \
                  Size* counts) {                                                                  \
        gx::histogram(in, count, {from, to, scale, bins}, counts);                                 \
    }
OF_EVERY_NUMBER(i8, i32);
OF_EVERY_NUMBER(i16, i32);
OF_EVERY_NUMBER(i32, i32);
OF_EVERY_NUMBER(u8, u32);
OF_EVERY_NUMBER(u16, u32);
OF_EVERY_NUMBER(u32, u32);
OF_EVERY_NUMBER(i64, i64);
OF_EVERY_NUMBER(u64, u64);
OF_EVERY_NUMBER(f16, f32);
OF_EVERY_NUMBER(bf16, f32);
OF_EVERY_NUMBER(f32, f32);
OF_EVERY_NUMBER(f64, f64);

#define SCAN(T, Total)                                                                             \
    KERNEL(tiles::scan_threads)                                                                    \
    scan_##T(void* scratch, unsigned tiles_to_prepare, const T* in, T* out, Size count, T initial, \
             bool is_exclusive) {                                                                  \
        gx::scan<Total>(gx::Plus{}, in, out, count, initial, is_exclusive, scratch,                \
                        tiles_to_prepare);                                                         \
    }
SCAN(u8, u32);
SCAN(u16, u32);
SCAN(u32, u32);
SCAN(u64, u64);
SCAN(f16, f32);
SCAN(bf16, f32);
SCAN(f32, f32);
SCAN(f64, f64);

#define SORT_PASS(Key, Value)                                                                      \
    KERNEL(tiles::sort_threads, tiles::resident_sort_blocks)                                       \
    sort_##Key##_with_##Value(                                                                     \
        int* look_back, int* next_tile, Size* next_starts, const Size* starts, Key* keys_out,      \
        const Key* keys_in, Value* values_out, const Value* values_in, int count, int first_bit) { \
        gx::sort_pass(look_back, next_tile, next_starts, starts, keys_out, keys_in, values_out,    \
                      values_in, count, first_bit);                                                \
    }
#define SORT(Key)                                                                                  \
    KERNEL(tiles::digit_count_threads)                                                             \
    count_digits_##Key(Size* counts, const Key* keys, Size count) {                                \
        gx::count_digits(counts, keys, count);                                                     \
    }                                                                                              \
    SORT_PASS(Key, none);                                                                          \
    SORT_PASS(Key, u32);                                                                           \
    SORT_PASS(Key, u64)
SORT(u8);
SORT(u16);
SORT(u32);
SORT(u64);
SORT(f16);
SORT(f32);
SORT(f64);

KERNEL(tiles::radix)
place_digits(Size* counts, Size key_count, bool is_signed, bool is_descending) {
    gx::place_digits(counts, key_count, is_signed, is_descending);
}

KERNEL(tiles::threads) number_in_order(void* indices, unsigned index_size, Size count) {
    gx::number_in_order(indices, index_size, count);
}

#define GATHER(Word)                                                                               \
    KERNEL(tiles::threads)                                                                         \
    gather_##Word(Word* out, const Word* in, const void* indices, unsigned index_size, Size count, \
                  unsigned words, unsigned stride) {                                               \
        gx::gather(out, in, indices, index_size, count, words, stride);                            \
    }
GATHER(u8);
GATHER(u32);

#define RANDOM_INTEGERS(T)                                                                         \
    KERNEL(tiles::threads) uniform_##T(T* out, Size count, Size seed, Size from, Size range) {     \
        gx::fill_uniform_integers(out, count, seed, from, range);                                  \
    }
RANDOM_INTEGERS(u8);
RANDOM_INTEGERS(u16);
RANDOM_INTEGERS(u32);
RANDOM_INTEGERS(u64);

#define RANDOM_REALS(T, Real)                                                                      \
    KERNEL(tiles::threads)                                                                         \
    uniform_##T(T* out, Size count, Size seed, double from, double range, double last) {           \
        gx::fill_uniform<Real>(out, count, seed, from, range, last);                               \
    }                                                                                              \
    KERNEL(tiles::threads)                                                                         \
    normal_##T(T* out, Size count, Size seed, double mean, double deviation) {                     \
        gx::fill_normal<Real>(out, count, seed, mean, deviation);                                  \
    }
RANDOM_REALS(f16, f32);
RANDOM_REALS(bf16, f32);
RANDOM_REALS(f32, f32);
RANDOM_REALS(f64, f64);
