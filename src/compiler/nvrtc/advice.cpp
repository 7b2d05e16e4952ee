#include "compiler/nvrtc/advice.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

constexpr std::string_view host_code_cure =
    "Only device code can be compiled at run time. Move the host code to your program, or put it "
    "between '#ifndef __CUDACC_RTC__' and '#endif'.";

constexpr std::array<std::string_view, 12> host_c_headers{
    "windows.h", "Windows.h", "conio.h",    "tchar.h", "unistd.h", "time.h",
    "omp.h",     "pthread.h", "sys/time.h", "ctype.h", "errno.h",  "malloc.h"};

struct NeededHeader {
    std::string_view name_start;
    std::string_view header;
};

/// nvcc includes these unasked, so code that was written for it may not.
constexpr std::array<NeededHeader, 13> needed_headers{{
    {"uint", "stdint.h"},
    {"int8_t", "stdint.h"},
    {"int16_t", "stdint.h"},
    {"int32_t", "stdint.h"},
    {"int64_t", "stdint.h"},
    {"M_PI", "math.h"},
    {"INFINITY", "math.h"},
    {"NAN", "math.h"},
    {"FLT_", "float.h"},
    {"DBL_", "float.h"},
    {"INT_M", "limits.h"},
    {"UINT_MAX", "limits.h"},
    {"offsetof", "stddef.h"},
}};

/// The quoted text that follows `start` in the log, or nothing.
std::string_view quoted_after(std::string_view log, std::string_view start) {
    const std::size_t place = log.find(start);
    const std::string_view rest = place == log.npos ? "" : log.substr(place + start.size());
    return rest.substr(0, rest.find('"'));
}

std::string advice_for_missing(std::string_view header, bool has_toolkit_headers) {
    const bool is_of_cpp_library = header.find_first_of("./") == header.npos;
    if (is_of_cpp_library || std::ranges::find(host_c_headers, header) != host_c_headers.end()) {
        return concat('<', header, "> is a header for host code. ", host_code_cure,
                      is_of_cpp_library ? " Much of the C++ library has a device version, such as "
                                          "<cuda/std/limits>."
                                        : "");
    }
    return concat("The header '", header, "' is neither beside the file that includes it nor in ",
                  "an include folder. Add its folder to the compile options.",
                  has_toolkit_headers ? ""
                                      : " The CUDA toolkit's headers were not found either: if it "
                                        "is one of them, install the toolkit.");
}

} // namespace

std::string advice_for(std::string_view log, bool has_toolkit_headers) {
    if (const auto header = quoted_after(log, "cannot open source file \""); !header.empty()) {
        return advice_for_missing(header, has_toolkit_headers);
    }
    // A kernel whose first parameter has an unknown type is mistaken for a host variable.
    const std::string_view unknown = quoted_after(log, "error: identifier \"");
    if (log.find("host functions are not allowed") != log.npos ||
        (unknown.empty() && log.find("host variables are not allowed") != log.npos)) {
        return concat("It has host code: a function such as main, or a variable, that is not ",
                      "marked __global__, __device__ or __constant__. ", host_code_cure);
    }
    for (const auto& [name_start, header] : needed_headers) {
        if (unknown != "uint" && unknown.starts_with(name_start)) {
            return concat('\'', unknown, "' needs '#include <", header, ">'.");
        }
    }
    return "";
}

} // namespace gx::compiler
