#include "compiler/host_code/prelude.hpp"

#include "base/text.hpp"
#include "compiler/host_code/cpp_library.hpp"
#include "compiler/host_code/image_references.hpp"
#include "compiler/host_code/survey.hpp"
#include "compiler/nvrtc/standard_headers.hpp"
#include "compiler/reader/dialect.hpp"
#include "compiler/reader/host_members.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

constexpr std::string_view c_includes = R"(
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
)";

struct ImplicitType {
    std::string_view type;
    std::string_view names;
};

/// From headers that nvcc includes unasked, or that are left out. Structs may hold the handles.
constexpr std::array<ImplicitType, 17> implicit_types{{
    {"signed char", "GLbyte Npp8s"},
    {"unsigned char", "u_char u_int8_t BYTE UCHAR GLubyte GLboolean Npp8u"},
    {"short", "GLshort Npp16s"},
    {"unsigned short", "ushort u_short u_int16_t WORD USHORT GLushort Npp16u"},
    {"int", "BOOL INT LONG GLint GLsizei Npp32s cufftHandle pid_t"},
    {"unsigned int", "uint u_int u_int32_t DWORD UINT ULONG GLuint GLenum Npp32u"},
    {"unsigned long", "ulong u_long"},
    {"ptrdiff_t", "ssize_t off_t time_t"},
    {"size_t", "u_int64_t"},
    {"float", "float_t GLfloat Npp32f cufftReal"},
    {"double", "double_t GLdouble Npp64f cufftDoubleReal"},
    {"float2", "cufftComplex"},
    {"double2", "cufftDoubleComplex"},
    {"void*", "HANDLE"},
    {"struct __gx_file", "FILE"},
    {"struct __gx_handle*", "cublasHandle_t cublasLtHandle_t cudnnHandle_t cusolverDnHandle_t "
                            "cusparseHandle_t ncclComm_t"},
    {"struct __gx_driver_handle*", "CUarray CUcontext CUfunction CUmodule"},
}};

struct ImplicitMacro {
    std::string_view name;
    std::string_view value;
};

constexpr std::array<ImplicitMacro, 22> implicit_macros{{
    {"MAXFLOAT", "3.40282347e+38F"},
    {"CLOCKS_PER_SEC", "(sizeof(long) == 8 ? 1000000L : 1000L)"},
    {"RAND_MAX", "(sizeof(long) == 8 ? 2147483647 : 32767)"},
    {"M_PIf", "3.14159265358979323846f"},
    {"__FLT_MAX__", "FLT_MAX"},
    {"__DBL_MAX__", "DBL_MAX"},
    {"__INT_MAX__", "INT_MAX"},
    {"__asm__", "asm"},
    {"__volatile__", "volatile"},
    {"__builtin_clz", "__clz"},
    {"__builtin_clzll", "__clzll"},
    {"__builtin_popcount", "__popc"},
    {"__builtin_popcountll", "__popcll"},
    {"__builtin_memcpy", "memcpy"},
    {"__builtin_memset", "memset"},
    {"isnanf", "isnan"},
    {"PRId32", "\"d\""},
    {"PRIu32", "\"u\""},
    {"PRIx32", "\"x\""},
    {"PRId64", "\"lld\""},
    {"PRIu64", "\"llu\""},
    {"PRIx64", "\"llx\""},
}};

constexpr std::string_view type_without_reference = R"(
template <class __T> struct __gx_referent { typedef __T __type; };
template <class __T> struct __gx_referent<__T&> { typedef __T __type; };
template <class __T> using __gx_type = typename __gx_referent<__T>::__type;
)";

// As in C++, integers and mixed types count as double. An exact overload wins over a template.
constexpr std::string_view mixed_arguments = R"(
template <class __T> struct __gx_number {};
#define __GX_NUMBER(type, rank) template <> struct __gx_number<type> { enum { __rank = rank }; };
#define __GX_INTEGER(type) __GX_NUMBER(signed type, 0) __GX_NUMBER(unsigned type, 0)
__GX_NUMBER(bool, 0) __GX_NUMBER(char, 0) __GX_NUMBER(float, 1) __GX_NUMBER(double, 2)
__GX_INTEGER(char) __GX_INTEGER(short) __GX_INTEGER(int) __GX_INTEGER(long) __GX_INTEGER(long long)
template <bool> struct __gx_if {};
template <> struct __gx_if<true> { typedef double __type; };
template <class __A, class __B = __A, class __C = __A, int __a = __gx_number<__A>::__rank,
          int __b = __gx_number<__B>::__rank, int __c = __gx_number<__C>::__rank>
