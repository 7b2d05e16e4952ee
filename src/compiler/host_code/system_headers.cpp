#include "compiler/host_code/system_headers.hpp"

#include "base/text.hpp"
#include "compiler/nvrtc/standard_headers.hpp"
#include "compiler/source/lexer.hpp"

#include <algorithm>

namespace gx::compiler {
namespace {

/// What device code uses of these is added by name, since they include each other at will.
constexpr std::string_view cpp_headers =
    "algorithm any array atomic barrier bit bitset ccomplex cctype cerrno cfenv charconv chrono "
    "ciso646 clocale codecvt compare complex concepts condition_variable coroutine csetjmp csignal "
    "cstdalign cstdarg ctgmath ctime cuchar cwchar cwctype deque exception execution expected "
    "filesystem format forward_list fstream functional future initializer_list iomanip ios iosfwd "
    "iostream istream iterator latch limits list locale map mdspan memory memory_resource mutex "
    "new numbers numeric optional ostream print queue random ranges ratio regex scoped_allocator "
    "semaphore set shared_mutex source_location span sstream stack stdexcept stop_token streambuf "
    "string string_view strstream syncstream system_error thread tuple type_traits typeindex "
    "typeinfo unordered_map unordered_set utility valarray variant vector version";

/// Of C, POSIX, Windows and well-known host libraries, in lower case and without ".h".
constexpr std::string_view host_headers =
    "alloca complex ctype dirent dlfcn endian err errno error execinfo fcntl features fenv getopt "
    "glob grp iso646 libgen locale malloc memory netdb omp poll pthread pwd regex sched semaphore "
    "setjmp signal spawn stdalign stdarg stdatomic strings syslog termios tgmath time unistd utime "
    "values wchar wctype cpuid intrin "
    "aclapi comdef commctrl conio crtdbg direct dos io mmsystem new objbase process psapi sddl "
    "sdkddkver shellapi shlobj shlwapi strsafe tchar tlhelp32 versionhelpers winbase windef "
    "windows "
    "windowsx winsock winsock2 winternl wrl ws2tcpip directxmath "
    "cblas curses fftw3 freeimage gl glew glu glut hdf5 jni jpeglib lapacke mex mkl mpi ncurses "
    "netcdf numa png python sdl tiffio tmwtypes zlib";

/// NVRTC has what they declare built in. CUDA 12 or 13 dropped some.
constexpr std::string_view built_in_headers =
    "builtin_types channel_descriptor common_functions cuda_device_runtime_api cuda_surface_types "
    "cuda_texture_types device_atomic_functions device_double_functions device_functions "
    "device_launch_parameters device_types driver_functions driver_types host_config host_defines "
    "math_functions surface_functions surface_indirect_functions surface_types "
    "texture_fetch_functions texture_indirect_functions texture_types vector_functions "
    "vector_types";

constexpr std::string_view host_prefixes =
    "sys/ linux/ arpa/ net/ netinet/ bits/ mach/ gl/ gles egl/ glut/ glfw/ glad/ opengl/ x11/ "
    "vulkan/ sdl2/ d3d dxgi boost/ opencv gtest/ tbb/ sm_ crt/device_functions crt/host_ "
    "crt/math_functions cuda_d3d cuda_egl cuda_gl_ cuda_occupancy cuda_profiler cuda_vdpau cudad3d "
    "cudaegl cudagl cudaprofiler cudatypedefs cudavdpau cudla cufile cupti nccl npp nvjitlink "
    "nvjpeg nvml nvrtc nvsci nvtoolsext nvtx3/";

/// These bring the types of complex and 16-bit numbers along.
constexpr std::string_view library_prefixes = "cublas cudnn cufft cusolver cusparse cutensor";

constexpr std::string_view device_cub_prefixes =
    "cub/agent/ cub/block/ cub/config cub/detail/ cub/iterator/ cub/thread/ cub/util_arch "
    "cub/util_macro cub/util_math cub/util_ptx cub/util_type cub/version cub/warp/";

constexpr std::string_view device_thrust_prefixes =
    "thrust/detail/config thrust/detail/cstdint thrust/detail/type_traits thrust/functional.h "
    "thrust/pair.h thrust/tuple.h thrust/type_traits/ thrust/version.h";

constexpr std::string_view mixed_thrust_prefixes =
    "thrust/complex.h thrust/detail/complex/ thrust/extrema.h thrust/detail/minmax.h thrust/random "
    "thrust/swap.h thrust/detail/swap.h thrust/detail/mpl/ thrust/detail/integer_traits.h";

// These take seconds to read, so they wait for a sign that device code uses them.
constexpr std::string_view library_stand_in = R"(
#if __has_include(<cuComplex.h>)
#include <cuComplex.h>
#ifdef __gx_uses_half
extern "C++" {
#include <cuda_fp16.h>
#include <cuda_bf16.h>
}
#endif
#endif
)";

constexpr std::string_view thrust_stand_in = R"(
namespace thrust {}
#ifdef __gx_uses_thrust
#include <thrust/functional.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>
#endif
)";

