#include "support.hpp"

#include <fstream>
#include <random>

namespace gx::test {
namespace {

using Modules = ApiTest;
using Compiling = CompilingTest;

constexpr std::string_view store_ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry store(.param .u64 out, .param .f32 value, .param .u32 index) {
    .reg .b64 %address;
    .reg .f32 %value;
    ld.param.u64 %address, [out];
    ld.param.f32 %value, [value];
    st.global.f32 [%address], %value;
    ret;
})";

std::string store_ptx_with(std::string_view old_text, std::string_view new_text) {
    std::string text(store_ptx);
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

/// Source that no cache has seen.
std::string unseen(const std::string& source) {
    return source + "// " + std::to_string(std::random_device()()) + "\n";
}

int result_of(const Kernel& kernel) {
    std::array<int, 1> out{};
    kernel.run(one_thread, out);
    return out[0];
}

TEST_F(Modules, SignaturesShowNamesTypesAndLayouts) {
    const Kernel kernel = kernels["do_job"];
    const gx_signature& signature = kernel.signature();
    EXPECT_STREQ(signature.text, "do_job(const Job* job)");
    EXPECT_EQ(signature.level, GX_SIGNATURE_FULL);
    const gx_layout& pointer = *signature.parameters[0].layout;
    EXPECT_EQ(pointer.element_is_const, 1U);
    ASSERT_EQ(pointer.element->field_count, 3U);
    const gx_member& scale = pointer.element->fields[2];
    EXPECT_STREQ(scale.name, "scale");
    EXPECT_EQ(scale.offset, 16U);
    EXPECT_EQ(scale.layout->number, GX_TYPE_FLOAT32);
    EXPECT_THAT(std::vector(kernels.kernels().begin(), kernels.kernels().end()),
                testing::Contains(&signature));
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, kernels["daxpy"], "saxpy(int n");
}

TEST_F(Modules, VariablesAreReadAndWrittenByName) {
    kernels.write("weights", std::array<float, 3>{1, 2, 3});
    const auto out = cell(0.0F);
    kernels["weigh"].launch(one_thread, out);
    EXPECT_EQ(value_of(out), 321);
    EXPECT_EQ(kernels.read<int>("stats::launches"), 41);
    kernels.symbol<float>("weights").slice(1, 1).fill(5);
    EXPECT_THAT((kernels.read<std::array<float, 3>>("weights")), ElementsAre(1, 5, 3));
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels.write("weights", 1.0), "12 bytes", "8 were");
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, kernels.read<int>("absent"), "weights");
}

TEST_F(Modules, PtxGetsTheChecksThatItCanBear) {
    const Kernel store = gpu.load(store_ptx)["store"];
    EXPECT_EQ(store.signature().level, GX_SIGNATURE_KINDS);
    std::array<float, 1> out{};
    store.run(one_thread, out, 3, std::size_t{0});
    EXPECT_EQ(out[0], 3);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, store.run(one_thread, out, 3, 0.5), "argument 3", "integer");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, store.run(one_thread, out, 3), "takes 3");
}

TEST_F(Modules, BadImagesSayWhatIsWrong) {
    EXPECT_THROW(gpu.load(store_ptx_with("ret;", "frobnicate.b32 %value;")), Error);
    EXPECT_THAT(gx_last_error(), AllOf(HasSubstr("frobnicate"), HasSubstr("11")));
    const std::string own = std::to_string(gpu.info().architecture);
    EXPECT_REFUSED(GX_ERROR_COMPILE, gpu.load(store_ptx_with("sm_75", "sm_999")), "999",
                   own.c_str());
    EXPECT_REFUSED(GX_ERROR_IO, gpu.load_file("absent.ptx"), "absent.ptx");
}

TEST_F(Modules, AModuleFileOfTheFirstFormatLoads) {
    const Module module = gpu.load_file("tests/data/version1.gxm");
    ASSERT_FALSE(module.kernels().empty());
    for (const gx_signature* signature : module.kernels()) {
        EXPECT_EQ(module[signature->symbol].signature().level, GX_SIGNATURE_FULL);
    }
}

TEST_F(Compiling, TakesDefinesHeadersAndTemplates) {
    const Module module = gpu.compile(
        R"(#include "base.h"
           template <int N> __global__ void sum(int* out) { int unused; *out = base + EXTRA + N; })",
        {.defines = {"EXTRA=20"},
         .headers = {{"base.h", "constexpr int base = 100;"}},
         .instantiations = {"sum<3>", "sum<4>"}});
    EXPECT_EQ(result_of(module["sum<3>"]), 123);
    EXPECT_THAT(std::string(module.log()), HasSubstr("unused"));
    EXPECT_REFUSED(GX_ERROR_NOT_FOUND, module["sum"], "sum<3>", "sum<4>");
    EXPECT_REFUSED(GX_ERROR_COMPILE, gpu.compile("\nnonsense here", {.name = "mine.cu"}),
                   "mine.cu(2)");
}

