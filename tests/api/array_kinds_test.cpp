#include "support.hpp"

namespace gx::test {
namespace {

class ArrayKinds : public ApiTest {
protected:
    template <class... Arguments>
    float sample(const char* kernel, const Texture& texture, Arguments... arguments) {
        const auto out = cell(-1.0F);
        kernels[kernel].launch(one_thread, texture, arguments..., out);
        return value_of(out);
    }

    static std::vector<std::uint64_t> sides_of(const Array<float>& array) {
        const Extent extent = array.extent();
        return {extent.width, extent.height, extent.depth};
    }

    /// Each texel of level n becomes 10 n.
    static Array<float> with_numbered_levels(Array<float> mipmap) {
        for (std::uint32_t index = 0; index < mipmap.levels(); ++index) {
            const Array<float> level = mipmap.level(index);
            const auto [width, height, depth] = level.extent();
            level.upload(std::vector(width * height * depth, 10.0F * static_cast<float>(index)));
        }
        return mipmap;
    }
};

TEST_F(ArrayKinds, LayersAreFilteredEachAlone) {
    const auto layers = gpu.create_layered_array<float>(2, 2, 3);
    layers.upload(counting<float>(12));
    EXPECT_EQ(layers.to_vector(), counting<float>(12));
    const Texture texture = layers.texture({.linear_filter = true});
    EXPECT_EQ(sample("sample_layer", texture, 1, 1, 1, 0), 5.5);
    EXPECT_EQ(sample("sample_layer", texture, 0.5, 0.5, 9, 0), 8);

    const auto rows = gpu.create_layered_array<float>(4, 0, 2);
    rows.upload(counting<float>(8));
    EXPECT_EQ(sample("sample_row", rows.texture(), 2.5, 1), 6);
}

TEST_F(ArrayKinds, ACubeIsReadByDirection) {
    const auto cube = gpu.create_cube_array<float>(2);
    cube.upload(counting<float>(24));
    const Texture texture = cube.texture();
    // Towards each face in turn, at the last texel of its first row.
    EXPECT_EQ(sample("sample_cube", texture, 2, 1, -1, 0), 1);
    EXPECT_EQ(sample("sample_cube", texture, -2, 1, 1, 0), 5);
    EXPECT_EQ(sample("sample_cube", texture, 1, 2, -1, 0), 9);
    EXPECT_EQ(sample("sample_cube", texture, 1, -2, 1, 0), 13);
    EXPECT_EQ(sample("sample_cube", texture, 1, 1, 2, 0), 17);
    EXPECT_EQ(sample("sample_cube", texture, -1, 1, -2, 0), 21);

    const auto cubes = gpu.create_cube_array<float>(1, 3);
    cubes.upload(counting<float>(18));
    EXPECT_EQ(sample("sample_cubes", cubes.texture(), 0, -1, 0, 2), 15);
}

TEST_F(ArrayKinds, SurfacesWriteLayersAndFaces) {
    const auto layers = gpu.create_layered_array<float>(1, 1, 3);
    kernels["number_layers"].launch({1, 3}, layers.surface());
    EXPECT_THAT(layers.to_vector(), ElementsAre(0, 10, 20));

    const auto smallest = gpu.create_cube_array<float>(2, 0, all_levels).level(1);
    kernels["number_faces"].launch({1, 6}, smallest.surface());
    EXPECT_THAT(smallest.to_vector(), ElementsAre(0, 10, 20, 30, 40, 50));
}

TEST_F(ArrayKinds, LevelsHalveAllButLayersAndFaces) {
    const auto volume = gpu.create_mipmapped_array<float>(5, 2, 9);
    EXPECT_EQ(volume.levels(), 4U);
    EXPECT_THAT(sides_of(volume.level(1)), ElementsAre(2, 1, 4));
    EXPECT_THAT(sides_of(volume.level(3)), ElementsAre(1, 1, 1));
    volume.level(1).upload(counting<float>(8));
    EXPECT_EQ(volume.level(1).to_vector(), counting<float>(8));

    const auto layers = gpu.create_layered_array<float>(4, 2, 40, all_levels);
    EXPECT_EQ(layers.levels(), 3U);
    EXPECT_THAT(sides_of(layers.level(2)), ElementsAre(1, 1, 40));
    EXPECT_EQ(gpu.create_mipmapped_array<float>(64, 0, 0, 2).levels(), 2U);
    EXPECT_THAT(sides_of(gpu.create_array<float>(3).level(0)), ElementsAre(3, 1, 1));
}

TEST_F(ArrayKinds, TheSamplerChoosesAndBlendsLevels) {
    const auto mipmap = with_numbered_levels(gpu.create_mipmapped_array<float>(16, 16));
    const auto at_level = [&](Sampler sampler, double level) {
        sampler.normalized_coordinates = true;
        return sample("sample_level", mipmap.texture(sampler), 0.5, 0.5, level);
    };
    EXPECT_EQ(at_level({}, 1.25), 10);
    EXPECT_EQ(at_level({}, 1.75), 20);
    EXPECT_EQ(at_level({}, 99), 40);
    EXPECT_EQ(at_level({}, -3), 0);
    EXPECT_EQ(at_level({.blend_levels = true}, 1.25), 12.5);
    EXPECT_EQ(at_level({.level_bias = 2}, 1), 30);
    EXPECT_EQ(at_level({.min_level = 2}, 1), 20);
    EXPECT_EQ(at_level({.max_level = 2}, 3), 20);
}

TEST_F(ArrayKinds, GradientsChooseTheLevelOfTheLongerStep) {
    const Texture flat = with_numbered_levels(gpu.create_mipmapped_array<float>(32, 16))
                             .texture({.normalized_coordinates = true});
    EXPECT_EQ(sample("sample_steps", flat, 0.125, 0.01), 20);
    EXPECT_EQ(sample("sample_steps", flat, 0.01, 0.125), 10);

    const Texture cube =
        with_numbered_levels(gpu.create_cube_array<float>(16, 0, all_levels)).texture();
    EXPECT_EQ(sample("sample_cube", cube, 0, 0, -1, 3), 30);
    EXPECT_EQ(sample("sample_cube_step", cube, 0.5), 20);
}

TEST_F(ArrayKinds, ImpossibleShapesAndSettingsAreRefused) {
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.create_layered_array<float>(4, 4, 0), "one layer");
    gx_texel_shape shape = detail::texel_shape<float>(4, 3, 6);
    shape.flags = GX_ARRAY_CUBE;
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, detail::ask<gx_array>(gx_array_create, gpu.handle(), &shape),
                   "square");

    const auto mipmap = gpu.create_mipmapped_array<int>(4);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, mipmap.level(3), "no level 3", "last is 2");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, mipmap.texture(), "normalised coordinates");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT,
                   mipmap.texture({.normalized_coordinates = true, .min_level = 3}), "0 to 2");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT,
                   mipmap.texture({.normalized_coordinates = true, .blend_levels = true}),
                   "normalised read");
}

} // namespace
} // namespace gx::test
