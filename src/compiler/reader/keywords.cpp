#include "compiler/reader/keywords.hpp"

#include "compiler/reader/declarations.hpp"

#include <array>

namespace gx::compiler {
namespace {

struct Specifier {
    std::string_view words;
    std::uint32_t traits = 0;
};

constexpr std::array<Specifier, 13> specifiers{{
    {"__host__", Declaration::host},
    {"__device__ __constant__ __shared__ __managed__", Declaration::device},
    {"__global__", Declaration::global},
    {"const", Declaration::constant},
    {"constexpr consteval", Declaration::compile_time},
    {"static", Declaration::is_static},
    {"extern", Declaration::is_extern},
    {"inline __inline __inline__ __forceinline __forceinline__", Declaration::is_inline},
    {"virtual", Declaration::is_virtual},
    {"friend", Declaration::is_friend},
    {"typedef", Declaration::is_typedef},
    {"auto", Declaration::deduced},
    {"volatile mutable explicit typename thread_local constinit __restrict __restrict__ "
     "__volatile__ __signed__ __extension__ __noinline__ __inline_hint__ __cdecl __stdcall"},
}};

} // namespace

std::optional<std::uint32_t> traits_of_keyword(std::string_view word) {
    for (const Specifier& specifier : specifiers) {
        if (is_one_of(word, specifier.words)) {
            return specifier.traits;
        }
    }
    return std::nullopt;
}

std::uint32_t traits_of_attribute(std::string_view word) {
    if (is_one_of(word, "device constant shared managed")) {
        return Declaration::device;
    }
    return (word == "host" ? Declaration::host : 0U) |
           (word == "global" ? Declaration::global : 0U);
}

bool takes_operand(std::string_view word) {
    return is_one_of(word, "__attribute__ __attribute __declspec __location__ alignas __align__ "
                           "__builtin_align__ __launch_bounds__ __cluster_dims__ __maxnreg__ "
                           "__block_size__ decltype typeof __typeof__ noexcept throw requires asm "
                           "__asm__ _Pragma __pragma");
}

bool is_type_keyword(std::string_view word) {
    return is_one_of(word, "void bool char short int long float double signed unsigned wchar_t "
                           "const volatile __restrict __restrict__");
}

bool looks_like_specifier(std::string_view word) {
    return (word.size() > 2 && word.starts_with('_') && word.ends_with('_')) ||
           is_one_of(word, "__global __device __constant __kernel");
}

} // namespace gx::compiler
