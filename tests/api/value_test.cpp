#include "value_support.hpp"

#include <complex>

namespace gx::test {
namespace {
namespace values {

using Values = ValueTest;

enum Mode { off, on };
enum class Shade { light, dark };

struct Cell {
    Mode mode;
    float value;
};
GX_STRUCT(Cell, mode, value);

struct Cursor {
    int index;
    std::vector<int> items;
    bool is_on;
    int step;
};
GX_STRUCT(Cursor, index, items, is_on, step);

/// It has the size of the kernel's, with one word for both of its bit-fields.
struct PackedCursor {
    int* items;
    int index;
    unsigned bits;
};
GX_STRUCT(PackedCursor, items, index, bits);

struct OneChoice {
    std::vector<int> items;
    int index;
    unsigned flag;
};
GX_STRUCT(OneChoice, items, index, flag);

struct BothChoices : OneChoice {
    float real;
};
GX_STRUCT(BothChoices, items, index, flag, real);

struct PrefixedSize {
    int m_height, FWidth;
};
GX_STRUCT(PrefixedSize, m_height, FWidth);

struct NumberedSize {
    int width, height_2;
};
GX_STRUCT(NumberedSize, width, height_2);

struct PlainRow {
    int* items;
    int count;
};
GX_STRUCT(PlainRow, items, count);

struct Color {
    std::uint8_t r, g, b, a;
};
GX_STRUCT(Color, r, g, b, a);

namespace other {

struct Cell {
    float mode, value;
};
GX_STRUCT(Cell, mode, value);

} // namespace other

TEST_F(Values, BitFieldsGoByNameAndComeBack) {
    Cursor cursor{.index = 3, .items = {2, 4, 6}, .is_on = true, .step = -1};
    EXPECT_EQ(result_of<int>("read_cursor", cursor), 6);
    module()["advance"].run(one_thread, cursor);
    EXPECT_EQ(std::tuple(cursor.step, cursor.index, cursor.is_on), std::tuple(-4, 3, true));

    const Mirror mirror = module()["read_cursor"].mirror(0, cursor);
    module()["advance"].launch(one_thread, mirror);
    mirror.pull(cursor);
    EXPECT_EQ(cursor.step, -7);

    cursor.step = 8;
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<int>("read_cursor", cursor), "'at.step' is 8",
                   "int : 4");
}

TEST_F(Values, AHostPointerBesideABitFieldIsWarnedOf) {
    int on_host = 0;
    EXPECT_EQ(result_of<int>("read_cursor", PackedCursor{nullptr, 5, 0}), 5);
    EXPECT_THAT(warning(),
                AllOf(HasSubstr("'bits' has no namesake"), HasSubstr("is_on : 1 at 12")));
    PackedCursor cursor{&on_host, 5, 0};
    EXPECT_EQ(result_of<int>("read_cursor", cursor), 5);
    EXPECT_THAT(warning(), AllOf(HasSubstr("'at.items'"), HasSubstr("host pointer")));

    const Module fresh = gpu.compile_file("tests/api/values.cu");
    const auto out = cell(0);
    gx_device_ptr address = out.address();
    std::array<void*, 2> parameters{&cursor, &address};
    check(gx_launch(fresh["read_cursor"].handle(), &one_thread.raw(), parameters.data(), 2));
    EXPECT_THAT(warning(), HasSubstr("'at.items'"));
}

TEST_F(Values, OneIntegerServesOnlyForAStructOfBitFields) {
    const Module own = gpu.compile(R"(
        struct Flags { int a : 3, b : 5; };
        struct Mixed { int a : 3; char beside; };
        __global__ void take(Flags flags, Mixed mixed) {})");
    own["take"].launch(one_thread, 1, 1);
    EXPECT_THAT(warning(), AllOf(HasSubstr("'mixed'"), HasSubstr("'beside'")));
}

TEST_F(Values, AHostPointerInAHostArrayIsWarnedOf) {
    int on_host = 0;
    const std::array<PlainRow, 3> rows{{{nullptr, 4}, {&on_host, 1}, {&on_host, 1}}};
    EXPECT_EQ(result_of<int>("count_rows", rows), 4);
    EXPECT_THAT(warning(), HasSubstr("'rows[1].items'"));
}

TEST_F(Values, OneMemberOfAnAnonymousUnionServes) {
    const OneChoice one{{2, 4, 6}, 2, 10};
    EXPECT_EQ(result_of<int>("read_choice", OneChoice(one)), 16);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<int>("read_choice", BothChoices{one, 1}),
                   "'flag' and 'real'", "unsigned int flag at 12; float real at 12");
    EXPECT_THAT(gx_last_error(), testing::Not(HasSubstr("__C")));
}

TEST_F(Values, NamesMatchAcrossPrefixes) {
    const PrefixedSize size{.m_height = 2, .FWidth = 3};
    EXPECT_EQ(result_of<int>("read_size", size), 302);
    EXPECT_EQ(result_of<int>("read_sizes", std::array{size}), 302);
    EXPECT_EQ(result_of<int>("read_size", NumberedSize{3, 2}), 302);
    // A buffer cannot be rearranged, and this one has always been accepted.
    EXPECT_EQ(result_of<int>("read_sizes", cell(size)), 203);
    EXPECT_THAT(warning(), HasSubstr("'m_height' does not have the place"));
}

TEST_F(Values, TheSameNumbersPassHoweverGrouped) {
    const auto floats = gpu.upload(counting<float>(9, 1));
    EXPECT_EQ(result_of<float>("last_of_four", floats.slice(0, 8)), 8);
    EXPECT_EQ(result_of<float>("last_of_four", counting<float>(8, 1)), 8);
    EXPECT_EQ(result_of<float>("sum_six", floats.as<Float3>()), 21);
    EXPECT_EQ(result_of<int>("last_of_bytes", counting<std::uint8_t>(4)), 3);
    EXPECT_EQ(result_of<int>("last_of_bytes", cell(Color{1, 2, 3, 4})), 4);
    EXPECT_EQ(result_of<float>("second_of", std::array{1, 2}), 2);
    EXPECT_EQ(result_of<float>("trace", std::array{1.0F, 2.0F, 3.0F, 4.0F}), 5);

    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<float>("last_of_four", floats), "whole number of",
                   "float4");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<float>("last_of_four", floats.slice(1, 8)),
                   "aligned");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<float>("last_of_four", counting<int>(8)),
                   "reads float4");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<float>("second_of", std::array{1, 2, 3}),
                   "has 3 elements");
}

