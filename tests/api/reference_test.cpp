// Texture and surface references, as in code from before CUDA 12.
#include "support.hpp"

#include <filesystem>
#include <fstream>
#include <random>

namespace gx::test {
namespace {

const std::string with_references = R"(
    typedef unsigned char Voxel;
    texture<float, 2> image;
    static texture<Voxel, cudaTextureType3D, cudaReadModeNormalizedFloat> volume;
    namespace tables { texture<int2> pairs, spare; }
    texture<float, cudaTextureType2DLayered> layers;
    surface<void, 2> canvas;

    __device__ __noinline__ float at(texture<float, 2> from, int x) { return tex2D(from, x, 0); }
    __device__ __noinline__ int pair_at(int i) { return tex1Dfetch(tables::pairs, i).y; }
    __global__ void sample(float* out) { *out = at(image, 1) + tex2D<float>(image, 0.5f, 1.5f); }
    __global__ void shade(float* out) { *out = tex3D(volume, 0, 0, 1); }
    __global__ void look_up(int* out) { *out = pair_at(1); }
    __global__ void layer(float* out) { *out = tex2DLayered(layers, 0, 0, 1); }
    __global__ void paint() {
        float before;
        surf2Dread(&before, canvas, 0, 0);
        surf2Dwrite(before + surf2Dread<float>(canvas, 4, 0), canvas, 4, 1, cudaBoundaryModeTrap);
    }
    void set_up(cudaArray* texels) {
        image.filterMode = cudaFilterModeLinear;
        cudaBindTextureToArray(image, texels);
    })";

class ImageReferences : public CompilingTest {
protected:
    Array<float> square(float first) const {
        Array<float> texels = gpu.create_array<float>(2, 2);
        texels.upload(counting(4, first));
        return texels;
    }

    template <class T>
    static T result_of(const Kernel& kernel) {
        std::array<T, 1> out{};
        kernel.run(one_thread, out);
        return out[0];
    }
};

TEST_F(ImageReferences, AreBoundByNameAndKeepWhatIsBoundAlive) {
    const Module module = gpu.compile(with_references);
    module.bind("image", square(10).texture());
    EXPECT_EQ(result_of<float>(module["sample"]), 11 + 12);

    const auto voxels = gpu.create_array<std::uint8_t>(1, 1, 2);
    voxels.upload(std::array<std::uint8_t, 2>{0, 255});
    module.bind("volume", voxels.texture({.normalized_read = true}));
    EXPECT_EQ(result_of<float>(module["shade"]), 1);

    const auto pairs = gpu.upload(std::vector<std::array<int, 2>>{{1, 2}, {3, 4}});
    module.bind("pairs", gpu.create_texture<std::array<int, 2>>(pairs));
    EXPECT_EQ(result_of<int>(module["look_up"]), 4);

    const auto layers = gpu.create_layered_array<float>(1, 1, 2);
    layers.upload(counting(2, 5.0F));
    module.bind("layers", layers.texture());
    EXPECT_EQ(result_of<float>(module["layer"]), 6);

    const Array<float> canvas = square(1);
    module.bind("canvas", canvas.surface());
    module["paint"].launch(one_thread);
    EXPECT_THAT(canvas.to_vector(), ElementsAre(1, 2, 3, 1 + 2));
}

TEST_F(ImageReferences, GiveEachLaunchWhatWasBoundWhenItWasMade) {
    const Module module = gpu.compile(with_references);
    const Stream stream = gpu.create_stream();
    const auto results = gpu.upload(std::vector<float>(20));
    std::vector<Texture> textures;
    std::vector<float> expected;
    for (std::size_t index = 0; index < 20; ++index) {
        const auto first = static_cast<float>(index);
        module.bind("image", textures.emplace_back(square(first).texture()));
        module["sample"].launch(one_thread.on(stream), results.slice(index, 1));
        expected.push_back(2 * first + 3);
    }
    stream.synchronize();
    EXPECT_EQ(results.to_vector(), expected);
}

TEST_F(ImageReferences, MustBeBoundAndOfTheirKind) {
    const Module module = gpu.compile(with_references);
    EXPECT_REFUSED(GX_ERROR_STATE, result_of<float>(module["sample"]),
                   "'sample' uses the texture reference 'image', which is not bound");
    EXPECT_REFUSED(GX_ERROR_STATE, result_of<int>(module["look_up"]), "'tables::pairs'");
    EXPECT_REFUSED(GX_ERROR_STATE, module["paint"].launch(one_thread), "surface reference");

    const Array<float> texels = square(0);
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, module.bind("picture", texels.texture()), "image");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module.bind("image", texels.surface()), "given a surface");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module.bind("canvas", texels.texture()), "given a texture");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module.bind("layers", texels.texture()),
                   "declared as layered 2D, but was given 2D");
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   module.bind("volume", gpu.create_array<std::uint8_t>(1, 1, 1).texture()),
                   "gives 1 channel of 8-bit unsigned integers", "normalised read");
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   module.bind("image", gpu.create_array<Float4>(1, 1).texture()),
                   "reads 1 channel of floats, but the texture gives 4 channels");
    EXPECT_REFUSED(GX_ERROR_STATE, result_of<float>(module["sample"]), "not bound");
}

TEST_F(ImageReferences, AreOneAmongLinkedUnits) {
    const std::string header = "texture<float, 2> image;\n";
    const Module module = gpu.link(
        {LinkInput::source("a.cu",
                           header + "__global__ void a(float* p) { *p = tex2D(image, 0, 0); }"),
         LinkInput::source("b.cu",
                           header + "__global__ void b(float* p) { *p = tex2D(image, 1, 0); }")});
    EXPECT_REFUSED(GX_ERROR_STATE, result_of<float>(module["b"]), "not bound");
    module.bind("image", square(7).texture());
    EXPECT_EQ(result_of<float>(module["a"]), 7);
    EXPECT_EQ(result_of<float>(module["b"]), 8);
}

TEST_F(ImageReferences, AreKnownToAModuleFile) {
    const std::filesystem::path file =
        std::filesystem::temp_directory_path() / (std::to_string(std::random_device()()) + ".cu");
    std::ofstream(file) << with_references;
    const Program program = Program::build(file);
    std::filesystem::remove(file);
    const Module module = gpu.load(program.image());
    EXPECT_REFUSED(GX_ERROR_STATE, result_of<float>(module["sample"]), "not bound");
    module.bind("image", square(0).texture());
    EXPECT_EQ(result_of<float>(module["sample"]), 3);
}

} // namespace
} // namespace gx::test
