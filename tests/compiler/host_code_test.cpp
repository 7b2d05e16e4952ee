// What setting host code aside must not hide or change. tests/api runs such programs.
#include "compiler/support.hpp"

#include <array>

namespace gx::compiler {
namespace {

using testing::AllOf;

class HostCode : public NeedsNvrtc {
protected:
    static std::string errors_of(const std::string& text, const Options& options = {}) {
        return refusal(Status::compile, [&] { compile_text(text + "\nint main() {}", options); });
    }
};

/// The column of the caret under the first error, counted from 1.
std::size_t column_in(std::string_view message) {
    const std::size_t caret = message.find("^\n");
    return caret - message.rfind('\n', caret) - 2;
}

TEST_F(HostCode, LeavesTheSameCodeAsTheKernelsAlone) {
    const std::string kernel = "__global__ void k(float* p) { *p = sqrtf(*p) * 3; }\n";
    EXPECT_EQ(code_of(compile_for(gpu, {"test.cu", kernel + "#include <iostream>\nint main() {}"})),
              code_of(compile_for(gpu, {"test.cu", kernel})));
}

TEST_F(HostCode, IsNotSoughtInASourceThatCompilesAsWritten) {
    const std::string text = "typedef unsigned long uint32_t;\n"
                             "#if defined(__linux__) || defined(_WIN32)\n#define VALUE 1\n"
                             "#else\n#define VALUE 1234\n#endif\n";
    const CompiledCode program = compile_text(text + value_kernel);
    EXPECT_THAT(program, Stores(1234));
    EXPECT_EQ(program.log, "");
}

TEST_F(HostCode, CannotBeUsedByDeviceCode) {
    EXPECT_THAT(errors_of("float gain = 1;\n__global__ void k(float* p) { *p *= gain; }"),
                AllOf(HasSubstr("test.cu(2): error"), HasSubstr("'gain' is a host variable")));
    EXPECT_THAT(errors_of("int n;\n__global__ void k() { [](auto& x) { x = 1; }(n); }"),
                HasSubstr("test.cu(2): error: identifier \"n\""));
    EXPECT_THAT(errors_of("int f() { return 1; }\n__device__ int g() { return f(); }"),
                AllOf(HasSubstr("test.cu(2): error"), HasSubstr("'f' is a host function")));
    EXPECT_THAT(errors_of("struct S { static int n; };\n__device__ int g() { return S::n; }"),
                AllOf(HasSubstr("test.cu(2): error"), HasSubstr("'n' is a host variable")));
    EXPECT_THAT(errors_of("struct S { S() : n(1) {} int n; };\n__global__ void k() { S s; }"),
                HasSubstr("test.cu(2): error"));
    EXPECT_THAT(errors_of("struct S { S(const S&); };\n__global__ void k(S* p) { S s = *p; }"),
                AllOf(HasSubstr("test.cu(2): error"), HasSubstr("host code")));
    EXPECT_THAT(errors_of("#include <map>\nstruct S { int n;\nstd::map<int, int> all; };\n"
                          "__global__ void k(S* p) { p[1].n = 1; }"),
                HasSubstr("test.cu(3): error"));
}

TEST_F(HostCode, DoesNotStandInTheWayOfWhatIsOnlyDeprecated) {
    EXPECT_THAT(compile_text("struct S { ~S(); }; [[deprecated(\"old\")]] const int n = 1234;\n"
                             "__global__ void k(int* p, S*) { *p = n; }"),
                Stores(1234));
}

TEST_F(HostCode, LeavesATypoAtItsLineAndColumn) {
    const std::string line = "int n; constexpr int two() { return 2; } "
                             "__global__ void k(int* p) { *p = two() + tree; }";
    const std::string message =
        errors_of("#include \"a.h\"", {.headers = {{"a.h", "#if 0\n\n#endif\n" + line}}});
    EXPECT_THAT(message, HasSubstr("a.h(4): error: identifier \"tree\" is undefined"));
    EXPECT_EQ(column_in(message), line.find("tree") + 1);
}

TEST_F(HostCode, HidesNoMistakeInDeviceCode) {
    const std::string base = "struct Base { __host__ __device__ int f() { return 1; } };\n";
    for (const std::string& text : {
             base + "struct S : Base { __host__ __device__ int f() { return tpyo; } };\n"
                    "__global__ void k(int* p) { *p = S().f(); }",
             base + "const int n = 1; namespace a { const int n = tpyo;\n"
                    "__global__ void k(int* p) { *p = n; } }",
             base + "struct S : Base { int f(); }; __device__ int g() { return S().f(); }",
             base + "struct Unused { __device__ int f() { return tpyo; } };",
             base + "template <class T> __global__ void k(T* p) { p->tpyo = 1; }\n"
                    "void start(int* p) { k<<<1, 1>>>(p); }",
             base + "__globl__ void k() {}",
             base + "__global__ void k(int* p) { *p = (1; }",
             base + "static_assert(sizeof(Base) == 2, \"\");",
             base + "#if 1 +\n#endif",
             base + "#error \"Stop.\"",
         }) {
        EXPECT_THAT(errors_of(text), HasSubstr("test.cu(2): ")) << text;
    }
}

TEST_F(HostCode, DoesNotMakeAModuleOfStrayText) {
    EXPECT_THAT(refusal(Status::compile, [] { compile_text("\nno program;"); }),
                HasSubstr("test.cu(2): error"));
}

TEST_F(HostCode, DoesNotExcuseAMissingHeaderOfTheUsers) {
    for (const std::string name : {"\"mine.h\"", "<mine.h>", "\"sub/mine.h\"", "<sub/mine.cuh>"}) {
        EXPECT_THAT(errors_of("#include <iostream>\n#include " + name),
                    AllOf(HasSubstr("test.cu(2)"), HasSubstr("mine."), HasSubstr("is neither")));
    }
}

TEST_F(HostCode, DoesWithoutALibrarysHeaderUnlessItMayMatter) {
    const std::string include = "#include <library/api.h>\n";
    EXPECT_THAT(compile_text(include + value_kernel, {.defines = {"VALUE=1"}}).log,
                HasSubstr("not found, and taken to be for host code: library/api.h"));
    EXPECT_THAT(errors_of(include + value_kernel), HasSubstr("library/api.h"));
    EXPECT_THAT(errors_of(include + "#ifdef USE_DOUBLE\n#endif"),
                HasSubstr("The header 'library/api.h' is neither"));
}

TEST_F(HostCode, FollowsEachArchitecturesBranches) {
    const Source source{"test.cu", "#if __CUDA_ARCH__ >= 900\n__device__\n#endif\n"
                                   "int late = 1;\n__global__ void k() {}"};
    const CompiledCode program = compile(source, {}, std::array{ptx_device, gpu}, {});
    EXPECT_THAT(code_of(program), Not(HasSubstr("late")));
    EXPECT_EQ(find_variable(program.signatures, "late").symbol, "late");
}

TEST_F(HostCode, ReadsAHeaderAfreshEachTimeThatItIsIncluded) {
    const Options options{
        .flags = {"-w", "-D", "SPACE=__device__"},
        .defines = {"PART=\"part.h\""},
        .headers = {{"part.h", "SPACE int NAME() { return 617; }\n#undef NAME\n#undef SPACE"}}};
    const std::string text = "#define NAME near\n#include PART\n"
                             "#define SPACE\n#define NAME far\n#include \"part.h\"\n"
                             "#define VALUE 2 * near()\n";
    EXPECT_THAT(compile_text(text + value_kernel, options), Stores(1234));
}

TEST_F(HostCode, IsCachedButNeverStale) {
    const auto build = [&](const char* header, bool is_as_written = false) {
        const Options options{.headers = {{"a.h", header}}, .is_as_written = is_as_written};
        return compile_text("#include \"a.h\"\n" + value_kernel, options, folder.cache());
    };
    const char* first = "int calls; const int VALUE = 1234;";
    EXPECT_FALSE(build(first).is_from_cache);
    const CompiledCode again = build(first);
    EXPECT_TRUE(again.is_from_cache);
    EXPECT_THAT(again.log, HasSubstr("set aside: calls"));
    EXPECT_THAT(build("int calls; const int VALUE = 4321;"), Stores(4321));
    EXPECT_THAT(refusal(Status::compile, [&] { build(first, true); }), HasSubstr("as written"));
}

TEST_F(HostCode, LeavesItsSpellingsInAModuleFile) {
    const std::string text = R"(
        typedef unsigned char byte;
        namespace image { template <class T, int N = 2> __global__ void k() {} }
        template <class T> void start() { image::k<T, 3><<<1, 1>>>(); }
        template __global__ void image::k<byte>();
        int main() { start<int>(); image::k<byte, 2 + 2><<<1, 1>>>(); })";
    const CompiledCode saved =
        read_program(write_module_file(compile_text(text, {.is_to_be_saved = true})), "k.gxm");
    EXPECT_EQ(saved.signatures.kernels.size(), 3U);
    EXPECT_EQ(find_kernel(saved.signatures, "k<byte>").name, "image::k<unsigned char, 2>");
    EXPECT_EQ(find_kernel(saved.signatures, "k<byte, 2 + 2>").name, "image::k<unsigned char, 4>");
}

} // namespace
} // namespace gx::compiler
