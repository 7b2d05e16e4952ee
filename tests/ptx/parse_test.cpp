#include "base/error.hpp"
#include "ptx/parse.hpp"

#include <gmock/gmock.h>

namespace gx::ptx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

#define HEADER ".version 8.4\n.target sm_90a, debug\n.address_size 64\n"

std::string refusal(const std::string& text, Bodies bodies = Bodies::parse) {
    try {
        parse(text, bodies);
    } catch (const Failure& failure) {
        return failure.what();
    }
    return "accepted";
}

TEST(Parse, ReadsTheHeaderAndParameters) {
    const Module module = parse(HEADER R"(
        .visible .entry k(.param .u64 .ptr .global .align 1 p, .param .align 16 .b8 s[48])
        .maxntid 128, 2 .minnctapersm 2 { ret; })");
    EXPECT_EQ(module.version_minor, 4U);
    EXPECT_EQ(module.architecture, 90U);
    const Function& kernel = module.functions.at(0);
    EXPECT_EQ(kernel.max_threads, (Extent{128, 2, 1}));
    EXPECT_EQ(kernel.parameters.at(0).alignment, 8U);
    EXPECT_EQ(kernel.parameters.at(1).alignment, 16U);
    EXPECT_EQ(kernel.parameters.at(1).size, 48U);
}

TEST(Parse, ReadsInitialisers) {
    const Module module = parse(HEADER R"(
        .global .u16 a[][2] = {{1}, {-2, 1 << 4 | 3}};
        .const .f32 b = 1.5;
        .global .u8 c[2] = {0xFF00(generic(a)+4), 7};)");
    const Variable& a = module.variables.at(0);
    EXPECT_EQ(a.size, 8U);
    EXPECT_EQ(a.data.at(1).offset, 4U);
    EXPECT_THAT(a.data.at(1).bytes, ElementsAre(0xFE, 0xFF, 19, 0));
    EXPECT_THAT(module.variables.at(1).data.at(0).bytes, ElementsAre(0, 0, 0xC0, 0x3F));
    const Reference& reference = module.variables.at(2).references.at(0);
    EXPECT_EQ(reference.shift, 8U);
    EXPECT_EQ(reference.addend, 4U);
    EXPECT_TRUE(reference.generic);
}

TEST(Parse, ReadsInstructionsAndTheirLocations) {
    const Module module = parse(HEADER R"(.func f() {
        .loc 1 7 3
        .loc 2 9 1, function_name $L__name, inlined_at 1 7 3
        @!%p ld.shared::cta.v2.f32 {%f1, %f2}, [%r1+-8]; }
        .file 1 "C:\\a\b.cu", 12, 34)");
    const Function& function = module.functions.at(0);
    const auto& load = std::get<Instruction>(function.body.at(0));
    EXPECT_TRUE(load.guard_inverted);
    EXPECT_THAT(load.modifiers, ElementsAre("shared::cta", "v2", "f32"));
    EXPECT_EQ(load.operands.at(1).parts.at(0).constant.bits, std::uint64_t{0} - 8);
    EXPECT_EQ(function.locations.at(load.location.value()).inlined_at, 0U);
    EXPECT_EQ(module.files.at(1), R"(C:\a\b.cu)");
}

TEST(Parse, ResolvesLabelsInSections) {
    const Module module = parse(HEADER R"(
        .section .debug_info { .b8 1, 2 .b16 text+1 .b8 .debug_str .b8 elsewhere }
        .section .debug_str { .b8 0, 0, 0 text: .b8 65 })");
    const Section& info = module.sections.at(".debug_info");
    EXPECT_THAT(info.bytes, ElementsAre(1, 2, 4, 0, 0, 0));
    EXPECT_EQ(info.references.at(0).symbol, "elsewhere");
}

TEST(Parse, SkipsWhatALaterVersionMayHold) {
    const std::string text = HEADER ".novelty 1 {}\n.entry a() { ?? { \"}\" } // }\n }\n.entry b;";
    EXPECT_EQ(parse(text, Bodies::skip).functions.at(1).line, 7U);
    EXPECT_THAT(refusal(text), HasSubstr("PTX line 4: expected a directive"));
}

TEST(Parse, RefusesInputPastItsLimits) {
    EXPECT_THAT(refusal(HEADER ".entry k" + std::string(100000, '{')), HasSubstr("limit of 200"));
    EXPECT_THAT(refusal(HEADER ".global .u8 a = " + std::string(100000, '(')),
                HasSubstr("limit of 200"));
    EXPECT_THAT(refusal(HEADER ".global .u64 a[4000000000][4000000000];"), HasSubstr("larger"));
    EXPECT_THAT(refusal(HEADER ".global .u8 a[1] = {1, 2};"), HasSubstr("too many"));
    EXPECT_THAT(refusal(HEADER ".entry k() {", Bodies::skip), HasSubstr("never closed"));
    EXPECT_THAT(refusal("int main() {}"), HasSubstr("line 1: expected '.version'"));
}

} // namespace
} // namespace gx::ptx
