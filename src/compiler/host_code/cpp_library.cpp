#include "compiler/host_code/cpp_library.hpp"

#include "base/text.hpp"
#include "compiler/nvrtc/standard_headers.hpp"

#include <algorithm>
#include <array>

namespace gx::compiler {
namespace {

struct LibraryHeader {
    std::string_view name;
    std::string_view contents; ///< Without the forms that end in "_t" or "_v".
};

/// The first three are always included, so theirs need be listed only for "using namespace std".
constexpr std::size_t basic_header_count = 3;
constexpr std::array<LibraryHeader, 17> library_headers{{
    {"type_traits",
     "add_const add_pointer bool_constant common_type conditional decay enable_if "
     "integral_constant is_arithmetic is_base_of is_const is_convertible is_enum is_floating_point "
     "is_integral is_pointer is_same is_signed is_trivially_copyable is_unsigned is_void "
     "make_signed make_unsigned remove_const remove_cv remove_pointer remove_reference "
     "underlying_type"},
    {"limits", "numeric_limits"},
    {"utility",
     "declval exchange index_sequence integer_sequence make_index_sequence make_pair pair"},
    {"array", "array to_array"},
    {"tuple", "apply forward_as_tuple get ignore make_tuple tie tuple tuple_cat tuple_element "
              "tuple_size"},
    {"complex", "complex"},
    {"functional", "bit_and bit_or bit_xor cref divides equal_to greater greater_equal invoke less "
                   "less_equal logical_and logical_or minus modulus multiplies negate not_equal_to "
                   "plus ref reference_wrapper"},
    {"iterator", "advance begin distance end iterator_traits next prev random_access_iterator_tag "
                 "reverse_iterator size"},
    {"numeric", "accumulate gcd inner_product iota lcm midpoint"},
    {"optional", "make_optional nullopt optional"},
    {"variant", "get_if holds_alternative monostate variant visit"},
    {"span", "dynamic_extent span"},
    {"bit", "bit_cast bit_ceil bit_floor bit_width countl_zero countr_zero has_single_bit popcount "
            "rotl rotr"},
    {"bitset", "bitset"},
    {"ratio", "ratio"},
    {"numbers", "numbers"},
    {"cstddef", "byte to_integer"},
}};

/// Device code can do nothing with these, but a struct may point to them.
constexpr std::string_view host_templates =
    "basic_istream basic_ostream basic_string deque function list map queue set shared_ptr "
    "unique_ptr unordered_map unordered_set vector";
constexpr std::string_view host_classes =
    "fstream ifstream istream mutex ofstream ostream string stringstream thread";

// These have the same size in the libraries of GCC and of Microsoft, so a struct may hold them too.
constexpr std::string_view sized_host_types = R"(
template <int __words> class __gx_opaque {
    unsigned long long __state[__words];
    __device__ __gx_opaque(__gx_opaque*, __gx_opaque*);
};
template <class __T, class = void> class __gx_vector : __gx_opaque<3> {};
template <class __T> class vector<__T> : public __gx_vector<__T> {
    using __gx_vector<__T>::__gx_vector;
};
template <> class vector<bool>;
template <class __T> class shared_ptr<__T> : __gx_opaque<2> {};
template <class __T> class unique_ptr<__T> : __gx_opaque<1> {};
class string : __gx_opaque<4> {};
)";

constexpr std::string_view built_in_names = "forward initializer_list move nullptr_t";

// libcu++ has no public <algorithm>, and these four are all that most kernels want of it.
constexpr std::string_view small_algorithms = "clamp max min swap";
constexpr std::string_view small_algorithms_text = R"(
#define __GX_CHOICE(name, takes_second) \
    template <class __T> __device__ constexpr const __T& name(const __T& __a, const __T& __b) { \
        return takes_second ? __b : __a; \
    } \
    template <class __T> __device__ __T name(initializer_list<__T> __all) { \
        __T __best = *__all.begin(); \
        for (const __T& __each : __all) __best = name(__best, __each); \
        return __best; \
    }
__GX_CHOICE(min, __b < __a)
__GX_CHOICE(max, __a < __b)
template <class __T>
__device__ constexpr const __T& clamp(const __T& __x, const __T& __low, const __T& __high) {
    return __x < __low ? __low : __high < __x ? __high : __x;
}
template <class __T> __device__ void swap(__T& __a, __T& __b) {
    __T __kept = static_cast<__T&&>(__a);
    __a = static_cast<__T&&>(__b);
    __b = static_cast<__T&&>(__kept);
}
)";

