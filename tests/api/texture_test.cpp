#include "support.hpp"

namespace gx::test {
namespace {

class Textures : public ApiTest {
protected:
    template <class... Coordinates>
    float sample(const Texture& texture, Coordinates... at) {
        const auto out = cell(0.0F);
        kernels[sizeof...(at) == 1 ? "sample1" : "sample2"].launch(one_thread, texture, at..., out);
        return value_of(out);
    }

    Array<float> ramp() {
        auto array = gpu.create_array<float>(4);
        array.upload(std::array<float, 4>{10, 20, 30, 40});
        return array;
    }
};

TEST_F(Textures, FilterLinearly) {
    EXPECT_EQ(sample(ramp().texture(), 1.9), 20);
    EXPECT_EQ(sample(ramp().texture({.linear_filter = true}), 1.75), 22.5);
}

TEST_F(Textures, FollowEachAddressMode) {
    const auto past_the_end = [&](AddressMode mode) {
        return sample(
            ramp().texture(
                {.normalized_coordinates = true, .address_modes = {mode}, .border_color = {-1}}),
            1.375);
    };
    EXPECT_EQ(past_the_end(AddressMode::clamp), 40);
    EXPECT_EQ(past_the_end(AddressMode::wrap), 20);
    EXPECT_EQ(past_the_end(AddressMode::mirror), 30);
    EXPECT_EQ(past_the_end(AddressMode::border), -1);
}

TEST_F(Textures, WrapAndMirrorClampUnlessCoordinatesAreNormalised) {
    for (const AddressMode mode : {AddressMode::wrap, AddressMode::mirror}) {
        const Texture texture = ramp().texture({.address_modes = {mode}});
        EXPECT_EQ(sample(texture, 1.5), 20);
        EXPECT_EQ(sample(texture, 5.5), 40);
        EXPECT_EQ(sample(texture, -1.5), 10);
    }
}

TEST_F(Textures, ReadLinearAndPitchedMemoryAndKeepItAlive) {
    const Texture linear = gpu.create_texture<int>(gpu.upload(counting<int>(10, 100)));
    const auto might_reuse_its_place = gpu.upload(std::vector(10, -1));
    const auto out = cell(0);
    kernels["fetch"].launch(one_thread, linear, 7, out);
    EXPECT_EQ(value_of(out), 107);

    const auto image = gpu.allocate_pitched<std::uint8_t>({3, 2});
    image.upload(std::array<std::uint8_t, 6>{0, 0, 0, 0, 51, 255});
    EXPECT_FLOAT_EQ(sample(gpu.create_texture(image, {.normalized_read = true}), 1.5, 1.5), 0.2F);
}

TEST_F(Textures, ReadVolumesOfVectors) {
    std::vector<Float4> texels(8);
    texels[7] = {8, 16, 24, 32};
    const auto volume = gpu.create_array<Float4>(2, 2, 2);
    volume.upload(texels);
    const auto out = cell(Float4{});
    kernels["sample3"].launch(one_thread, volume.texture({.linear_filter = true}), 1, 1, 1, out);
    EXPECT_EQ(value_of(out).x, 1);
    EXPECT_EQ(value_of(out).w, 4);
}

TEST_F(Textures, SurfacesWriteArrays) {
    using Color = std::array<std::uint8_t, 4>;
    const auto array = gpu.create_array<Color>(3, 2);
    kernels["paint"].launch({1, {3, 2}}, array.surface());
    EXPECT_EQ(array.to_vector()[5], (Color{2, 1, 7, 255}));
}

TEST_F(Textures, AreCheckedArguments) {
    const auto array = ramp();
    const auto out = cell(0.0F);
    const Kernel kernel = kernels["sample1"];
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, array.surface(), 0, out),
                   "is a surface", "cudaTextureObject_t");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, out, 0, out), "Pass a texture");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, 1ULL, 0, out), "Pass a texture");
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   kernel.launch(one_thread, array.texture(), 0, array.texture()),
                   "'out' is a texture");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, Texture(nullptr), 0, out),
                   "not a live");
}

TEST_F(Textures, SettingsThatTheHardwareWouldIgnoreAreRefused) {
    const auto integers = gpu.create_array<int>(4);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, integers.texture({.linear_filter = true}), "normalised read");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, integers.texture({.normalized_read = true}), "8 and 16-bit");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.create_array<Float3>(4), "3 channels");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.create_array<float>(1 << 30, 1 << 30), "larger than");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.create_array<float>((1ULL << 32) + 4), "larger than");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.create_texture(gpu.allocate<int>(9).slice(1, 8)),
                   "multiple of");
}

TEST_F(Textures, OpenGlWithNoContextNamesTheCause) {
    EXPECT_THROW(gpu.register_gl_buffer(1), Error);
    EXPECT_THAT(gx_last_error(),
                HasSubstr(is_gpu() ? "no OpenGL context is current" : "needs an NVIDIA GPU"));
}

} // namespace
} // namespace gx::test
