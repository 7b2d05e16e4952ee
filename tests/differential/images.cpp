#include "base/half.hpp"
#include "base/text.hpp"
#include "differential/differential.hpp"

#include <bit>
#include <cstring>

namespace gx::testing_cpu {
namespace {

constexpr unsigned lookups = 256;

struct Format {
    const char* name;
    CUarray_format format;
    unsigned bytes;
    unsigned channels;
    bool reads_integers = false;
};

constexpr Format formats[] = {
    {"f32", CU_AD_FORMAT_FLOAT, 4, 1},
    {"f32x4", CU_AD_FORMAT_FLOAT, 4, 4},
    {"f16x2", CU_AD_FORMAT_HALF, 2, 2},
    {"unorm8x4", CU_AD_FORMAT_UNSIGNED_INT8, 1, 4},
    {"snorm8", CU_AD_FORMAT_SIGNED_INT8, 1, 1},
    {"unorm16", CU_AD_FORMAT_UNSIGNED_INT16, 2, 1},
    {"snorm16x2", CU_AD_FORMAT_SIGNED_INT16, 2, 2},
    {"s8x2", CU_AD_FORMAT_SIGNED_INT8, 1, 2, true},
    {"u16x4", CU_AD_FORMAT_UNSIGNED_INT16, 2, 4, true},
    {"s32", CU_AD_FORMAT_SIGNED_INT32, 4, 1, true},
};

struct Geometry {
    const char* name;
    const char* coordinates;
    std::array<unsigned, 3> size;
    bool is_layered = false;
};

constexpr Geometry geometries[] = {
    {"1d", "{x}", {13, 0, 0}},
    {"2d", "{x, y}", {12, 7, 0}},
    {"3d", "{x, y, z, z}", {8, 5, 3}},
    {"a1d", "{layer, x}", {9, 0, 3}, true},
    {"a2d", "{layer, x, y, y}", {4, 6, 2}, true},
};

/// `code` may use the object `image`, x, y, z and `layer`, and sets r0 to r3.
std::string image_module(const std::string& code) {
    return R"(.version 8.3
.target sm_75
.address_size 64
.visible .entry look_up(.param .u64 object, .param .u64 values) {
.reg .b32 x, y, z, layer, r<4>;
.reg .b64 image, own;
ld.param.u64 image, [object];
ld.param.u64 own, [values];
mov.u32 x, %tid.x;
mad.wide.u32 own, x, 16, own;
ld.global.v4.b32 {x, y, z, layer}, [own];
mov.b32 r1, 0; mov.b32 r2, 0; mov.b32 r3, 0;
)" + code + ";\nst.global.v4.b32 [own], {r0, r1, r2, r3};\n}";
}

class ImageCases {
public:
    explicit ImageCases(Device& device) : device_(device) {}

    std::vector<Outcome> run() {
        for (const Format& format : formats) {
            for (const Geometry& geometry : geometries) {
                sample_array(format, geometry);
            }
            sample_memory(format);
        }
        for (const Geometry& geometry : geometries) {
            access_surface(geometry);
        }
        for (const unsigned width : {4097, 8192, 8193, 16383, 16385, 32769, 65537, 131071}) {
            sample_wide_array(width);
        }
        for (const Format& format : {formats[0], formats[5], formats[9]}) {
            sample_cube(format, {"cube", "{x, y, z, z}", {5, 5, 6}});
            sample_cube(format, {"acube", "{layer, x, y, z}", {4, 4, 12}, true});
            sample_mipmap(format, geometries[0]);
            sample_mipmap(format, geometries[1]);
            sample_mipmap(format, geometries[2]);
        }
        return std::move(outcomes_);
    }

private:
    std::vector<std::uint8_t> texels_for(const Format& format, std::size_t count) {
        std::vector<std::uint8_t> bytes(count * format.channels * format.bytes);
        for (std::size_t offset = 0; offset < bytes.size(); offset += format.bytes) {
            std::uint64_t bits = random_.next();
            if (format.format == CU_AD_FORMAT_FLOAT) {
                bits = std::bit_cast<std::uint32_t>(random_.between(-1, 1));
            } else if (format.format == CU_AD_FORMAT_HALF) {
                bits = Float16::from(random_.between(-1, 1)).bits;
            }
            std::memcpy(&bytes[offset], &bits, format.bytes);
        }
        return bytes;
    }

