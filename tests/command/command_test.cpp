#include "info.hpp"
#include "json.hpp"
#include "support.hpp"

namespace gx::command::test {
namespace {

TEST(Command, PrintsHelpAndVersion) {
    EXPECT_THAT(output_of({"--help"}), AllOf(HasSubstr("info"), HasSubstr("inspect"),
                                             HasSubstr("bind"), HasSubstr("build")));
    EXPECT_THAT(output_of({"build", "--help"}), HasSubstr("--arch"));
    EXPECT_EQ(output_of({"--version"}), std::string("gx ") + gx_version() + "\n");
}

TEST(Command, NamesWhatIsWrongWithItsArguments) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
        {{}, "Usage"},
        {{"frobnicate"}, "frobnicate"},
        {{"info", "--yaml"}, "--yaml"},
        {{"inspect"}, "FILE"},
        {{"bind", version1}, "--lang"},
        {{"bind", "--lang", "cobol", version1}, "cobol"},
        {{"bind", "--lang", "csharp", "--name", "A{}", version1}, "not an identifier"},
        {{"bind", "--lang", "csharp", "--namespace", "A..B", version1}, "joined by dots"},
        {{"build", "a.cu"}, "--output"},
        {{"build", "a.cu", "-o", "a.gxm", "--arch", "90,fast"}, "'fast' is not an architecture"}};
    for (const auto& [arguments, complaint] : mistakes) {
        EXPECT_THAT(failure_of(exit_usage, arguments), HasSubstr(complaint));
    }
}

TEST(Command, FailsIfItsOutputIsLost) {
    std::ostream full(nullptr);
    std::ostringstream errors;
    EXPECT_EQ(run({"inspect", version1}, full, errors), exit_failure);
    EXPECT_THAT(errors.str(), HasSubstr("could not be written"));
}

TEST(Info, ListsThisMachine) {
    const Json info = Json::parse(output_of({"info", "--json"}));
    ASSERT_EQ(info["devices"].size(), devices().size());
    EXPECT_EQ(info["devices"].back()["id"], devices().back().id);
    EXPECT_EQ(info["nvrtc"]["version"].is_null(), installation().compiler_version == 0);
    EXPECT_EQ(info["driver"]["version"].is_null(), installation().driver_version == 0);
    EXPECT_THAT(output_of({"info"}), HasSubstr("cpu:0"));
}

TEST(Info, SaysWhereThingsAreAndWhatToDo) {
    const gx_installation found{.compiler_version = 12090,
                                .driver_path = "",
                                .driver_problem = "Tried here.\nInstall it.",
                                .compiler_path = "/cuda/nvrtc",
                                .compiler_problem = "",
                                .include_folder = "",
                                .cache_folder = "/cache\xFF",
                                .cache_limit_bytes = 3 << 20};
    std::ostringstream text;
    print_info(found, std::vector{devices().back()}, text);
    EXPECT_THAT(text.str(), AllOf(HasSubstr("Driver: missing\n  Tried here.\n  Install it.\n"),
                                  HasSubstr("NVRTC: 12.9\n  /cuda/nvrtc\n"),
                                  HasSubstr("GX_DEVICE=cpu"), HasSubstr("up to 3 MiB")));
    std::ostringstream bare;
    print_info(found, {}, bare);
    EXPECT_THAT(bare.str(), HasSubstr("this build of gx has no CPU device"));
    std::ostringstream json;
    print_info_json(found, {}, json);
    EXPECT_EQ(Json::parse(json.str())["cache"]["folder"], "/cache\xEF\xBF\xBD");
}

TEST(Inspect, DrawsOffsetsAndPadding) {
    const std::string text = output_of({"inspect", version1});
    EXPECT_THAT(text, HasSubstr("  params[1]      64     1  Mode mode\n"
                                "                 65     7  (padding)\n"
                                "  params[2]      72     8  float* out (a device address)\n"));
    EXPECT_THAT(text, HasSubstr("struct Row: 16 bytes, aligned to 8\n"
                                "  offset  size  field\n"
                                "       0     8  const float* values\n"
                                "       8     4  int count\n"
                                "      12     4  (padding)\n"));
}

TEST(Inspect, GivesTypesThatPointToThemselvesAsJson) {
    const Json document = Json::parse(output_of({"inspect", "--json", version1}));
    const auto type = [&](const Json& index) { return document["types"][index.get<unsigned>()]; };
    const auto is_first = [](const Json& kernel) { return kernel["name"] == "tables::first"; };
    const auto kernel =
        std::find_if(document["kernels"].begin(), document["kernels"].end(), is_first);
    ASSERT_NE(kernel, document["kernels"].end());
    const Json table = type((*kernel)["parameters"][0]["type"]);
    EXPECT_EQ(table["size"], 64);
    EXPECT_EQ(table["fields"][1]["offset"], 16);
    EXPECT_EQ(type(type(table["fields"][3]["type"])["element"]), table);
}

TEST_F(Files, InspectsPtxButCannotBindIt) {
    const std::string file = write("k.ptx", ".version 8.0\n.target sm_75\n.address_size 64\n"
                                            ".entry k(.param .u32 a, .param .f64 b) { ret; }");
    EXPECT_THAT(output_of({"inspect", file}), HasSubstr("params[1]       8     8"));
    EXPECT_THAT(failure_of(exit_failure, {"bind", "--lang", "pascal", file}),
                HasSubstr("Bind the source"));
}