constexpr std::string_view device_cub_headers =
    "block/block_adjacent_difference block/block_discontinuity block/block_exchange "
    "block/block_histogram block/block_load block/block_merge_sort block/block_radix_rank "
    "block/block_radix_sort block/block_reduce block/block_run_length_decode block/block_scan "
    "block/block_shuffle block/block_store iterator/cache_modified_input_iterator "
    "thread/thread_load thread/thread_operators thread/thread_reduce thread/thread_scan "
    "thread/thread_search thread/thread_store warp/warp_exchange warp/warp_load "
    "warp/warp_merge_sort warp/warp_reduce warp/warp_scan warp/warp_store util_ptx util_type";

std::string cub_stand_in() {
    std::string text = "namespace cub {}\n#if __has_include(<cub/version.cuh>)\n"
                       "#include <cub/version.cuh>\n#endif\n#ifdef __gx_uses_cub\n";
    for (const std::string_view name : words_of(device_cub_headers)) {
        text += concat("#include <cub/", name, ".cuh>\n");
    }
    return text + "#endif\n";
}

bool starts_with_one_of(std::string_view name, std::string_view prefixes) {
    return std::ranges::any_of(words_of(prefixes),
                               [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Windows takes a header's name in any case, and with either slash.
std::string folded(std::string_view name) {
    std::string text(name);
    for (char& letter : text) {
        const bool is_upper = letter >= 'A' && letter <= 'Z';
        letter = letter == '\\' ? '/' : static_cast<char>(is_upper ? letter - 'A' + 'a' : letter);
    }
    return text;
}

} // namespace

std::optional<std::string_view> stand_in_for_header(std::string_view name) {
    if (name.starts_with("cub/")) {
        return starts_with_one_of(name, device_cub_prefixes) ? std::nullopt
                                                             : std::optional("gx.host/cub");
    }
    if (name.starts_with("thrust/")) {
        return starts_with_one_of(name, device_thrust_prefixes) ? std::nullopt
                                                                : std::optional("gx.host/thrust");
    }
    const std::string lower = folded(name);
    if (lower.ends_with(".h") && starts_with_one_of(lower, library_prefixes)) {
        return "gx.host/library";
    }
    const std::string_view stem = std::string_view(lower).substr(0, lower.rfind(".h"));
    const bool is_listed = lower.ends_with(".h") &&
                           (is_one_of(stem, host_headers) || is_one_of(stem, built_in_headers));
    if (is_listed || is_one_of(name, cpp_headers) || starts_with_one_of(lower, host_prefixes) ||
        lower.ends_with("intrin.h")) {
        return "";
    }
    return std::nullopt;
}

bool is_optional_header(std::string_view name) {
    return name == "curand.h";
}

bool may_be_of_host_library(std::string_view name) {
    return name.find('/') != name.npos && !name.ends_with(".cuh") && !name.ends_with(".cu") &&
           !starts_with_one_of(name, ". / cuda/ cooperative_groups/ nv/ thrust/");
}

bool has_host_code_to_set_aside(std::string_view name) {
    return starts_with_one_of(name, mixed_thrust_prefixes);
}

std::vector<MemoryFile> system_headers(bool has_toolkit_headers) {
    std::vector<MemoryFile> files = standard_headers(has_toolkit_headers);
    files.push_back({"gx.host/library", std::string(library_stand_in)});
    files.push_back({"gx.host/thrust", std::string(thrust_stand_in)});
    files.push_back({"gx.host/cub", cub_stand_in()});
    for (const std::string_view name : words_of(cpp_headers)) {
        files.push_back({std::string(name), "\n"});
    }
    return files;
}

} // namespace gx::compiler