TEST_F(Compiling, TheCacheFollowsAnEditedHeader) {
    const auto folder = std::filesystem::path(testing::TempDir()) /
                        ("gx-" + std::to_string(std::random_device()()));
    std::filesystem::create_directories(folder);
    std::ofstream(folder / "main.cu") << unseen(R"(#include "value.h"
        __global__ void get(int* out) { *out = VALUE; })");
    for (const int value : {1, 2}) {
        std::ofstream(folder / "value.h") << "#define VALUE " << value;
        EXPECT_FALSE(gpu.compile_file(folder / "main.cu").is_from_cache());
        const Module again = gpu.compile_file(folder / "main.cu");
        EXPECT_TRUE(again.is_from_cache());
        EXPECT_EQ(result_of(again["get"]), value);
    }
    EXPECT_FALSE(gpu.compile_file(folder / "main.cu", {.use_cache = false}).is_from_cache());
    std::filesystem::remove_all(folder);
}

TEST_F(Compiling, LinkedModulesAreCachedAndKeepTheirSignatures) {
    const std::vector inputs = {
        LinkInput::source("caller.cu", "__device__ int twice(int);"
                                       "__global__ void call(int* out) { *out = twice(21); }"),
        LinkInput::source("callee.cu", unseen("__device__ int twice(int x) { return 2 * x; }")),
        LinkInput::image("store.ptx", std::string(store_ptx))};
    EXPECT_FALSE(gpu.link(inputs).is_from_cache());
    const Module module = gpu.link(inputs);
    // What the stand-in links is no cubin, so the cache takes it for damaged.
    EXPECT_EQ(module.is_from_cache(), !is_stand_in());
    EXPECT_EQ(result_of(module["call"]), 42);
    EXPECT_STREQ(module["call"].signature().text, "call(int* out)");
    EXPECT_EQ(module["store"].signature().level, GX_SIGNATURE_KINDS);
    EXPECT_REFUSED(GX_ERROR_COMPILE, gpu.link({inputs[0]}), "twice");
}

TEST_F(Compiling, TakesTheBytesOfSourceInAnyEncoding) {
    const std::u16string source = u"__global__ void get(int* out) { *out = 7; }";
    EXPECT_EQ(result_of(gpu.compile_bytes(std::as_bytes(std::span(source)))["get"]), 7);
}

TEST_F(Compiling, AKernelThatLaunchesKernelsJustWorks) {
    const Module module = gpu.compile(R"(
        __global__ void child(int* out) { atomicAdd(out, 1); }
        __global__ void parent(int* out) { child<<<2, 3>>>(out); })");
    EXPECT_EQ(result_of(module["parent"]), 6);
}

TEST_F(Compiling, AProgramIsBuiltWithNoDeviceAndLoadsWithItsSignatures) {
    const std::array<std::uint32_t, 1> hopper = {90};
    const Program program = Program::build("examples/kernels/saxpy.cu", {}, hopper);
    ASSERT_EQ(program.kernels().size(), 1U);
    const Kernel saxpy = gpu.load(program.image())["saxpy"];
    EXPECT_STREQ(saxpy.signature().text, program.kernels()[0]->text);
    std::vector<float> y = {1};
    saxpy.run(one_thread, 1, 2, std::vector{3.0F}, y);
    EXPECT_EQ(y[0], 7);
    const std::array<std::uint32_t, 1> unknown = {12};
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, Program::build("examples/kernels/saxpy.cu", {}, unknown),
                   "sm_12");
}

TEST_F(Compiling, ACubinGetsItsSizesChecked) {
    if (is_stand_in()) {
        GTEST_SKIP() << "The stand-in driver runs no machine code.";
    }
    const std::array architecture = {gpu.info().architecture};
    const Program program = Program::build("examples/kernels/saxpy.cu", {}, architecture);
    const std::string_view file(reinterpret_cast<const char*>(program.image().data()),
                                program.image().size());
    const std::string_view cubin = file.substr(file.find("\177ELF"));
    if (!is_gpu()) {
        EXPECT_REFUSED(GX_ERROR_UNSUPPORTED, gpu.load(cubin), "PTX");
        return;
    }
    const Kernel saxpy = gpu.load(cubin)["saxpy"];
    EXPECT_EQ(saxpy.signature().level, GX_SIGNATURE_SIZES);
    std::vector<float> y = {1};
    saxpy.run(one_thread, 1, 2.0F, std::vector{3.0F}, y);
    EXPECT_EQ(y[0], 7);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, saxpy.run(one_thread, 1, 2.0, y, y), "argument 2", "4 bytes");
}

} // namespace
} // namespace gx::test
