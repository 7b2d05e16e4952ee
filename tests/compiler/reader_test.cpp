#include "compiler/reader/launchers.hpp"
#include "compiler/reader/selection.hpp"
#include "compiler/support.hpp"

#include <ctime>

namespace gx::compiler {
namespace {

std::string spaced(const Code& code) {
    std::vector<std::string_view> words;
    for (const Token& token : code.tokens()) {
        words.push_back(token.text);
    }
    return join(words, " ");
}

std::string expanded(const std::string& text) {
    return spaced(Code(text, ""));
}

std::string device_text_of(const std::string& text) {
    const Code code(text, "");
    const Outline outline = read_outline(code);
    select_launchers(code, outline);
    return select_device_code(code, outline, {}).apply();
}

/// The kept tokens of `text`, when a kernel names `used`.
void expect_kept(const std::string& text, const std::string& used, const std::string& kept) {
    const std::string kernel = "\n__global__ void k() { " + used + "; }";
    EXPECT_EQ(expanded(device_text_of(text + kernel)), expanded(kept + kernel)) << text;
}

TEST(Macros, ExpandAsThePreprocessorDoes) {
    EXPECT_EQ(expanded("#define A B + A\n#define B A\nA"), "A + A");
    EXPECT_EQ(expanded("#define F(x) [x]\n#define G F\nG(G(1)) F"), "[ [ 1 ] ] F");
    EXPECT_EQ(expanded("#define J(a, b) a##b\n#define N 1\nJ(x, N) J(, N) J(x,)"), "xN 1 x");
    EXPECT_EQ(expanded("#define S(x) #x\nS(a+ \"b\")"), R"("a+ \"b\"")");
    EXPECT_EQ(expanded("#define P(f, ...) p(f, ##__VA_ARGS__)\nP(1) P(1, (2, 3), 4)"),
              "p ( 1 ) p ( 1 , ( 2 , 3 ) , 4 )");
    EXPECT_EQ(expanded("#define O(...) 0 __VA_OPT__(+ (1))\nO() O(x)"), "0 0 + ( 1 )");
    EXPECT_EQ(expanded("#define N (1)\nN\n#undef N\nN // \\\nN"), "( 1 ) N");
}

TEST(Macros, ThatDoubleWithoutEndAreRefused) {
    std::string text = "#define M0 x\n";
    for (int level = 1; level <= 60; ++level) {
        text += concat("#define M", level, " M", level - 1, " M", level - 1, '\n');
    }
    EXPECT_THAT(refusal(Status::compile, [&] { expanded(text + "M60"); }), HasSubstr("too much"));
}

TEST(Reader, DropsEachFormOfHostCode) {
    for (const char* text : {
             "static inline int f(int (*g)(int) = nullptr) noexcept { return '}'; }",
             "template <int N, bool B = N < 3> auto f() -> X<(N > 1)> { return {}; }",
             "S::S(int n) try : a{n}, b<int>(n) { } catch (...) { } S::~S() = default;",
             "std::ostream& operator<<(std::ostream& out, S f) { return out; }",
             "bool operator<(A f, A b); void* operator new[](size_t);",
             "const char* f = R\"x(\" }; )\" )x\", *g;",
             "int (*f)(int) = [](int n) { return n; }; dim3 g(1'000, 2); extern const int f;",
             "struct S* f(struct S s) { return 0; } struct { int n; } h; int (f)(int) {}",
             "TEST(Suite, f) { } EXPORT_MODULE(f)",
         }) {
        expect_kept(text + std::string(" int last;"), "f", "");
    }
}

TEST(Reader, KeepsWhatDeviceCodeNames) {
    const std::string kept = "typedef float real; template <class T> using Row = T[4]; "
                             "enum class E : int { a, b }; typedef struct { Row<real> r; } S; "
                             "typedef void (*Call)(S*); namespace cg = groups;";
    expect_kept(kept + "struct Other { int n; }; using std::cout;", "Call, E::b, cg", kept);
    expect_kept("static struct S { int n; } s = {1}, *p;", "S", "struct S { int n; };");
    expect_kept("namespace a { int n; const int m = 1; }", "m",
                "namespace a { constexpr const int m = 1; }");
    expect_kept("struct S { void f() {} friend void g(S); static int n; int m = 1; };", "S",
                "struct S { int m = 1; };");
    expect_kept("struct S { int n; }; const int n = 1;", "s.n", "");
    expect_kept("__attribute__((device)) int n; int m;", "", "__attribute__((device)) int n;");
}

TEST(Reader, LeavesLinesColumnsAndDirectivesInPlace) {
    EXPECT_EQ(device_text_of("void f() {\n#define N 1\n#pragma unroll\n\"é\"; } __device__ int n;"),
              "          \n#define N 1\n              \n       __device__ int n;");
}

TEST(Reader, TakesTimeInLineWithTheText) {
#ifdef _WIN32
    GTEST_SKIP() << "Windows' clock() counts the time that other processes take too.";
#endif
    const auto seconds_for = [](const std::string& start, const std::string& part, int count) {
        std::string text = "template <class T> __global__ void k0() { C0; }" + start;
        for (int number = 0; number < count; ++number) {
            for (const char letter : part) {
                text += letter == '@'   ? concat(number)
                        : letter == '$' ? concat(number + 1)
                                        : std::string(1, letter);
            }
        }
        const std::clock_t before = std::clock();
        attempt([&] { device_text_of(text); });
        return static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
    };
    const std::initializer_list<std::pair<std::string, std::string>> shapes{
        {"", "const int C@ = C$; template <class T> void k$() { k@<T><<<1, 1>>>(); } "},
        {"int n = ", "a < "},
        {"", "namespace n { struct S { "},
        {"struct C0 ", "a::"},
        {"", "namespace a "},
        {"", "f(x) "},
    };
    // Ten times the size costs a hundred times as much if the work is quadratic.
    for (const auto& [start, part] : shapes) {
        const double usual = std::max(seconds_for(start, part, 1000), 0.002);
        EXPECT_LT(std::min(seconds_for(start, part, 10'000), seconds_for(start, part, 10'000)),
                  40 * usual)
            << part;
    }
}

} // namespace
} // namespace gx::compiler
