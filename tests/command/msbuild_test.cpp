// scripts/checks/packages runs this step under MSBuild. These tests need no SDK.
#include "msbuild/class_names.hpp"
#include "msbuild/messages.hpp"
#include "support.hpp"

namespace gx::command::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

std::vector<std::string> classes_of(const std::vector<std::string>& lines) {
    std::vector<std::string> names;
    for (const msbuild::Item& item : msbuild::read_project(lines).items) {
        names.push_back(item.full_name());
    }
    return names;
}

std::string refusal_of(const std::vector<std::string>& lines) {
    try {
        msbuild::read_project(lines);
    } catch (const msbuild::ItemError& error) {
        return error.file + ": " + error.what();
    }
    return "accepted";
}

TEST(ClassNames, ComeFromAnyFilesName) {
    EXPECT_THAT(classes_of({"namespace My-App.2", "kernel a\\box-blur.v2.cu", "kernel class.cu",
                            "kernel 3d.cu", "kernel édge größe.cu", "kernel 模糊 — шум.cu",
                            "kernel \";}.cu"}),
                ElementsAre("My_App._2.BoxBlurV2Module", "My_App._2.ClassModule",
                            "My_App._2.Item3dModule", "My_App._2.ÉdgeGrößeModule",
                            "My_App._2.模糊ШумModule", "My_App._2.ItemModule"));
}

TEST(ClassNames, TakeAsManyFoldersAsTellFilesApart) {
    EXPECT_THAT(classes_of({"kernel k/cpu/x/blur.cu", "kernel k/gpu/x/blur.cu", "kernel k/Blur.cu",
                            "kernel ../far/blur.cu", "Link near/blur.cu", "kernel k/x/edge.cu",
                            "kernel k/x/edge.cu", "kernel edge.cu", "Namespace Other"}),
                ElementsAre("CpuXBlurModule", "GpuXBlurModule", "KBlurModule", "NearBlurModule",
                            "EdgeModule", "Other.EdgeModule"));
}

TEST(Metadata, ThatCannotBeRightIsRefusedAtItsItem) {
    EXPECT_THAT(refusal_of({"kernel a-b.cu", "kernel a_b.cu"}), HasSubstr("a_b.cu: a_b.cu would"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "kernel a.cu", "Defines X"}), HasSubstr("use Update"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "ClassName A{}"}), HasSubstr("not an identifier"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "ClassName A.B"}), HasSubstr("item's Namespace"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "Namespace ../B"}), HasSubstr("joined by dots"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "Architectures 86, 8.9"}), HasSubstr("'8.9'"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "Access private"}), HasSubstr("internal or public"));
    EXPECT_THAT(refusal_of({"kernel a.cu", "Defines A", "  B"}), HasSubstr("semicolons"));
}

TEST(BuildMessages, AreOneLineEachWithNoQuotedCode) {
    std::ostringstream out;
    msbuild::report_failure("k.cu", R"log(Cannot compile k.cu. Some advice.
a (1)/h.cuh(3): warning #177-D: variable "u" was declared but never referenced
  int u; puts("x(1): error: y");
      ^

Remark: The warnings can be suppressed with "-diag-suppress <warning-number>"

k.cu(1): catastrophic error: no good
  return x.y;
         ^
          detected during instantiation of "T f(T)" at line 2

__nv_name_map(2): error: identifier "zz" is undefined
ptxas fatal   : Unresolved extern function
2 errors detected in the compilation of "k.cu".)log",
                            out);
    const auto at = [](const char* file, const char* rest) {
        return detail::utf8(fs::absolute(file).lexically_normal()) + rest;
    };
    EXPECT_THAT(
        split(out.str(), "\n"),
        ElementsAre(at("a (1)/h.cuh",
                       "(3): warning NVRTC0177: variable \"u\" was declared but never referenced"),
                    at("k.cu",
                       "(1): error GX1001: no good; detected during instantiation of \"T f(T)\" at "
                       "line 2. Some advice."),
                    at("k.cu", ": error GX1001: In Instantiations: identifier \"zz\" is undefined"),
                    at("k.cu", ": error GX1001: Unresolved extern function")));
}

class BuildStep : public Sources {
protected:
    BuildStep() {
        fs::create_directory(folder / "out");
        fs::create_directory(folder / "include");
        write("include/gain.cuh", "constexpr int gain = 2;");
        write("a.cu", "#include \"gain.cuh\"\n__global__ void a(int* x) { *x = gain; }");
        write("b.cu", "__global__ void b() {}");
    }

    std::string item(const std::string& file) const {
        return "kernel " + path(file) + "\nArchitectures ptx\nIncludeFolders " + path("include") +
               "\n";
    }

    Outcome build(const std::string& project) const {
        return gx({"msbuild", write("out/project.txt", project)});
    }

    /// The classes whose sources a build compiles, which must succeed.
    std::vector<std::string> compiled_by(const std::string& project) const {
        const Outcome outcome = build(project);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.errors;
        std::vector<std::string> classes;
        for (const std::string& line : split(outcome.out, "\n")) {
            if (line.starts_with("Compiling ")) {
                classes.push_back(line.substr(line.rfind(' ') + 1));
            }
        }
        return classes;
    }