TEST_F(Values, ComplexNumbersArePairs) {
    EXPECT_EQ(result_of<float>("second_of", std::complex(3.0, 4.0)), 4);
    std::vector<std::complex<float>> narrow{{1, 2}};
    module()["conjugate"].run(one_thread, narrow);
    EXPECT_EQ(narrow[0].imag(), -2);
    std::vector<std::complex<double>> wide{{1, 2}};
    module()["conjugate"].run(one_thread, wide);
    EXPECT_EQ(wide[0].imag(), -2);
    EXPECT_EQ(result_of<float>("sum_six", gpu.upload(std::vector(3, std::complex(1.0F, 2.0F)))), 9);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module()["conjugate"].run(one_thread, gpu.upload(wide)),
                   "complex<double>");
}

TEST_F(Values, BytesForWiderNumbersNeedTheViewThatIsNamed) {
    const auto bytes = gpu.upload(std::array<std::uint8_t, 4>{1, 1, 0, 0});
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result_of<unsigned>("first_word", bytes), "as<T>()");
    EXPECT_THAT(gx_last_error(), testing::Not(HasSubstr("converting")));
    EXPECT_EQ(result_of<unsigned>("first_word", bytes.as<unsigned>()), 257U);
}

TEST_F(Values, BuffersOfEnumsPass) {
    const auto modes = cell(off);
    const auto shades = cell(Shade::light);
    const auto cells = cell(Cell{});
    module()["switch_on"].launch(one_thread, modes, shades, cells);
    EXPECT_EQ(std::tuple(value_of(modes), value_of(shades), value_of(cells).mode),
              std::tuple(on, Shade::dark, on));
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   module()["switch_on"].launch(one_thread, cell(short{}), shades, cells),
                   "reads Mode");
}

TEST_F(Values, AVariableIsAnOutputOfRun) {
    int number = 41;
    module()["increment"].run(one_thread, number);
    EXPECT_EQ(number, 42);
    float real = 0;
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module()["increment"].run(one_thread, real), "reads int");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module()["increment"].run(one_thread, 41), "Pass a buffer");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module()["increment"].launch(one_thread, number),
                   "Pass a buffer");
}

