#include "compiler/formats/release.hpp"
#include "compiler/nvrtc/jit_link.hpp"
#include "compiler/support.hpp"

namespace gx::compiler {
namespace {

using Releases = NeedsNvrtc;

/// It gets NVRTC 12, where that is installed.
constexpr Target behind_cuda_12_driver{90, true, 12000};

const Source child_launch{"k.cu", R"(
    __global__ void child(int* out) { *out = 1; }
    __global__ void parent(int* out) { child<<<1, 1>>>(out); })"};

TEST_F(Releases, AreReadFromPtxAndFromCubins) {
    for (const Target target : {ptx_device, gpu, behind_cuda_12_driver}) {
        const CompiledCode code = compile_for(target, {"k.cu", "__global__ void k() {}"});
        EXPECT_EQ(release_of(code.images.at(0)), describe_compiler({&target, 1}).version);
    }
    EXPECT_EQ(release_of({.bytes = ".version 8.0"}), 0);
    EXPECT_EQ(release_of({.bytes = "// Cuda compilation tools, release "}), 0);
}

TEST_F(Releases, LaterThanTheDriversAreLinkedByTheToolkit) {
    const CompiledCode code = compile_for(behind_cuda_12_driver, child_launch);
    const Image& cubin = code.images.at(0);
    const int release = release_of(cubin);
    const CompiledCode runtime =
        read_program(read_bytes(find_device_runtime(behind_cuda_12_driver)), "runtime");
    const std::array items{LinkItem{code.name, cubin}, LinkItem{runtime.name, runtime.images[0]}};

    const std::optional<Image> linked = link_with_toolkit(items, 90, release);
    if (!linked) {
        GTEST_SKIP() << "This NVRTC has no nvJitLink beside it.";
    }
    const CompiledCode result = read_program(linked->bytes, "linked");
    EXPECT_FALSE(result.is_relocatable);
    EXPECT_THAT(result.signatures.kernels,
                testing::Contains(testing::Field(&reflect::Signature::name, "parent")));

    const auto without_runtime = [&] { link_with_toolkit({items.data(), 1}, 90, release); };
    EXPECT_THAT(refusal(Status::compile, without_runtime), HasSubstr("Undefined reference"));
    EXPECT_FALSE(link_with_toolkit(items, 90, release + 500));
}

} // namespace
} // namespace gx::compiler