TEST_F(Files, NamesAFileThatIsMissingOrDamaged) {
    EXPECT_THAT(failure_of(exit_failure, {"inspect", path("none.gxm")}), HasSubstr("核"));
    std::string bytes = read(version1);
    EXPECT_EQ(output_of({"inspect", write("ü.gxm", bytes)}), output_of({"inspect", version1}));
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_THAT(failure_of(exit_failure, {"inspect", write("bad.gxm", bytes)}),
                HasSubstr("bad.gxm"));
    EXPECT_THAT(failure_of(exit_failure, {"inspect", "-DX", version1}), HasSubstr("need a .cu"));
}

TEST_F(Sources, InspectShowsBitFieldsUnionsAndEnums) {
    const std::string source = write("cell.cu", R"(enum Mode { slow, fast = 4 };
        struct Cell { unsigned a : 1, b : 3; union { float f; Mode mode; }; };
        __global__ void take(Cell cell) {})");
    EXPECT_THAT(output_of({"inspect", source}), HasSubstr("     0.1        unsigned int b : 3\n"
                                                          "       4     4  float f\n"
                                                          "       4     4  Mode mode\n"));
    EXPECT_THAT(output_of({"inspect", source}), HasSubstr("  slow = 0\n  fast = 4\n"));
    const Json types = Json::parse(output_of({"inspect", "--json", source}))["types"];
    const Json parts = types[0]["parts"];
    EXPECT_EQ(parts[1]["bit_count"], 3);
    EXPECT_EQ(types[parts[3]["type"].get<unsigned>()]["enumerators"]["fast"], 4);
}

TEST_F(Sources, BuildsAModuleThatRuns) {
    write("factor.h", "#define FACTOR (BASE + 1)");
    const std::string source = write("scale.cu", R"(#include <factor.h>
        template <class T> __global__ void scale(T* x) { int unused; *x *= FACTOR; })");
    const Outcome built =
        gx({"build", "-DBASE=2", "-I", path(""), "--instantiate", "scale<int>", "--arch",
            "sm_80,90", "--nvrtc=--use_fast_math", source, "-o", path("scale.gxm")});
    ASSERT_EQ(built.status, 0) << built.errors;
    EXPECT_THAT(built.errors, HasSubstr("unused"));
    EXPECT_THAT(read(path("scale.gxm")), HasSubstr("\177ELF"));

    const Context gpu;
    const Buffer<int> x = gpu.upload(std::array{5});
    gpu.load_file(folder / "scale.gxm")["scale"].launch(Grid(1, 1), x);
    EXPECT_EQ(x.to_vector().front(), 15);
}

TEST_F(Sources, AreKnownByTheirExtensionInAnyCase) {
    const std::string source = write("K.CU", "__global__ void shout(int loudness) {}");
    EXPECT_THAT(output_of({"inspect", source}), HasSubstr("loudness"));
    EXPECT_THAT(failure_of(exit_failure, {"build", source, "-o", path("other.Cuh")}),
                HasSubstr("would replace source"));
}

bool has_nvrtc_12() {
    const char* const tools = std::getenv("GX_TOOLS");
    return tools != nullptr && std::filesystem::exists(path_of(tools) / "cuda-12.9");
}

TEST_F(Sources, AreBuiltByTheNvrtcThatKnowsEveryArchitecture) {
    const Outcome built = gx(
        {"build", write("k.cu", "__global__ void k() {}"), "--arch", "61,86", "-o", path("k.gxm")});
    if (built.status != 0 && !has_nvrtc_12()) {
        GTEST_SKIP() << "sm_61 needs NVRTC 12, which scripts/setup installs.";
    }
    ASSERT_EQ(built.status, 0) << built.errors;
    const std::string image = read(path("k.gxm"));
    EXPECT_LT(image.find("\177ELF"), image.rfind("\177ELF")) << "It should hold two cubins.";
}

TEST_F(Sources, AFailedBuildLosesNothing) {
    const std::string text = "__global__ void k() {}";
    const std::string good = write("good.cu", text);
    const std::string old = write("old.gxm", "old");
    const auto failure = [](const std::string& source, const std::string& output) {
        return failure_of(exit_failure, {"build", source, "-o", output});
    };
    EXPECT_THAT(failure(write("bad.cu", "\nnonsense"), old), HasSubstr("bad.cu(2)"));
    EXPECT_THAT(failure_of(exit_failure, {"build", good, "-o", old, "--arch", "11"}),
                HasSubstr("11"));
    EXPECT_THAT(failure(good, good), HasSubstr("would replace source"));
    EXPECT_THAT(failure(good, path("none/k.gxm")), HasSubstr("Cannot write"));
    EXPECT_THAT(failure(good, path("")), HasSubstr("Cannot write"));
    EXPECT_EQ(read(old), "old");
    EXPECT_EQ(read(good), text);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 3);
}

TEST_F(Sources, SaysHowToGetATemplateKernel) {
    const std::string source = write("t.cu", "template <class T> __global__ void k(T) {}");
    EXPECT_THAT(output_of({"inspect", source}), HasSubstr("--instantiate"));
    EXPECT_THAT(failure_of(exit_failure, {"bind", "--lang", "csharp", source}),
                HasSubstr("--instantiate"));
}

} // namespace
} // namespace gx::command::test