    CUarray array_for(const Format& format, const Geometry& geometry, unsigned flags = 0) {
        const auto [width, height, depth] = geometry.size;
        flags |= geometry.is_layered ? CUDA_ARRAY3D_LAYERED : 0;
        const auto texels =
            texels_for(format, std::size_t{width} * std::max(height, 1U) * std::max(depth, 1U));
        return device_.new_array({width, height, depth, format.format, format.channels, flags},
                                 texels.data(), std::size_t{format.channels} * format.bytes);
    }

    /// Some lie outside, and some on a texel's edge or centre.
    std::vector<std::uint32_t> coordinates_for(const Geometry& geometry, bool normalised) {
        std::vector<std::uint32_t> values;
        for (unsigned lookup = 0; lookup < lookups; ++lookup) {
            for (const unsigned size : geometry.size) {
                float value =
                    lookup % 2 == 0 ? random_.between(0, 1) : random_.between(-1.5F, 2.5F);
                value *= normalised ? 1 : static_cast<float>(size);
                value = lookup % 8 == 1 ? std::floor(value * 4) / 4 : value;
                values.push_back(std::bit_cast<std::uint32_t>(value));
            }
            values.push_back(lookup % 4);
        }
        return values;
    }

    std::vector<std::uint32_t> indices(unsigned x_step, unsigned x_count) {
        std::vector<std::uint32_t> values;
        for (unsigned lookup = 0; lookup < lookups; ++lookup) {
            const auto around = [&](unsigned count) {
                return static_cast<std::uint32_t>(random_.next() % count - 1);
            };
            values.insert(values.end(),
                          {around(x_count) * x_step, around(9), around(5), lookup % 2});
        }
        return values;
    }

    void record(const std::string& name, std::uint64_t object,
                const std::vector<std::uint32_t>& coordinates, unsigned channels,
                Tolerance tolerance = {}) {
        const CUdeviceptr values = device_.upload(coordinates);
        device_.launch("look_up", linear(1, lookups), object, values);
        const auto results = device_.download<std::uint32_t>(values, coordinates.size());
        Outcome& outcome = outcomes_.emplace_back(Outcome{name, "f32", tolerance});
        // Values within a tolerance are recorded in full, so fewer are kept.
        for (std::size_t index = 0; index < results.size() / (tolerance.is_exact() ? 1 : 8);
             ++index) {
            if (index % 4 < channels) {
                outcome.values.push_back(results[index]);
            }
        }
    }

    /// Floats may differ by the rounding of their sum. The texels are at most 1.
    static Tolerance filter_tolerance(const Format& format) {
        return {.absolute = format.format == CU_AD_FORMAT_FLOAT  ? 0x1p-22
                            : format.format == CU_AD_FORMAT_HALF ? 0x1p-11
                                                                 : 0};
    }

