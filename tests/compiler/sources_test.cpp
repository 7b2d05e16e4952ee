#include "compiler/support.hpp"

namespace gx::compiler {
namespace {

using Sources = NeedsNvrtc;

std::string as_utf16(std::string_view ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : ascii) {
        bytes += {letter, '\0'};
    }
    return bytes;
}

const std::string usual_includes = R"(
    #include "cuda_runtime.h"
    #include "device_launch_parameters.h"
    #include <cuda.h>
    #include <assert.h>
    #include <float.h>
    #include <limits.h>
    #include <math.h>
    #include <stdint.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <cassert>
    #include <cfloat>
    #include <climits>
    #include <cmath>
    #include <cstddef>
    #include <cstdint>
    #include <cstdio>
    #include <cstdlib>
    #include <cstring>
)";

const std::string uses_usual_includes = R"(
    static_assert(sizeof(std::uint64_t) == 8 && int8_t(-1) < 0 && UINT32_MAX + 1 == 0, "");
    static_assert(FLT_MAX == 0x1.fffffep127f && FLT_MIN == 0x1p-126f && FLT_EPSILON == 0x1p-23f, "");
    static_assert(DBL_MAX == 0x1.fffffffffffffp1023 && DBL_EPSILON == 0x1p-52, "");
    static_assert(INT_MAX == 0x7FFFFFFF && LONG_MAX == long(~0UL >> 1) && INFINITY > FLT_MAX, "");
    static_assert(M_PI == 0x1.921fb54442d18p1, "");
    __global__ void use(float* x, std::size_t n) {
        assert(n > 0);
        std::memset(x, 0, offsetof(float2, y));
        x[0] = std::isnan(x[1]) ? NAN : std::sqrt(x[1]);
        std::printf("%f", x[0]);
    }
)";

TEST_F(Sources, GiveTheSameCodeHoweverTheyAreSaved) {
    const auto code_from = [&](const std::string& main, const std::string& header) {
        folder.write("value.h", header);
        return code_of(compile_for(ptx_device, read_source(folder.write("main.cu", main))));
    };
    const std::string main = "#include \"value.h\"\r\n" + value_kernel;
    const std::string header = "#define VALUE \\\r\n 1234\r\n";
    const std::string clean =
        code_from("#include \"value.h\"\n" + value_kernel, "#define VALUE 1234");
    EXPECT_THAT(clean, HasSubstr("1234"));
    EXPECT_EQ(code_from("\xEF\xBB\xBF" + main, "\xEF\xBB\xBF" + header), clean);
    EXPECT_EQ(code_from(as_utf16(main), as_utf16(header)), clean);
    EXPECT_EQ(code_from(main + "// \xE9\x1A", header + "// \xE9\r\n\x1A"), clean);
}

TEST_F(Sources, AreNamedInTheLogWithTheirLines) {
    folder.write("sub/bad.h", "\n\nint\xE9 oops; // caf\xE9\n");
    const Source source = read_source(folder.write("main.cu", "#include \"sub\\bad.h\""));
    const std::string message = refusal(Status::compile, [&] { compile_for(ptx_device, source); });
    EXPECT_THAT(message, HasSubstr(platform::to_utf8(folder.path() / "sub" / "bad.h") + "(3)"));
    EXPECT_THAT(message, HasSubstr("// café"));
    EXPECT_THAT(message, Not(HasSubstr("gx.memory")));
}

