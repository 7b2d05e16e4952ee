#include "compiler/host_code/image_references.hpp"

#include "base/text.hpp"
#include "reflect/image_reference.hpp"

namespace gx::compiler {
namespace {

constexpr std::string_view reference_base = R"(
template <unsigned __is_surface, unsigned __shape, unsigned __number, unsigned __channels,
          unsigned __is_normalized>
struct __gx_reference {
    unsigned long long __object = 0;
    unsigned long long __mark = __GX_REFERENCE_MARK;
    unsigned char __kind[8] = {__is_surface, __shape, __number, __channels, __is_normalized, 1, 1, 1};
};
)";

constexpr std::string_view texture_template = R"(
template <class __T> struct __gx_texel;
template <int __channels> struct __gx_floats;
template <> struct __gx_floats<1> { typedef float __type; };
template <> struct __gx_floats<2> { typedef float2 __type; };
template <> struct __gx_floats<4> { typedef float4 __type; };
#define __GX_TEXEL(type, four, number, channels) template <> struct __gx_texel<type> { \
    typedef four __four; \
    enum { __number = number, __channels = channels }; \
};
#define __GX_TEXELS(type, stem, number) __GX_TEXEL(type, stem##4, number, 1) \
    __GX_TEXEL(stem##1, stem##4, number, 1) __GX_TEXEL(stem##2, stem##4, number, 2) \
    __GX_TEXEL(stem##4, stem##4, number, 4)

template <class __T, int __shape = cudaTextureType1D, int __mode = cudaReadModeElementType>
struct texture
    : __gx_reference<0, __shape, __gx_texel<__T>::__number, __gx_texel<__T>::__channels, __mode> {};

template <class __T, int __mode> struct __gx_read {
    typedef __T __one;
    typedef typename __gx_texel<__T>::__four __four;
};
template <class __T> struct __gx_read<__T, cudaReadModeNormalizedFloat> {
    typedef typename __gx_floats<__gx_texel<__T>::__channels>::__type __one;
    typedef float4 __four;
};

#define __GX_FETCH(name, shape, result) template <class __T, int __mode, class... __A> \
    __device__ __forceinline__ typename __gx_read<__T, __mode>::result \
    name(const texture<__T, shape, __mode>& __t, __A... __a) { \
        return name<typename __gx_read<__T, __mode>::result>(__t.__object, __a...); \
    }
#define __GX_FETCHES(shape) __GX_FETCH(tex##shape, cudaTextureType##shape, __one) \
    __GX_FETCH(tex##shape##Lod, cudaTextureType##shape, __one) \
    __GX_FETCH(tex##shape##Grad, cudaTextureType##shape, __one)
__GX_FETCH(tex1Dfetch, cudaTextureType1D, __one)
__GX_FETCH(tex2Dgather, cudaTextureType2D, __four)
__GX_FETCHES(1D) __GX_FETCHES(2D) __GX_FETCHES(3D) __GX_FETCHES(Cubemap)
__GX_FETCHES(1DLayered) __GX_FETCHES(2DLayered) __GX_FETCHES(CubemapLayered)
)";

constexpr std::string_view surface_template = R"(
template <class __T, int __shape = cudaSurfaceType1D>
struct surface : __gx_reference<1, __shape, 0, 0, 0> {
    __device__ __forceinline__ operator cudaSurfaceObject_t() const { return this->__object; }
};
)";

std::string texels(std::string_view type, std::string_view stem, reflect::Number number) {
    return concat("__GX_TEXELS(", type, ", ", stem, ", ", static_cast<int>(number), ")\n");
}

std::string all_texels() {
    using reflect::Number;
    return concat(
        texels("signed char", "char", Number::int8),
        texels("unsigned char", "uchar", Number::uint8), texels("short", "short", Number::int16),
        texels("unsigned short", "ushort", Number::uint16), texels("int", "int", Number::int32),
        texels("unsigned", "uint", Number::uint32), texels("float", "float", Number::float32),
        "template <> struct __gx_texel<char> : __gx_texel<signed char> {};\n");
}

} // namespace

std::string image_references_for(const UsedNames& used) {
    const auto is_used = [&](std::string_view name) {
        return used.templates.contains(name) && used.lacks(name);
    };
    if (!is_used("texture") && !is_used("surface")) {
        return "";
    }
    return concat("#define __GX_REFERENCE_MARK ", reflect::image_reference_mark, "ULL",
                  reference_base, is_used("texture") ? concat(texture_template, all_texels()) : "",
                  is_used("surface") ? surface_template : "");
}

} // namespace gx::compiler
