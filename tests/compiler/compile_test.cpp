#include "compiler/nvrtc/passes.hpp"
#include "compiler/support.hpp"

#include <array>

namespace gx::compiler {
namespace {

using Compile = NeedsNvrtc;

const Source empty_kernel{"test.cu", "__global__ void k(int* out) { *out = 1; }"};

std::vector<std::string> images_of(const CompiledCode& program) {
    std::vector<std::string> labels;
    labels.reserve(program.images.size());
    for (const Image& image : program.images) {
        labels.push_back(
            concat(image.kind == ImageKind::ptx ? "ptx " : "cubin ", image.architecture));
    }
    return labels;
}

TEST_F(Compile, GivesAGpuACubinThatCanBeReadBack) {
    const CompiledCode program = compile_for(gpu, empty_kernel);
    EXPECT_THAT(images_of(program), ElementsAre("cubin 90"));
    EXPECT_THAT(images_of(read_program(code_of(program), "k.cubin")), ElementsAre("cubin 90"));
    EXPECT_FALSE(program.is_relocatable);
}

TEST_F(Compile, GivesAPtxDeviceLinesUnderTheSourcesOwnName) {
    const CompiledCode program = compile_for(ptx_device, empty_kernel);
    EXPECT_THAT(images_of(program), ElementsAre("ptx 75"));
    EXPECT_THAT(code_of(program), HasSubstr(".loc"));
    EXPECT_THAT(code_of(program), HasSubstr(" \"test.cu\""));
}

TEST_F(Compile, AddsPtxForTheLowestOfSeveralTargets) {
    const std::array targets{gpu, Target{80, true}, gpu};
    EXPECT_THAT(images_of(compile(empty_kernel, {}, targets, {})),
                ElementsAre("cubin 80", "ptx 80", "cubin 90"));
}

TEST_F(Compile, GivesADeviceNewerThanNvrtcPtx) {
    const Target future{990, true};
    const CompiledCode program = compile_for(future, empty_kernel);
    EXPECT_THAT(images_of(program),
                ElementsAre(concat("ptx ", describe_compiler().architectures.back())));
    EXPECT_EQ(choose_image(program, future).kind, ImageKind::ptx);
}

TEST_F(Compile, HonoursTheUsersArchitecture) {
    const CompiledCode program = compile_for(gpu, empty_kernel, {.flags = {"-arch=sm_90a"}});
    EXPECT_THAT(images_of(program), ElementsAre("cubin 90", "ptx 90"));
    EXPECT_THAT(program.images[1].bytes, HasSubstr(".target sm_90a"));
}

TEST_F(Compile, KeepsKernelsThatOnlyALaterArchitectureHas) {
    const Source source{"test.cu", empty_kernel.bytes + "\n#if __CUDA_ARCH__ >= 900\n"
                                                        "__global__ void late(float) {}\n#endif"};
    const CompiledCode program = compile(source, {}, std::array{ptx_device, gpu}, {});
    EXPECT_EQ(find_kernel(program.signatures, "late").level, reflect::Level::kinds);
    EXPECT_EQ(find_kernel(program.signatures, "k").level, reflect::Level::full);
}

TEST_F(Compile, RefusesParametersThatDependOnTheArchitecture) {
    const Source source{"test.cu", "struct S { char c[__CUDA_ARCH__]; }; __global__ void k(S) {}"};
    EXPECT_THAT(
        refusal(Status::compile, [&] { compile(source, {}, std::array{ptx_device, gpu}, {}); }),
        HasSubstr("must not depend on __CUDA_ARCH__"));
}

TEST_F(Compile, MakesAChildLaunchRelocatable) {
    const Source source{"test.cu", "__global__ void child(int n) {}\n"
                                   "__global__ void parent(int n) { child<<<1, 1>>>(n); }"};
    const CompiledCode program = compile_for(gpu, source);
    EXPECT_TRUE(program.is_relocatable && program.needs_device_runtime);
    EXPECT_EQ(to_string(find_kernel(program.signatures, "parent")), "parent(int n)");
    const CompiledCode cubin = read_program(code_of(program), "parent.cubin");
    EXPECT_TRUE(cubin.is_relocatable && cubin.needs_device_runtime);
}

TEST_F(Compile, LeavesExternalFunctionsToTheLinker) {
    const CompiledCode program =
        compile_text("extern __device__ int f(); __global__ void k(int* p) { *p = f(); }",
                     {.flags = {"-rdc=true"}});
    EXPECT_TRUE(program.is_relocatable);
    EXPECT_FALSE(program.needs_device_runtime);
    EXPECT_TRUE(read_program(code_of(program), "k.ptx").is_relocatable);
}

TEST_F(Compile, KeepsWarningsInTheLog) {
    EXPECT_THAT(compile_text("__global__ void k() {\nint unused;\n}").log,
                HasSubstr("test.cu(2): warning"));
}

TEST_F(Compile, RefusesBadOptionsByName) {
    const auto with_flag = [](const char* flag) {
        return [=] { compile_for(gpu, empty_kernel, {.flags = {flag}}); };
    };
    EXPECT_THAT(refusal(Status::compile, with_flag("--invented")), HasSubstr("--invented"));
    EXPECT_THAT(refusal(Status::argument, with_flag("--pch")), HasSubstr("stale"));
    EXPECT_THAT(refusal(Status::argument, with_flag("-dlto")), HasSubstr("-dlto"));
    EXPECT_THAT(refusal(Status::argument, with_flag("-I")), HasSubstr("needs a value"));
    EXPECT_THAT(refusal(Status::argument, with_flag("-arch=native")), HasSubstr("-arch=native"));
    EXPECT_THAT(refusal(Status::argument, [] { compile(empty_kernel, {}, {}, {}); }),
                HasSubstr("no architecture"));
    EXPECT_THAT(
        refusal(Status::compile,
                [] { compile_for(gpu, empty_kernel, {.instantiations = {"missing<int>"}}); }),
        HasSubstr("missing"));
}

TEST(Passes, FallBackOnPtxBetweenKnownArchitecturesAndRefuseOlderOnes) {
    const std::array known{75, 80, 90};
    const std::vector<Pass> passes = plan_passes(std::array{Target{88, true}}, known, "");
    ASSERT_EQ(passes.size(), 1U);
    EXPECT_EQ(passes[0].architecture, "80");
    EXPECT_TRUE(passes[0].keeps_ptx && !passes[0].keeps_cubin && !passes[0].has_line_info);
    EXPECT_THAT(
        refusal(Status::unsupported, [&] { plan_passes(std::array{Target{61, true}}, known, ""); }),
        HasSubstr("sm_61: this NVRTC starts at sm_75"));
}

} // namespace
} // namespace gx::compiler