TEST_F(Values, ReadOnlyDataForAWritablePointerWarns) {
    const std::vector numbers{1};
    module()["increment"].run(one_thread, numbers);
    EXPECT_THAT(warning(), HasSubstr("'number' is read-only"));
    EXPECT_EQ(result_of<int>("is_null", numbers), 0);
}

TEST_F(Values, APaddedBufferWarnsUnlessItsPitchIsGiven) {
    const auto rows = gpu.allocate_pitched<float>({3, 2});
    rows.upload(counting<float>(6, 1));
    EXPECT_EQ(result_of<float>("below_first", rows, rows.pitch() / sizeof(float)), 4);
    const auto out = cell(0.0F);
    module()["below_first"].launch(one_thread, rows, rows.pitch() / sizeof(float), out);
    module()["below_first"].launch(one_thread, rows.region({3, 1}, 0, 0), 1, out);

    const auto wide = gpu.allocate_pitched<float>({6, 2});
    wide.fill(0);
    module()["sum_six"].launch(one_thread, wide, out);
    module()["sum_six"].launch(one_thread, wide, out);
    EXPECT_THAT(warning(), HasSubstr("'numbers' has gaps between its rows"));

    const std::vector<std::vector<float>> nested{{1, 2, 3}, {4, 5, 6}};
    EXPECT_EQ(result_of<float>("sum_six", gpu.upload_dense<float>(nested)), 21);
    EXPECT_EQ(gpu.upload_dense<float>(std::array{nested, nested}).size(), 12U);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.upload_dense<int>(std::vector<std::vector<int>>{{1}, {}}),
                   "1 and 0");
}

TEST_F(Values, AFrameTakesAStrideAConversionAndAStream) {
    std::array<std::uint16_t, 8> frame{2, 4, 6, 99, 8, 10, 12, 99};
    const auto image = gpu.allocate<float>(6);
    const Stream stream = gpu.create_stream();
    stream.upload_converted(image.reshape({3, 2}), frame.data(), 8, {.scale = 0.5});
    stream.synchronize();
    EXPECT_EQ(image.to_vector(), counting<float>(6, 1));
    stream.download_converted(frame.data(), 8, image.reshape({3, 2}));
    stream.synchronize();
    EXPECT_THAT(frame, ElementsAre(1, 2, 3, 99, 4, 5, 6, 99));

    const auto texels = gpu.create_array<float>(3, 2);
    texels.upload_converted(frame.data(), 8, {.offset = 1});
    texels.download_converted(frame.data(), 8);
    EXPECT_THAT(frame, ElementsAre(2, 3, 4, 99, 5, 6, 7, 99));
}

TEST_F(Values, ACoveringGridSuitsATreeSum) {
    for (const int count : {1, 33, 96, 200, 700}) {
        int total = 0;
        module()["tree_sum"].run(Grid::covering(count), count, total);
        EXPECT_EQ(total, count);
    }
}

TEST(KernelPointers, ThoseToTheHeapAndToFunctionsAreAccepted) {
    if (installation().compiler_version == 0) {
        GTEST_SKIP() << "This run has no NVRTC.";
    }
    // The first malloc fixes a GPU's heap for good.
    expect_in_own_process([] {
        const Context gpu;
        const Module module = gpu.compile_file("tests/api/values.cu");
        std::array<int*, 1> block{};
        std::array<void*, 1> function{};
        module["make_pointers"].run(one_thread, block, function);
        int result = 0;
        EXPECT_REFUSED(GX_ERROR_MISMATCH, module["increment"].launch(one_thread, &result),
                       "host pointer");
        module["use_pointers"].run(one_thread, block[0], function[0], result);
        EXPECT_EQ(result, 42);
    });
}

TEST_F(Values, MessagesUseTheUsersNamesAndSayWhatDiffers) {
    EXPECT_REFUSED(
        GX_ERROR_MISMATCH,
        module()["switch_on"].launch(one_thread, nullptr, nullptr, cell(other::Cell{})),
        "reads another Cell: it has float mode at 0 where the kernel has Mode mode at 0");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module()["increment"].launch(one_thread, cell(Float3{})),
                   "Float3");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.create_array<double>(4), "cannot be of double");
    EXPECT_REFUSED(GX_ERROR_COMPILE,
                   gpu.compile("__global__ void k() { typo; }", {.name = "mine.cu"}), "mine.cu(1)");
    EXPECT_THAT(gx_last_error(), testing::Not(HasSubstr("gx.memory")));
}

} // namespace values
} // namespace
} // namespace gx::test