    static CUDA_TEXTURE_DESC sampling_for(const Format& format, unsigned mode, bool normalised,
                                          bool filters) {
        const auto address = static_cast<CUaddress_mode>(mode);
        return {{address, address, address},
                filters ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
                (normalised ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
                    (format.reads_integers ? CU_TRSF_READ_AS_INTEGER : 0U)};
    }

    static std::string lookup_code(const Format& format, const std::string& opcode,
                                   const char* coordinate_type, const char* coordinates) {
        return concat(opcode, ".v4.", format.reads_integers ? "s32." : "f32.", coordinate_type,
                      " {r0, r1, r2, r3}, [image, ", coordinates, "]");
    }

    void sample_array(const Format& format, const Geometry& geometry) {
        const CUarray array = array_for(format, geometry);
        const std::string opcode = concat("tex.", geometry.name);
        device_.load(image_module(lookup_code(format, opcode, "f32", geometry.coordinates)));
        for (unsigned choice = 0; choice < (format.reads_integers ? 8 : 16); ++choice) {
            const unsigned mode = choice % 4;
            const bool normalised = (choice & 4) != 0;
            const bool filters = (choice & 8) != 0;
            record(concat(opcode, ' ', format.name, " mode ", mode, normalised ? " normalised" : "",
                          filters ? " filtered" : ""),
                   device_.new_texture(array, sampling_for(format, mode, normalised, filters)),
                   coordinates_for(geometry, normalised), format.channels,
                   filters ? filter_tolerance(format) : Tolerance{});
        }
        if (opcode == "tex.2d") {
            device_.load(image_module(lookup_code(format, "tld4.r.2d", "f32", "{x, y}")));
            record(concat("tld4 ", format.name),
                   device_.new_texture(array, sampling_for(format, 1, false, false)),
                   coordinates_for(geometry, false), 4);
        }
    }

    void sample_cube(const Format& format, const Geometry& geometry) {
        const CUarray array = array_for(format, geometry, CUDA_ARRAY3D_CUBEMAP);
        const std::string opcode = concat("tex.", geometry.name);
        device_.load(image_module(lookup_code(format, opcode, "f32", geometry.coordinates)));
        for (unsigned choice = 0; choice < (format.reads_integers ? 4 : 8); ++choice) {
            const bool filters = choice >= 4;
            std::vector<std::uint32_t> directions(4 * std::size_t{lookups});
            for (std::size_t index = 0; index < directions.size(); ++index) {
                directions[index] = index % 4 == 3
                                        ? static_cast<std::uint32_t>(index / 4 % 3)
                                        : std::bit_cast<std::uint32_t>(random_.between(-1, 1));
            }
            // The hardware's division may move a place by one step of the weights.
            record(
                concat(opcode, ' ', format.name, " mode ", choice % 4, filters ? " filtered" : ""),
                device_.new_texture(array, sampling_for(format, choice % 4, true, filters)),
                directions, format.channels, {.absolute = filters ? 0x1p-7 : 0});
        }
    }

    /// The level of detail takes the layer's place.
    void sample_mipmap(const Format& format, const Geometry& geometry) {
        constexpr unsigned levels = 4;
        const auto [width, height, depth] = geometry.size;
        const CUDA_ARRAY3D_DESCRIPTOR shape{width, height, depth, format.format, format.channels};
        CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
        CUmipmappedArray& mipmap = resource.res.mipmap.hMipmappedArray;
        device_.check(device_.api.MipmappedArrayCreate(&mipmap, &shape, levels));
        for (unsigned index = 0; index < levels; ++index) {
            CUarray level = nullptr;
            device_.check(device_.api.MipmappedArrayGetLevel(&level, mipmap, index));
            const auto texels =
                texels_for(format, std::size_t{width} * std::max(height, 1U) * std::max(depth, 1U));
            device_.fill(level, texels.data(), std::size_t{format.channels} * format.bytes);
        }
        const std::string opcode = concat("tex.level.", geometry.name);
        device_.load(
            image_module(lookup_code(format, opcode, "f32", geometry.coordinates) + ", layer"));
        for (unsigned choice = 0; choice < (format.reads_integers ? 1 : 4); ++choice) {
            const bool filters = (choice & 1) != 0;
            const bool blends = (choice & 2) != 0;
            CUDA_TEXTURE_DESC sampling = sampling_for(format, choice, true, filters);
            sampling.mipmapFilterMode = blends ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
            sampling.maxMipmapLevelClamp = levels - 1;
            CUtexObject texture = 0;
            device_.check(device_.api.TexObjectCreate(&texture, &resource, &sampling, nullptr));
            std::vector<std::uint32_t> places = coordinates_for(geometry, true);
            for (std::size_t index = 3; index < places.size(); index += 4) {
                places[index] = std::bit_cast<std::uint32_t>(random_.between(-0.5F, 3.5F));
            }
            // The hardware rounds the product of a texel's weight and its level's share.
            const Tolerance tolerance = blends    ? Tolerance{.absolute = 0x1p-6}
                                        : filters ? filter_tolerance(format)
                                                  : Tolerance{};
            record(concat(opcode, ' ', format.name, filters ? " filtered" : "",
                          blends ? " blended" : ""),
                   texture, places, format.channels, tolerance);
        }
    }

    /// The precision of a normalised coordinate depends on the size.
    void sample_wide_array(unsigned width) {
        const Format& format = formats[5];
        const Geometry geometry{"1d", "{x}", {width, 0, 0}};
        const CUarray array = array_for(format, geometry);
        device_.load(image_module(lookup_code(format, "tex.1d", "f32", "{x}")));
        record(concat("width ", width),
               device_.new_texture(array, sampling_for(format, 0, true, true)),
               coordinates_for(geometry, true), 1);
    }

    void sample_memory(const Format& format) {
        constexpr unsigned pitch = 512;
        const CUdeviceptr memory = device_.upload(texels_for(format, std::size_t{pitch} * 7));
        const CUDA_TEXTURE_DESC sampling =
            sampling_for(format, CU_TR_ADDRESS_MODE_CLAMP, false, false);
        CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_LINEAR};
        resource.res.linear = {memory, format.format, format.channels,
                               std::size_t{20} * format.channels * format.bytes};
        CUtexObject texture = 0;
        device_.check(device_.api.TexObjectCreate(&texture, &resource, &sampling, nullptr));
        device_.load(image_module(lookup_code(format, "tex.1d", "s32", "{x}")));
        record(concat("linear ", format.name), texture, indices(1, 24), format.channels);

        resource = {CU_RESOURCE_TYPE_PITCH2D};
        resource.res.pitch2D = {memory, format.format, format.channels, 12, 7, pitch};
        device_.check(device_.api.TexObjectCreate(&texture, &resource, &sampling, nullptr));
        device_.load(image_module(lookup_code(format, "tex.2d", "f32", "{x, y}")));
        record(concat("pitched ", format.name), texture, coordinates_for(geometries[1], false),
               format.channels);
    }

    void access_surface(const Geometry& geometry) {
        const CUsurfObject surface =
            device_.new_surface(array_for(formats[8], geometry, CUDA_ARRAY3D_SURFACE_LDST));
        const std::string place = concat("[image, ", geometry.coordinates, "]");
        for (const char* const boundary : {"clamp", "zero"}) {
            const std::string suffix = concat(".b.", geometry.name, ".v2.b32.", boundary, ' ');
            device_.load(image_module(concat("suld", suffix, "{r0, r1}, ", place)));
            record("suld" + suffix, surface, indices(8, 16), 2);
            const CUmodule reader = device_.module;

            // Threads that write to one place write the same value.
            device_.load(image_module(concat("mov.b32 r0, ", boundary[0] == 'c' ? 7 : 9, "; sust",
                                             suffix, place, ", {r0, r1}")));
            device_.launch("look_up", linear(1, 8), surface, device_.upload(indices(8, 16)));
            device_.module = reader;
            record("sust" + suffix, surface, indices(8, 16), 2);
        }
    }

    Device& device_;
    Random random_{1};
    std::vector<Outcome> outcomes_;
};

} // namespace

std::vector<Outcome> run_images(Device& device) {
    return ImageCases(device).run();
}

} // namespace gx::testing_cpu