TEST_F(Sources, FindTheHeaderBesideEachIncluder) {
    folder.write("a/own.h", "#pragma once\nconstexpr int a = 1000;");
    folder.write("a/a.h", "#include \"own.h\"");
    folder.write("b/own.h", "#pragma once\n#include \"../a/own.h\"\nconstexpr int b = 200;");
    folder.write("b/b.h", "#include \"own.h\"");
    folder.write("c/c.h", "constexpr int c = 30;");
    const Path main = folder.write("main.cu", "#include \"a/a.h\"\n#include <b.h>\n#include <c.h>\n"
                                              "#include <m/outer.h>\n" +
                                                  value_kernel);
    const Options options{.flags = {"-I", platform::to_utf8(folder.path() / "c")},
                          .defines = {"VALUE=a + b + c + d"},
                          .include_folders = {folder.path() / "b"},
                          .headers = {{"m/outer.h", "#include \"inner.h\""},
                                      {"m/inner.h", as_utf16("constexpr int d = 4;")}}};
    EXPECT_THAT(compile_for(ptx_device, read_source(main), options), Stores(1234));
}

TEST_F(Sources, MayAskWhetherAHeaderExists) {
    const std::string text = "#if __has_include(\"yes.h\") && !__has_include(\"no.h\")\n"
                             "#define VALUE 1234\n#endif\n" +
                             value_kernel;
    EXPECT_THAT(compile_text(text, {.headers = {{"yes.h", ""}}}), Stores(1234));
}

TEST_F(Sources, MayBePreIncluded) {
    const Path header = folder.write("first.h", as_utf16("#define VALUE 1234"));
    EXPECT_THAT(
        compile_text(value_kernel, {.flags = {"--pre-include=" + platform::to_utf8(header)}}),
        Stores(1234));
}

TEST_F(Sources, DoNotSearchTheCurrentFolder) {
    ASSERT_TRUE(std::filesystem::exists("tests/data/version1.cu"));
    const std::string include = "#include \"tests/data/version1.cu\"";
    for (const std::string& text : {include, std::string("#include \"outer.h\"")}) {
        EXPECT_THAT(refusal(Status::compile,
                            [&] { compile_text(text, {.headers = {{"outer.h", include}}}); }),
                    HasSubstr("The header 'tests/data/version1.cu' is neither beside"));
    }
}

TEST_F(Sources, SufferFromABinaryHeaderOnlyIfItIsIncluded) {
    const std::string text = "#ifdef USE\n#include \"data.h\"\n#endif\n__global__ void k() {}";
    Options options{.headers = {{"data.h", std::string("abc\0def", 7)}}};
    EXPECT_EQ(compile_text(text, options).signatures.kernels.size(), 1U);
    options.defines = {"USE"};
    EXPECT_THAT(refusal(Status::compile, [&] { compile_text(text, options); }),
                HasSubstr("data.h is not text"));
}

TEST_F(Sources, HaveTheUsualIncludes) {
    EXPECT_EQ(compile_text(usual_includes + uses_usual_includes).log, "");
}

TEST_F(Sources, MayMixTheUsualIncludesWithTheToolkits) {
    if (toolkit.include_folder.empty()) {
        GTEST_SKIP() << "The toolkit's headers are not installed.";
    }
    const std::string of_toolkit = "#include <cuda/std/cstdint>\n#include <cuda/std/climits>\n";
    EXPECT_EQ(compile_text(usual_includes + of_toolkit + uses_usual_includes).log, "");
    EXPECT_EQ(compile_text(of_toolkit + usual_includes + uses_usual_includes).log, "");
}

TEST_F(Sources, WithNoKernelsWarnEvenFromTheCache) {
    for (const bool is_hit : {false, true}) {
        const Warnings warnings;
        const CompiledCode program =
            compile_text("template <class T> __global__ void k(T) {}", {}, folder.cache());
        EXPECT_EQ(program.is_from_cache, is_hit);
        EXPECT_THAT(warnings.text, HasSubstr("test.cu has no kernels"));
    }
}

TEST(ReadSource, NamesAFileThatItCannotRead) {
    const ScratchFolder folder;
    for (const Path& path : {folder.path() / "missing.cu", folder.path()}) {
        EXPECT_THAT(refusal(Status::io, [&] { read_source(path); }),
                    HasSubstr("Cannot read " + platform::to_utf8(path)));
    }
}

} // namespace
} // namespace gx::compiler
