// scripts/checks/packages compiles and runs what `gx bind` prints. These tests need no SDK.
#include "binding.hpp"
#include "inspect.hpp"
#include "names.hpp"
#include "support.hpp"

namespace gx::command::test {
namespace {

const std::string awkward = "tests/packages/bind/awkward.cu";

void expect_lines(const std::string& code, std::initializer_list<const char*> lines) {
    for (const char* line : lines) {
        EXPECT_THAT(code, HasSubstr(line));
    }
}

TEST(Bind, MirrorsLayoutsInCSharp) {
    expect_lines(output_of({"bind", "--lang", "csharp", "--namespace", "My.lock", version1}),
                 {"namespace My.@lock", "class Version1Module", "Size = 64)]",
                  "[FieldOffset(0)] public Gx.DevicePointer rows;",
                  "[FieldOffset(16)] public Gx.Float4 weights;",
                  "[FieldOffset(32)] public ShortArray3Array2 shape;", "public struct Row",
                  "TablesFirst(in Gx.Grid grid, Table table, byte mode, PointerTo<float> @out)",
                  "FillInt(in Gx.Grid grid, PointerTo<int> @out, int value)"});
}

TEST(Bind, MirrorsLayoutsInPascal) {
    expect_lines(output_of({"bind", "--lang", "pascal", "--name", "Tables", version1}),
                 {"unit Tables;", "TTables = record", "TInt16Array3 = array[0..2] of Int16;",
                  "TPadding8To15 = array[8..15] of Byte;",
                  "    Padding: TPadding8To15;\n    weights: TGxFloat4;\n",
                  "    count: Int32;\n    Padding: TPadding12To15;\n  end;",
                  "const &out: TPointerTo<Single>"});
    EXPECT_THAT(output_of({"bind", "--lang", "pascal", version1}), Not(HasSubstr(": array[")));
}

TEST_F(Sources, BindSetsHostCodeAsideAndKeepsItsNamesForAddresses) {
    const std::string file = write("k.cu", R"(
        __device__ float sq(float x) { return x * x; }
        template <float (*F)(float)> __global__ void apply(float* x) { *x = F(*x); }
        int main() { apply<sq><<<1, 1>>>(nullptr); })");
    expect_lines(output_of({"bind", "--lang", "csharp", file}),
                 {" Z5applyIXadLZ2sqfEEEvPf(in Gx.Grid grid"});
    EXPECT_THAT(failure_of(1, {"bind", "--lang", "csharp", "--as-written", file}),
                HasSubstr("as written"));
}

TEST_F(Sources, BindGivesEachKernelAndTypeANameOfItsOwn) {
    if (*installation().include_folder == '\0') {
        GTEST_SKIP() << "The toolkit's headers are not installed.";
    }
    expect_lines(output_of({"bind", "--lang", "pascal", awkward}),
                 {"procedure &Begin(", "procedure Store(", "procedure Store_2(",
                  "procedure TwiceInt(", "procedure TwiceFloat(", "procedure Create_2(",
                  "TPoint = packed", "TPoint_2 = packed", "    &type: ", "    Value_3: "});
}

TEST(Bind, NamesTypesAlikeWhetherOrNotNvrtcTellsTheirScopes) {
    EXPECT_EQ(unqualified("const a::b::Pair<c::Key, int>*"), "const Pair<Key, int>*");
    EXPECT_EQ(unqualified("(anonymous namespace)::Tree<List<int>>::Node"), "Node");
}

/// A kernel as a forged module file could describe it, with the same text in every name.
class Forged {
public:
    explicit Forged(const char* text, const char* symbol = "k")
        : number_{.kind = GX_LAYOUT_NUMBER, .number = GX_TYPE_INT32, .name = text, .size = 4},
          fields_{{{text, 0, &number_}, {text, 4, &number_}}}, record_{.kind = GX_LAYOUT_STRUCT,
                                                                       .name = text,
                                                                       .size = 8,
                                                                       .fields = fields_.data(),
                                                                       .field_count = 2},
          parameter_{text, 0, &record_},
          kernel_{text, symbol, text, &parameter_, 1, GX_SIGNATURE_FULL} {}

    std::string bound(decltype(print_csharp) print) const {
        std::ostringstream out;
        print(std::array{&kernel_}, {.module = "M"}, out);
        return out.str();
    }

    std::string drawn() const {
        std::ostringstream out;
        print_kernels(std::array{&kernel_}, out);
        return out.str();
    }

private:
    gx_layout number_;
    std::array<gx_member, 2> fields_;
    gx_layout record_;
    gx_member parameter_;
    gx_signature kernel_;
};

std::string without_line_comments(const std::string& code) {
    std::istringstream lines(code);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        kept += line.substr(0, line.find("//")) + '\n';
    }
    return kept;
}

TEST(Bind, TextInNamesNeverBecomesCode) {
    const Forged hostile("a\n}\r*/ \"); b(); '\xE2\x80\xA8{$I c}</d>\xC2\x85\x1B");
    const Forged harmless("a b I c d");
    for (const auto print : {print_csharp, print_pascal}) {
        const std::string code = hostile.bound(print);
        EXPECT_EQ(without_line_comments(code), without_line_comments(harmless.bound(print)));
        EXPECT_TRUE(
            std::ranges::all_of(code, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
    }
    EXPECT_THAT(hostile.bound(print_csharp), Not(HasSubstr("</d>")));
    EXPECT_THAT(hostile.drawn(), AllOf(Not(HasSubstr("\x1B")), Not(HasSubstr("\xC2\x85"))));
}

TEST(Bind, RefusesASymbolThatCouldEndAString) {
    EXPECT_THROW(Forged("k", "k\"]").bound(print_csharp), std::runtime_error);
    EXPECT_THROW(Forged("k", "k']").bound(print_pascal), std::runtime_error);
}

TEST(Bind, KeepsLongNamesWithinDelphisLimits) {
    const std::string name(5000, 'x');
    std::istringstream lines(Forged(name.c_str(), name.c_str()).bound(print_pascal));
    for (std::string line; std::getline(lines, line);) {
        EXPECT_LT(line.size(), line.find("//") == line.npos ? 255U : 1023U);
    }
}

} // namespace
} // namespace gx::command::test
