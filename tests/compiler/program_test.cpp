#include "compiler/formats/byte_writer.hpp"
#include "compiler/formats/module_file.hpp"
#include "compiler/support.hpp"

namespace gx::compiler {
namespace {

using reflect::Kind;
using reflect::Level;

constexpr std::size_t module_header_bytes = 32;

std::string version1_bytes() {
    return read_bytes("tests/data/version1.gxm");
}

std::string version1_code(Target target) {
    return choose_image(read_program(version1_bytes(), ""), target).bytes;
}

std::string refusal_to_load(std::string_view bytes) {
    return refusal(Status::compile, [&] { read_program(bytes, "file"); });
}

std::string fatbin_of(const std::string& cubin) {
    ByteWriter writer{"\x50\xED\x55\xBA"};
    writer.u32(0x00100001);
    writer.u64(64 + cubin.size());
    writer.u32(0x01010002);
    writer.u32(64);
    writer.u64(cubin.size());
    return writer.bytes + std::string(48, '\0') + cubin;
}

TEST(ModuleFile, OfVersion1StillLoadsInFull) {
    const CompiledCode program = read_program(version1_bytes(), "version1.gxm");
    EXPECT_EQ(program.name, "version1.cu");
    EXPECT_EQ(choose_image(program, gpu).kind, ImageKind::cubin);
    EXPECT_EQ(choose_image(program, ptx_device).architecture, 75);
    EXPECT_EQ(to_string(find_kernel(program.signatures, "saxpy")),
              "saxpy(int n, float a, const float* x, float* y)");
    EXPECT_EQ(find_variable(program.signatures, "bias").symbol, "bias");
    const reflect::Signature& first = find_kernel(program.signatures, "first");
    EXPECT_EQ(first.level, Level::full);
    EXPECT_EQ(first.parameters.at(1).type->number, reflect::Number::uint8);
    EXPECT_EQ(first.parameters.at(2).offset, 72U);
    const reflect::Type* table = first.parameters.at(0).type;
    EXPECT_EQ(table->alignment, 16U);
    EXPECT_TRUE(table->fields.at(0).type->element->fields.at(0).type->element_is_const);
    EXPECT_EQ(table->fields.at(2).type->element->length, 3U);
    EXPECT_EQ(table->fields.at(3).type->element, table);
}

TEST(ModuleFile, IsWrittenAsItWasInVersion1) {
    EXPECT_TRUE(write_module_file(read_program(version1_bytes(), "")) == version1_bytes());
}

TEST(ModuleFile, KeepsFlagsLogAndAliases) {
    CompiledCode program = stand_in_program("a warning");
    program.is_relocatable = program.needs_device_runtime = true;
    program.signatures.kernels[0].aliases = {"k<real>"};
    const CompiledCode read = read_program(write_module_file(program), "");
    EXPECT_TRUE(read.is_relocatable && read.needs_device_runtime && !read.is_from_cache);
    EXPECT_EQ(read.log, "a warning");
    EXPECT_EQ(find_kernel(read.signatures, "k<real>").symbol, "k");
}

TEST(ModuleFile, IsRefusedWithAnyByteChangedOrMissing) {
    const std::string whole = write_module_file(stand_in_program(""));
    for (std::size_t index = 0; index < whole.size(); ++index) {
        std::string changed = whole;
        changed[index] ^= 0x10;
        EXPECT_THAT(refusal_to_load(whole.substr(0, index)), HasSubstr("Cannot load file"));
        // Without its magic number, it is no more than text with NULs in it.
        EXPECT_THAT(refusal_to_load(changed), HasSubstr("Cannot load file"));
    }
}

TEST(ModuleFile, OfALaterVersionSaysSo) {
    std::string bytes = version1_bytes();
    bytes[8] = 2;
    EXPECT_THAT(refusal_to_load(bytes), HasSubstr("format version 2, and this gx reads version 1"));
}

TEST(ModuleFile, MayHaveSectionsThatAreNotKnown) {
    ByteWriter later{"NEXT"};
    later.u64(3);
    const std::string sections = later.bytes + "abc" + version1_bytes().substr(module_header_bytes);
    EXPECT_EQ(read_program(seal_module_file(sections), "").images.size(), 2U);
}

TEST(ModuleFile, IsRefusedForBadContentsUnderAGoodChecksum) {
    CompiledCode program = read_program(version1_bytes(), "");
    program.signatures.kernels[0].parameters[1].offset = 0;
    EXPECT_THAT(refusal_to_load(write_module_file(program)), HasSubstr("no room of its own"));
    program = stand_in_program("");
    program.images = {{ImageKind::cubin, 90, version1_code(gpu).substr(0, 500)}};
    EXPECT_THAT(refusal_to_load(write_module_file(program)), HasSubstr("ends early"));
}

TEST(ReadProgram, TellsKindsFromPtxInAnyEncoding) {
    const std::string ptx = version1_code(ptx_device);
    for (const std::string& bytes : {ptx, ptx + '\0', "\xEF\xBB\xBF" + ptx + "\x1A"}) {
        const CompiledCode program = read_program(bytes, "k.ptx");
        EXPECT_EQ(code_of(program), ptx);
        EXPECT_FALSE(program.is_relocatable);
        const reflect::Signature& saxpy = find_kernel(program.signatures, "saxpy");
        EXPECT_EQ(saxpy.level, Level::kinds);
        EXPECT_EQ(saxpy.parameters.at(0).type->kind, Kind::bits);
        EXPECT_EQ(saxpy.parameters.at(1).type->number, reflect::Number::float32);
        EXPECT_EQ(find_kernel(program.signatures, "tables::first").parameters.at(2).offset, 72U);
    }
}

TEST(ReadProgram, RefusesPtxForAnImpossibleArchitecture) {
    const auto read = [] { read_program(".version 9.0\n.target sm_4000000000\n", "k.ptx"); };
    EXPECT_THAT(refusal(Status::compile, read), HasSubstr("sm_4000000000, is not an architecture"));
}

TEST(ReadProgram, TellsSizesFromACubinAloneOrInAFatbin) {
    for (const std::string& bytes : {version1_code(gpu), fatbin_of(version1_code(gpu))}) {
        const CompiledCode program = read_program(bytes, "k.bin");
        EXPECT_EQ(choose_image(program, gpu).bytes, bytes);
        const reflect::Signature& first = find_kernel(program.signatures, "first");
        EXPECT_EQ(first.level, Level::sizes);
        ASSERT_EQ(first.parameters.size(), 3U);
        EXPECT_EQ(first.parameters[0].type->size, 64U);
        EXPECT_EQ(first.parameters[2].offset, 72U);
        EXPECT_EQ(find_variable(program.signatures, "bias").symbol, "bias");
    }
}

TEST(ReadProgram, RefusesMachineCodeThatIsCutShort) {
    for (const std::string& bytes : {version1_code(gpu), fatbin_of(version1_code(gpu))}) {
        for (std::size_t length = bytes.size() - 1; length > 100; length -= 97) {
            EXPECT_THAT(refusal_to_load(bytes.substr(0, length)), HasSubstr("ends early"));
        }
    }
}

TEST(ReadProgram, SaysWhatItTakes) {
    EXPECT_THAT(refusal_to_load(""), HasSubstr("it is empty"));
    EXPECT_THAT(refusal_to_load(std::string("\x89PNG\0\0\1", 7)),
                HasSubstr("it is not PTX, a cubin"));
    EXPECT_THAT(refusal_to_load(std::string(".version 8.0\n") + '\0' + ".target sm_75"),
                HasSubstr("line 2 holds a NUL"));
    EXPECT_THAT(refusal_to_load("__global__ void k() {}"), HasSubstr("looks like CUDA C++"));
    EXPECT_THAT(refusal_to_load(".version 8.0\n.target sm_75\n.entry ("), HasSubstr("line 3"));
}

TEST(ChooseImage, PrefersTheNearestCubinThenTheNearestPtx) {
    CompiledCode program;
    program.images = {
        {ImageKind::ptx, 75}, {ImageKind::cubin, 80}, {ImageKind::cubin, 86}, {ImageKind::ptx, 90}};
    EXPECT_EQ(&choose_image(program, {80, true}), &program.images[1]);
    EXPECT_EQ(&choose_image(program, {89, true}), &program.images[2]);
    EXPECT_EQ(&choose_image(program, {120, true}), &program.images[3]);
    EXPECT_EQ(&choose_image(program, {86, false}), &program.images[0]);
}

TEST(ChooseImage, NamesWhatIsHeldAndWhatIsNeeded) {
    const CompiledCode program = read_program(version1_code(gpu), "k.cubin");
    EXPECT_THAT(refusal(Status::compile, [&] { choose_image(program, {80, true}); }),
                HasSubstr("a cubin for sm_90, and the device is sm_80"));
    EXPECT_THAT(refusal(Status::unsupported, [&] { choose_image(program, {90, false}); }),
                HasSubstr("runs only PTX"));
}

} // namespace
} // namespace gx::compiler
