#include "compiler/source/decode.hpp"
#include "compiler/source/includes.hpp"
#include "compiler/support.hpp"

namespace gx::compiler {
namespace {

using namespace std::string_literals;

template <class Unit>
std::string unit_bytes(std::basic_string_view<Unit> text, bool is_big_endian) {
    std::string bytes;
    for (const Unit unit : text) {
        for (std::size_t index = 0; index < sizeof unit; ++index) {
            bytes +=
                static_cast<char>(unit >> 8 * (is_big_endian ? sizeof unit - 1 - index : index));
        }
    }
    return bytes;
}

TEST(Decode, ReadsWideTextEitherWayRoundWithOrWithoutAMark) {
    const std::u16string_view utf16 = u"\uFEFF// é€😀\r\nint a;";
    const std::u32string_view utf32 = U"\uFEFF// é€😀\r\nint a;";
    for (const bool is_big_endian : {false, true}) {
        for (const std::size_t start : {0, 1}) {
            for (const std::string& bytes : {unit_bytes(utf16.substr(start), is_big_endian),
                                             unit_bytes(utf32.substr(start), is_big_endian)}) {
                EXPECT_EQ(decode_text(bytes, "a.cu"), "// é€😀\nint a;");
            }
        }
    }
}

TEST(Decode, ReadsNarrowText) {
    EXPECT_EQ(decode_text("\xEF\xBB\xBF// é", "a.cu"), "// é");
    EXPECT_EQ(decode_text("// \xE9 \x80 \x93", "a.cu"), "// é € “");
    EXPECT_EQ(decode_text("a\r\nb\rc\n\r", "a.cu"), "a\nb\nc\n\n");
    EXPECT_EQ(decode_text("a\r\n\x1A", "a.cu"), "a\n");
    EXPECT_EQ(decode_text("abc\0"s, "a.cu"), "abc");
    EXPECT_EQ(decode_text("", "a.cu"), "");
}

TEST(Decode, ReplacesHalfACharacter) {
    EXPECT_EQ(decode_text("\xFF\xFE\x00\xD8z\0"s, "a.cu"), "\uFFFDz");
    EXPECT_EQ(decode_text("\xFF\xFEz\0y"s, "a.cu"), "z\uFFFD");
}

TEST(Decode, KeepsTheLineAfterHalfACharacter) {
    EXPECT_EQ(decode_text(unit_bytes<char16_t>(u"//\xD83D\nint a;", false), "a.cu"),
              "//\uFFFD\nint a;");
    EXPECT_EQ(decode_text(unit_bytes<char32_t>(U"//\x110000\nint a;", true), "a.cu"),
              "//\uFFFD\nint a;");
}

TEST(Decode, DropsAnEndMarkOfOneByteAfterWideText) {
    EXPECT_EQ(decode_text("\xFF\xFEz\0\x1A"s, "a.cu"), "z");
    EXPECT_EQ(decode_text("\xFE\xFF\0z\0"s, "a.cu"), "z");
}

TEST(Decode, LetsNoDoubleByteCommentSwallowTheNextLine) {
    // Shift-JIS twice, the second with a byte that Windows-1252 lacks; then GBK and Big5.
    for (const char* character : {"\x95\\", "\x81\\", "\xD5\\", "\xB3\\"}) {
        for (const char* line_end : {"\n", "\r\n", "\r", " \t\n"}) {
            const std::string text =
                decode_text(concat("int a; // ", character, line_end, "int b;"), "a.cu");
            EXPECT_THAT(text, testing::AllOf(testing::EndsWith("\nint b;"), Not(HasSubstr("\\"))));
        }
    }
}

TEST(Decode, KeepsBackslashesThatContinueALine) {
    EXPECT_EQ(decode_text("#define A /* \xE9 */ \\\n1", "a.cu"), "#define A /* é */ \\\n1");
    EXPECT_EQ(decode_text("#define S \"\xE9\\\n\"", "a.cu"), "#define S \"é\\\n\"");
    EXPECT_EQ(decode_text("// \xE9 \\\nmore", "a.cu"), "// é \\\nmore");
    EXPECT_EQ(decode_text("// é\\\nmore", "a.cu"), "// é\\\nmore");
}

TEST(Decode, RefusesBinaryData) {
    EXPECT_THAT(refusal(Status::compile, [] { decode_text("one\ntwo\0three"s, "a.cu"); }),
                HasSubstr("a.cu is not text: line 2"));
}

TEST(Includes, AreFoundInCodeOnly) {
    const Includes found = find_includes(R"x(
        #include "a.h"
        /* c */ # /* c */ include <b/c.h> // #include "no.h"
        /* #include "no.h" */ int n = 1'000; char q = '"';
        #include \
            "d.h"
        const char* s = "\" #include <no.h>", *r = R"(
        #include "no.h"
        )";
        #if __has_include( "e.h" )
    )x");
    EXPECT_THAT(found.names, ElementsAre("\"a.h\"", "<b/c.h>", "\"d.h\"", "\"e.h\""));
    EXPECT_FALSE(found.has_computed);
    EXPECT_TRUE(find_includes("#include HEADER").has_computed);
}

} // namespace
} // namespace gx::compiler
