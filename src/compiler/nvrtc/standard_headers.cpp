#include "compiler/nvrtc/standard_headers.hpp"

#include "base/text.hpp"
#include "compiler/source/lexer.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

// The types are those that libcu++ gives these names under NVRTC, so that both can be included.
constexpr std::string_view stdint_h = R"(
#define __GX_INTEGERS(bits, type) \
    typedef signed type int##bits##_t, int_least##bits##_t, int_fast##bits##_t; \
    typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;
__GX_INTEGERS(8, char)
__GX_INTEGERS(16, short)
__GX_INTEGERS(32, int)
__GX_INTEGERS(64, long long)
#undef __GX_INTEGERS
typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INT64_MIN (-9223372036854775807LL - 1)
#define INT64_MAX 9223372036854775807LL
#define UINT64_MAX 18446744073709551615ULL
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN INT64_MIN
#define PTRDIFF_MAX INT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define INT64_C(value) value##LL
#define INTMAX_C(value) value##LL
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define UINT64_C(value) value##ULL
#define UINTMAX_C(value) value##ULL
)";

constexpr std::string_view stdint_names =
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t int_least8_t int_least16_t "
    "int_least32_t int_least64_t uint_least8_t uint_least16_t uint_least32_t uint_least64_t "
    "int_fast8_t int_fast16_t int_fast32_t int_fast64_t uint_fast8_t uint_fast16_t uint_fast32_t "
    "uint_fast64_t intptr_t uintptr_t intmax_t uintmax_t size_t";

constexpr std::string_view limits_h = R"(
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN SCHAR_MIN
#define CHAR_MAX SCHAR_MAX
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#ifdef __LP64__
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#else
#define LONG_MAX 2147483647L
#define ULONG_MAX 4294967295UL
#endif
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
)";

constexpr std::string_view float_h = R"(
#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 1.1920928955078125e-7F
#define FLT_TRUE_MIN 1.4012984643248171e-45F
#define FLT_MIN 1.1754943508222875e-38F
#define FLT_MAX 3.4028234663852886e+38F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_TRUE_MIN 4.9406564584124654e-324
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e+308
)";

constexpr std::string_view math_h = R"(
#define INFINITY __INFINITY__
#define HUGE_VALF __INFINITY__
#define HUGE_VAL ((double)__INFINITY__)
#define NAN __NAN__
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
)";

/// Each also has a form for float, whose name ends in "f".
constexpr std::string_view math_functions =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 "
    "fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma llrint llround log log10 "
    "log1p log2 logb lrint lround modf nearbyint nextafter pow remainder remquo rint round "
    "scalbln scalbn sin sinh sqrt tan tanh tgamma trunc";

constexpr std::string_view stddef_h = R"(
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
namespace std { typedef decltype(nullptr) nullptr_t; }
)";

constexpr std::string_view stdlib_h = R"(
#include <stddef.h>
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
)";

// The toolkit's own declares the driver's functions, which NVRTC refuses as host code.
constexpr std::string_view cuda_h = R"(
#pragma once
#include <stdint.h>
#include <stdlib.h>
typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;
typedef unsigned int cuuint32_t;
typedef unsigned long long cuuint64_t;
typedef struct alignas(64) CUtensorMap_st { cuuint64_t opaque[16]; } CUtensorMap;
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
)";

struct StandardHeader {
    std::string_view stem;
    std::string_view text;
    std::string_view names_in_std;
    std::string_view names_with_float_forms;
};

// NVRTC declares printf, malloc, memcpy, assert and the mathematical functions by itself.
constexpr std::array<StandardHeader, 11> c_headers{{
    {"assert"},
    {"float", float_h},
    {"inttypes", "#include <stdint.h>\n"},
    {"limits", limits_h},
    {"math", math_h, "abs isfinite isinf isnan signbit", math_functions},
    {"stdbool"},
    {"stddef", stddef_h, "size_t ptrdiff_t"},
    {"stdint", stdint_h, stdint_names},
    {"stdio", "#include <stddef.h>\n", "printf"},
    {"stdlib", stdlib_h, "abs labs llabs malloc free"},
    {"string", "#include <stddef.h>\n", "memcpy memset"},
}};

void append_using_declarations(std::string& text, std::string_view names, std::string_view suffix) {
    for (const std::string_view name : words_of(names)) {
        text.append("using ::").append(name).append(suffix).append(";\n");
    }
}

std::string text_of(const StandardHeader& header) {
    // libcu++ defines many of these macros too, in other words, and 47 is the warning for that.
    std::string text = concat("#pragma once\n#pragma nv_diag_suppress 47\n", header.text);
    text += "namespace std {\n";
    append_using_declarations(text, header.names_in_std, "");
    append_using_declarations(text, header.names_with_float_forms, "");
    append_using_declarations(text, header.names_with_float_forms, "f");
    return text + "}\n";
}

} // namespace

std::vector<MemoryFile> standard_headers(bool has_toolkit_headers) {
    std::vector<MemoryFile> files{{"cuda.h", std::string(cuda_h)}};
    for (const StandardHeader& header : c_headers) {
        files.push_back({concat(header.stem, ".h"), text_of(header)});
        files.push_back({concat('c', header.stem), concat("#include <", header.stem, ".h>\n")});
    }
    if (!has_toolkit_headers) {
        for (const char* name : {"cuda_runtime.h", "cuda_runtime_api.h", "vector_functions.h",
                                 "device_launch_parameters.h", "vector_types.h"}) {
            files.push_back({name, "\n"});
        }
    }
    return files;
}

bool is_standard_name(std::string_view name) {
    const std::string definition = concat("#define ", name, ' ');
    const auto defines_it = [&](const StandardHeader& header) {
        return header.text.find(definition) != header.text.npos;
    };
    return (name != "size_t" && is_one_of(name, stdint_names)) ||
           std::ranges::any_of(c_headers, defines_it);
}

bool is_standard_name_in_std(std::string_view name) {
    const auto has_it = [&](const StandardHeader& header) {
        return is_one_of(name, header.names_in_std);
    };
    return std::ranges::any_of(c_headers, has_it) || is_one_of(name, math_functions) ||
           (name.ends_with('f') && is_one_of(name.substr(0, name.size() - 1), math_functions));
}

std::string_view standard_math_functions() {
    return math_functions;
}

} // namespace gx::compiler
