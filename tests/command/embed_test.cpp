#include "support.hpp"

namespace gx::command::test {
namespace {

namespace fs = std::filesystem;

using Embed = Sources;

const std::string kernel = "#include \"gain.cuh\"\n__global__ void scale(float* x) { *x *= GAIN; }";

TEST_F(Embed, LeavesAnUnchangedFileAlone) {
    const std::vector<std::string> command = {"embed", write("k.cu", kernel), "--arch=ptx", "-o",
                                              path("new/My.Scale.pas")};
    const fs::path unit = path_of(command.back());
    write("gain.cuh", "#define GAIN 2");
    output_of(command);
    EXPECT_THAT(read(command.back()),
                AllOf(HasSubstr("unit My.Scale;"), HasSubstr("Create(const Gpu: IGxContext)")));

    const auto long_ago = fs::last_write_time(unit) - std::chrono::hours(1);
    fs::last_write_time(unit, long_ago);
    const auto as_stored = fs::last_write_time(unit);
    output_of(command);
    write("gain.cuh", "#define GAIN 2 // A comment changes no code.");
    output_of(command);
    write("gain.cuh", "#define GAIN oops");
    EXPECT_THAT(failure_of(1, command), HasSubstr("k.cu(2): error"));
    EXPECT_TRUE(fs::last_write_time(unit) == as_stored);

    write("gain.cuh", "#define GAIN 3");
    output_of(command);
    EXPECT_TRUE(fs::last_write_time(unit) > as_stored);
}

TEST_F(Embed, ReadsAResponseFileAndListsTheHeadersForMake) {
    fs::create_directory(folder / "a $b #c");
    write("a $b #c/gain.cuh", "#define GAIN BY");
    const std::string arguments =
        "\xEF\xBB\xBF--define=BY=2 + 1\r\n\r\n--include=" + path("a $b #c") +
        "\r\n--namespace=a::b\r\n--arch=ptx\r\n" + write("k.cu", kernel);
    output_of({"embed", "@" + write("arguments", arguments), "-o", path("k.hpp"), "--depfile",
               path("k.d")});
    EXPECT_THAT(read(path("k.hpp")),
                AllOf(HasSubstr("namespace a::b {"), HasSubstr("class KModule")));
    EXPECT_THAT(read(path("k.d")), AllOf(HasSubstr("/k.cpp: "), HasSubstr("/k.cu \\\n"),
                                         testing::EndsWith("/a\\ $$b\\ \\#c/gain.cuh\n")));

    write("wide", std::string("\xFF\xFE-\0o\0", 6));
    EXPECT_THAT(failure_of(1, {"embed", "@" + path("wide")}), HasSubstr("UTF-16"));
}

TEST_F(Files, EmbedReplacesNoFileOfTheUsersAndNamesWhatIsWrong) {
    const std::string own = write("k.cpp", "int main() {}");
    EXPECT_THAT(failure_of(1, {"embed", "k.cu", "-o", path("k.hpp")}),
                HasSubstr("k.cpp' was not written by gx embed"));
    EXPECT_EQ(read(own), "int main() {}");
    EXPECT_THAT(failure_of(1, {"embed", "k.cu", "-o", path("k.cs")}), HasSubstr("CudaKernel"));
    EXPECT_THAT(failure_of(1, {"embed", "k.cu", "-o", path("my-k.pas")}), HasSubstr("unit's name"));
    EXPECT_THAT(failure_of(1, {"embed", "k.cu", "-o", path("K.pas"), "--name", "M"}),
                HasSubstr("named after its file"));
}

TEST_F(Sources, BuildGivesUpTheOldestDevicesOnlyForASourceThatNeedsNewerOnes) {
    const std::string file =
        write("k.cu", "__global__ void k(int* x) { *x = __reduce_add_sync(~0u, *x); }");
    const Outcome outcome = gx({"build", file, "--arch=90,80", "-o", path("k.gxm")});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.errors, HasSubstr("needs sm_80 or later"));
    EXPECT_THAT(failure_of(1, {"build", file, "--arch=75,90", "-o", path("k.gxm")}),
                HasSubstr("__reduce_add_sync"));
}

TEST_F(Embed, ByDefaultGivesUpNoDeviceFromTheCpusArchitectureOn) {
    const auto embed = [&](const std::string& statement) {
        const std::string file = write("k.cu", "__global__ void k(int* x) { " + statement + "; }");
        return gx({"embed", file, "-o", path("K.pas")});
    };
    EXPECT_EQ(embed("atomicAdd(reinterpret_cast<double*>(x), 1.0)").status, 0);
    EXPECT_THAT(embed("*x = __reduce_add_sync(~0u, *x)").errors,
                AllOf(HasSubstr("Name the architectures"), HasSubstr("k.cu(1): error")));
    EXPECT_THAT(embed("oops").errors, AllOf(Not(HasSubstr("architectures")), HasSubstr("oops")));
}

} // namespace
} // namespace gx::command::test