/// The forms for real numbers, which std has of its own, would hide those for complex ones.
constexpr std::string_view complex_functions =
    "abs acos acosh asin asinh atan atanh cos cosh exp log log10 pow sin sinh sqrt tan tanh";

std::string complex_overload(std::string_view name) {
    const std::string call = concat("::cuda::std::", name, "(__z, __rest...)");
    return concat("template <class __Z, class = typename __Z::value_type, class... __R> ",
                  "__device__ auto ", name, "(const __Z& __z, __R... __rest) -> decltype(", call,
                  ") { return ", call, "; }\n");
}

bool declares(const LibraryHeader& header, std::string_view name) {
    const bool has_suffix = name.ends_with("_t") || name.ends_with("_v");
    return is_one_of(name.substr(0, name.size() - (has_suffix ? 2 : 0)), header.contents);
}

bool is_listed(std::string_view name) {
    return std::ranges::any_of(library_headers,
                               [&](const LibraryHeader& header) { return declares(header, name); });
}

/// The names that only "using namespace std" can explain.
std::vector<std::string_view> opened_names(const UsedNames& used) {
    std::vector<std::string_view> names;
    for (const std::string_view name : used.applied) {
        // These are too common as names of the user's own, in classes and namespaces.
        const bool is_everyday = is_one_of(name, "apply begin distance end next prev ref size");
        if (used.opens_std && used.lacks(name) && !is_everyday && is_listed(name)) {
            names.push_back(name);
        }
    }
    return names;
}

bool is_given_without_libcudacxx(std::string_view name) {
    return is_standard_name_in_std(name) || is_one_of(name, built_in_names) ||
           is_one_of(name, small_algorithms) || is_one_of(name, host_templates) ||
           is_one_of(name, host_classes) || is_one_of(name, "cerr cout endl");
}

std::string libcudacxx_for(const UsedNames& used) {
    std::vector<std::string_view> names = opened_names(used);
    names.insert(names.end(), used.in_std.begin(), used.in_std.end());
    std::string text;
    for (std::size_t index = 0; index < library_headers.size(); ++index) {
        const auto is_here = [&](auto name) { return declares(library_headers[index], name); };
        if (index < basic_header_count || std::ranges::any_of(names, is_here)) {
            text += concat("#include <cuda/std/", library_headers[index].name, ">\n");
        }
    }
    text += "namespace std {\nusing namespace ::cuda::std;\n";
    const bool has_complex = std::ranges::count(names, "complex") != 0;
    for (const std::string_view name : words_of(has_complex ? complex_functions : "")) {
        text += used.in_std.contains(name) ? complex_overload(name) : "";
    }
    return text + "}\n";
}

} // namespace

bool needs_libcudacxx(const UsedNames& used) {
    return used.words.contains("thrust") || !opened_names(used).empty() ||
           !std::ranges::all_of(used.in_std, is_given_without_libcudacxx);
}

std::string cpp_library_for(const UsedNames& used) {
    std::string text = concat("namespace std {", small_algorithms_text);
    for (const std::string_view name : words_of(host_templates)) {
        text += concat("template <class...> class ", name, ";\n");
    }
    for (const std::string_view name : words_of(host_classes)) {
        text += concat("class ", name, ";\n");
    }
    text += concat(sized_host_types, "}\n", needs_libcudacxx(used) ? libcudacxx_for(used) : "");

    std::vector<std::string_view> opened = opened_names(used);
    for (const std::string_view list :
         {small_algorithms, built_in_names, host_templates, host_classes}) {
        std::ranges::copy_if(words_of(list), std::back_inserter(opened),
                             [&](std::string_view name) { return used.lacks(name); });
    }
    text += concat("namespace ", opened_std, " {\n");
    for (const std::string_view name : opened) {
        text += concat("using ::std::", name, ";\n");
    }
    return text + "}\n";
}

} // namespace gx::compiler