using __gx_mixed = typename __gx_if<__a == 0 || __a != __b || __a != __c>::__type;
#define __GX_MIXED_1(f) template <class __A, class __D = __gx_mixed<__A>> \
    __device__ auto f(__A __a) -> decltype(f(1.0)) { return f(__D(__a)); }
#define __GX_MIXED_2(f) template <class __A, class __B, class __D = __gx_mixed<__A, __B>> \
    __device__ double f(__A __a, __B __b) { return f(__D(__a), __D(__b)); }
#define __GX_MIXED_3(f) \
    template <class __A, class __B, class __C, class __D = __gx_mixed<__A, __B, __C>> \
    __device__ double f(__A __a, __B __b, __C __c) { return f(__D(__a), __D(__b), __D(__c)); }
#define __GX_MIXED_FIRST(f) template <class __A, class __B, class __D = __gx_mixed<__A>> \
    __device__ double f(__A __a, __B __b) { return f(__D(__a), __b); }
)";

std::string_view mixed_form_of(std::string_view function) {
    if (is_one_of(function, "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder")) {
        return "2";
    }
    if (is_one_of(function, "frexp ldexp scalbln scalbn")) {
        return "FIRST";
    }
    return function == "fma" ? "3" : "1";
}

std::string mixed_overloads_for(const UsedNames& used) {
    std::string text;
    for (const std::string_view name : used.applied) {
        const bool is_mathematical = is_one_of(name, standard_math_functions()) ||
                                     is_one_of(name, "isfinite isinf isnan signbit");
        if (is_mathematical && !is_one_of(name, "modf remquo") &&
            !used.own_templates.contains(name)) {
            text += concat("__GX_MIXED_", mixed_form_of(name), '(', name, ")\n");
        }
    }
    return text.empty() ? "" : concat(mixed_arguments, text);
}

std::string implicit_names_for(const UsedNames& used) {
    std::string text;
    for (const auto& [type, names] : implicit_types) {
        for (const std::string_view name : words_of(names)) {
            text += used.lacks(name) ? concat("typedef ", type, ' ', name, ";\n") : "";
        }
    }
    for (const auto& [name, value] : implicit_macros) {
        text += used.lacks(name) ? concat("#define ", name, ' ', value, '\n') : "";
    }
    for (const std::string_view name : words_of("typeof __typeof __typeof__")) {
        text += used.lacks(name)
                    ? concat("#define ", name, "(...) __gx_type<decltype(__VA_ARGS__)>\n")
                    : "";
    }
    return concat(type_without_reference, text);
}

/// Tells the stand-ins of system headers which of their costly parts to include.
std::string signs_of_use(const UsedNames& used) {
    const auto is_of_half = [](std::string_view word) {
        return word.find("half") != word.npos || word.find("bfloat16") != word.npos;
    };
    return concat(used.words.contains("cub") ? "#define __gx_uses_cub\n" : "",
                  used.words.contains("thrust") ? "#define __gx_uses_thrust\n" : "",
                  std::ranges::any_of(used.words, is_of_half) ? "#define __gx_uses_half\n" : "");
}

void redirect_std(const Code& code, bool has_libcudacxx, Edits& edits) {
    for (std::size_t place = 0; place < code.size(); ++place) {
        if (code[place] != "std" || code[place - 1] != "namespace" || !edits.is_kept(place)) {
            continue;
        }
        if (code[place + 1] == ";") {
            edits.replace({place, place + 1}, opened_std);
        } else if (has_libcudacxx && code[place + 1] == "{" && code[place - 3] != "cuda") {
            // A specialization, of numeric_limits say, belongs where its template is.
            edits.replace({place, place + 1}, "cuda::std");
        }
    }
}

} // namespace

Translation with_prelude(const Code& code, const Outline& outline, Edits edits,
                         std::string_view start) {
    const UsedNames used(code, outline, edits);
    rewrite_extensions(code, edits);
    redirect_std(code, needs_libcudacxx(used), edits);

    // A file's own uint32_t or M_PI keeps its name, and the system's goes by another.
    MemoryFile before{std::string(before_system_header), "\n"};
    MemoryFile after{std::string(after_system_header), "\n"};
    for (const std::string_view name : used.own) {
        if (is_standard_name(name)) {
            before.text += concat("#define ", name, " __gx_", name, '\n');
            after.text += concat("#undef ", name, '\n');
        }
    }
    const std::string text = edits.apply();
    const std::string prelude =
        concat("#line 1 \"gx-prelude\"\n", signs_of_use(used), mixed_overloads_for(used),
               before.text, c_includes, cpp_library_for(used), after.text, implicit_names_for(used),
               image_references_for(used), host_member_support(text), start);
    return {.source = {.text = prelude + text}, .headers = {before, after}};
}

} // namespace gx::compiler
