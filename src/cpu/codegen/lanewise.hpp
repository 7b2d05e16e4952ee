#pragma once

#include "cpu/codegen/emitter.hpp"
#include "cpu/machine/warp.hpp"
#include "ptx/syntax.hpp"

#include <bit>
#include <type_traits>
#include <utility>

// Most instructions are written as a function of one thread's values. The templates here make the
// handler that applies such a function to a warp.

namespace gx::cpu {

/// How a lane holds a T.
template <class T>
using Word = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
T from_word(Word<T> word) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<T>(word);
    } else {
        return static_cast<T>(word);
    }
}

template <class T>
Word<T> to_word(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<Word<T>>(value);
    } else if constexpr (std::is_same_v<T, bool>) {
        return value ? ~u32{0} : 0;
    } else {
        return static_cast<Word<T>>(value);
    }
}

#if defined(__clang__)
#define GX_INDEPENDENT_LANES _Pragma("clang loop vectorize(assume_safety)")
#elif defined(__GNUC__)
#define GX_INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#else
#define GX_INDEPENDENT_LANES
#endif

#if defined(__GNUC__)
inline bool has_avx2() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi2");
}

template <auto function, class Result, class... Arguments>
[[gnu::target("avx2,fma,bmi,bmi2"), gnu::flatten]] Result with_avx2(Arguments... arguments) {
    return function(arguments...);
}
#endif

/// `function` compiled for AVX2, or where the processor lacks that, `fallback`.
template <auto function, auto fallback = function>
decltype(function) accelerated() {
#if defined(__GNUC__)
    if (has_avx2()) {
        return with_avx2<function>;
    }
#endif
    return fallback;
}

template <auto function, class Signature = decltype(function), class Indices = void>
struct LaneLoops;

template <auto function, class Result, class... Inputs>
struct LaneLoops<function, Result (*)(Inputs...), void>
    : LaneLoops<function, Result (*)(Inputs...), std::index_sequence_for<Inputs...>> {};

template <auto function, class Result, class... Inputs, std::size_t... index>
struct LaneLoops<function, Result (*)(Inputs...), std::index_sequence<index...>> {
    static constexpr bool wide = sizeof(Result) == 8;

    static void active_lanes(Warp& warp, const Op& op) {
        auto* const out = warp.lanes<Word<Result>>(op.out[0]);
        for (const u32 lane : Lanes(warp.active())) {
            out[lane] = compute(warp.lanes<Word<Inputs>>(op.in[index])[lane]...);
        }
    }

    static void every_lane(Warp& warp, const Op& op) {
        fill(warp.results<Word<Result>>(op.out[0]), warp.lanes<Word<Inputs>>(op.in[index])...);
        warp.commit<Word<Result>>(op.out[0]);
    }

private:
    static Word<Result> compute(Word<Inputs>... in) {
        return to_word<Result>(function(from_word<Inputs>(in)...));
    }

    static void fill(Word<Result>* out, const Word<Inputs>*... in) {
        GX_INDEPENDENT_LANES
        for (u32 lane = 0; lane < warp_size; ++lane) {
            out[lane] = compute(in[lane]...);
        }
    }
};

/// For a function that is rare, or that cannot be vectorised.
template <auto function>
Lanewise scalar() {
    return {LaneLoops<function>::active_lanes, LaneLoops<function>::wide};
}

/// The function also runs on whatever the inactive lanes hold.
template <auto function>
Lanewise vectorised() {
    using Loops = LaneLoops<function>;
    return {accelerated<Loops::every_lane, Loops::active_lanes>(), Loops::wide};
}

// An operation on several types is a struct with a static function template called `of`.

template <class Operation>
Lanewise vectorised_bits(bool wide) {
    return wide ? vectorised<&Operation::template of<u64>>()
                : vectorised<&Operation::template of<u32>>();
}

template <class Operation>
Lanewise scalar_bits(bool wide) {
    return wide ? scalar<&Operation::template of<u64>>() : scalar<&Operation::template of<u32>>();
}

/// Types narrower than 32 bits must have been extended.
template <class Operation>
Lanewise vectorised_integer(ptx::Type type) {
    if (!ptx::is_signed(type)) {
        return vectorised_bits<Operation>(ptx::size_of(type) == 8);
    }
    return type == ptx::Type::s64 ? vectorised<&Operation::template of<s64>>()
                                  : vectorised<&Operation::template of<s32>>();
}

template <class Operation>
Lanewise scalar_integer(ptx::Type type) {
    if (!ptx::is_signed(type)) {
        return scalar_bits<Operation>(ptx::size_of(type) == 8);
    }
    return type == ptx::Type::s64 ? scalar<&Operation::template of<s64>>()
                                  : scalar<&Operation::template of<s32>>();
}

template <class Operation>
Lanewise vectorised_float(bool wide) {
    return wide ? vectorised<&Operation::template of<double>>()
                : vectorised<&Operation::template of<float>>();
}

template <class T>
constexpr u32 bits_in = sizeof(T) * 8;

} // namespace gx::cpu