    const std::string both = item("a.cu") + item("b.cu");
};

TEST_F(BuildStep, CompilesOnlyWhatHasChanged) {
    EXPECT_THAT(compiled_by(both), ElementsAre("AModule", "BModule"));
    EXPECT_THAT(compiled_by(both), IsEmpty());
    EXPECT_THAT(read(path("out/inputs.txt")), HasSubstr("gain.cuh\n"));

    const auto saved = fs::last_write_time(folder / "include/gain.cuh");
    write("include/gain.cuh", "constexpr int gain = 3;");
    fs::last_write_time(folder / "include/gain.cuh", saved);
    EXPECT_THAT(compiled_by(both), ElementsAre("AModule"));
    write("gain.cuh", "constexpr int gain = 4; // It hides the other.");
    EXPECT_THAT(compiled_by(both), ElementsAre("AModule"));
    fs::remove(folder / "gain.cuh");
    EXPECT_THAT(compiled_by(both), ElementsAre("AModule"));

    EXPECT_THAT(compiled_by(both + "Defines X\n"), ElementsAre("BModule"));
    write("out/AModule.gxm", "damaged");
    fs::remove(folder / "out/BModule.g.cs");
    EXPECT_THAT(compiled_by(both + "Defines X\nAccess internal\n"), ElementsAre("AModule"));
    EXPECT_THAT(read(path("out/BModule.g.cs")), HasSubstr("internal sealed partial class BModule"));
}

TEST_F(BuildStep, FollowsAHeaderThatAMacroNames) {
    const std::string project = item("b.cu") + "Defines HEADER=\"gain.cuh\"\n";
    write("b.cu", "#include HEADER\n__global__ void b(int* x) { *x = gain; }");
    compiled_by(project);
    EXPECT_THAT(compiled_by(project), IsEmpty());
    write("include/gain.cuh", "constexpr int gain = 3;");
    EXPECT_THAT(compiled_by(project), ElementsAre("BModule"));
}

TEST_F(BuildStep, KeepsFailingUntilTheSourceIsMendedAndKeepsItsLastClass) {
    compiled_by(both);
    fs::remove(folder / "include/gain.cuh");
    write("b.cu", "\n__global__ void b() { oops; }");
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Outcome outcome = build(both);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.out, AllOf(HasSubstr("a.cu(1): error GX1001: cannot open"),
                                       HasSubstr("b.cu(2): error GX1001: identifier \"oops\"")));
    }
    EXPECT_THAT(read(path("out/BModule.g.cs")), HasSubstr("void B("));

    write("b.cu", "__global__ void c() {}");
    EXPECT_THAT(compiled_by(item("b.cu")), ElementsAre("BModule"));
    EXPECT_THAT(read(path("out/BModule.g.cs")), HasSubstr("void C("));
    EXPECT_FALSE(fs::exists(folder / "out/AModule.g.cs") || fs::exists(folder / "out/AModule.gxm"));
    EXPECT_THAT(build(item("absent.cu")).out, HasSubstr("absent.cu: error GX1001: Cannot read"));
}

TEST_F(BuildStep, RepeatsWarningsUntilTheyAreTakenAwayOrMended) {
    write("a.cu", "template <class T> __global__ void a(T* x) {}");
    write("b.cu", "__global__ void b() { int unused; }");
    compiled_by(both);
    EXPECT_THAT(build(both).out,
                AllOf(HasSubstr("a.cu: warning GX1004"), HasSubstr("b.cu(1): warning NVRTC0177"),
                      Not(HasSubstr("Compiling"))));
    fs::remove(folder / "out/AModule.warnings");
    write("b.cu", "__global__ void b() {}");
    EXPECT_THAT(build(both).out, Not(HasSubstr("warning")));
}

TEST_F(BuildStep, SharesOnlyTheStructsThatAreTheSameAllTheWayDown) {
    const std::string rest = "struct Outer { Inner inner; }; struct Same { int n; };"
                             "__global__ void k(Outer outer, Same same) {}";
    write("a.cu", "struct Inner { int x; };" + rest);
    write("b.cu", "struct Inner { float x; };" + rest);
    compiled_by(both);
    EXPECT_THAT(read(path("out/GxSharedTypes.g.cs")),
                AllOf(HasSubstr("struct Same"), Not(HasSubstr("Outer")), Not(HasSubstr("Inner"))));
    EXPECT_THAT(read(path("out/BModule.g.cs")),
                AllOf(HasSubstr(": global::GxSharedTypes"), HasSubstr("struct Outer"),
                      Not(HasSubstr("struct Same"))));

    compiled_by(item("b.cu"));
    EXPECT_FALSE(fs::exists(folder / "out/GxSharedTypes.g.cs"));
    EXPECT_THAT(read(path("out/BModule.g.cs")), HasSubstr("struct Same"));
}

} // namespace
} // namespace gx::command::test
