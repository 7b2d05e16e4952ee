#include "support.hpp"

namespace gx::test {
namespace {

using Layouts = ApiTest;

#pragma pack(push, 1)
struct PackedTagged {
    char tag;
    double value;
};
#pragma pack(pop)

struct SwappedSize {
    int height;
    int width;
};
GX_STRUCT(SwappedSize, height, width);

struct NamelessSize {
    int across;
    int down;
};
GX_STRUCT(NamelessSize, across, down);

struct LongerSize {
    int width;
    int height;
    int depth;
};
GX_STRUCT(LongerSize, width, height, depth);

struct HalfSize {
    int width;
};
GX_STRUCT(HalfSize, width);

struct Undescribed {
    std::array<int, 3> numbers;
};
GX_STRUCT(Undescribed);

struct PlainTransform {
    float matrix[2][2];
    const float* inputs[2];
};
GX_STRUCT(PlainTransform, matrix, inputs);

gx_type define(std::uint64_t size, const std::vector<gx_field>& fields) {
    return detail::ask<gx_type>(gx_type_define, "Record", size, fields.data(),
                                static_cast<std::uint32_t>(fields.size()));
}

/// As Pascal describes a packed record: with no names.
gx_type packed_tagged_type() {
    return define(9, {{nullptr, 0, GX_TYPE_INT8}, {nullptr, 1, GX_TYPE_FLOAT64}});
}

template <class T>
void run_with(const Kernel& kernel, const gx_value& first, const Buffer<T>& out) {
    const std::array values = {first, detail::Describer()(out)};
    check(gx_run(kernel.handle(), &one_thread.raw(), values.data(), 2));
}

TEST_F(Layouts, TheKernelSeesEachValueWhateverThePadding) {
    const auto whole = cell(0);
    kernels["flags"].launch(one_thread, true, false, whole);
    EXPECT_EQ(value_of(whole), 10);
    const auto real = cell(0.0F);
    kernels["after_int"].launch(one_thread, 1, Float4{2, 3, 4, 5}, real);
    EXPECT_EQ(value_of(real), 54321);
}

TEST_F(Layouts, APackedRecordIsRearranged) {
    PackedTagged tagged = {3, 0.5};
    const auto out = cell(0.0);
    run_with(kernels["read_tagged"], {GX_VALUE_PLAIN, packed_tagged_type(), &tagged}, out);
    EXPECT_EQ(value_of(out), 300.5);
}

TEST_F(Layouts, AnArrayOfPackedRecordsGoesThereAndBack) {
    std::array<PackedTagged, 2> all = {{{1, 1.5}, {2, 4}}};
    const gx_value array = {GX_VALUE_ARRAY, packed_tagged_type(), all.data(), 0, all.size()};
    check(gx_run(kernels["double_tagged"].handle(), &Grid(1, 2).raw(), &array, 1));
    EXPECT_EQ(double{all[0].value}, 3);
    EXPECT_EQ(double{all[1].value}, 8);
    EXPECT_EQ(all[1].tag, 2);
}

TEST_F(Layouts, SwappedFieldsGoByName) {
    const auto out = cell(0);
    kernels["read_size"].launch(one_thread, SwappedSize{.height = 2, .width = 3}, out);
    EXPECT_EQ(value_of(out), 302);
}

TEST_F(Layouts, SwappedFieldsWithNoNamesAreRefused) {
    struct {
        double value = 1;
        char tag = 2;
    } swapped;
    const gx_type type = define(16, {{nullptr, 0, GX_TYPE_FLOAT64}, {nullptr, 8, GX_TYPE_INT8}});
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   run_with(kernels["read_tagged"], {GX_VALUE_PLAIN, type, &swapped}, cell(0.0)),
                   "'tagged.tag'", "double at 0; int8_t at 8", "char tag at 0; double value at 8");
}

TEST_F(Layouts, ABufferOfSwappedStructsIsRefusedWithBothLayouts) {
    EXPECT_REFUSED(GX_ERROR_MISMATCH,
                   kernels["read_sizes"].launch(one_thread, cell(SwappedSize{}), cell(0)),
                   "int height at 0; int width at 4", "int width at 0; int height at 4");
}

TEST_F(Layouts, TheSameLayoutPassesUnderOtherNamesWithAWarning) {
    const Warnings warnings;
    const auto out = cell(0);
    kernels["read_size"].launch(one_thread, NamelessSize{4, 5}, out);
    EXPECT_EQ(value_of(out), 405);
    kernels["read_size"].launch(one_thread, NamelessSize{4, 5}, out);
    EXPECT_THAT(warnings.messages,
                ElementsAre(AllOf(HasSubstr("int across at 0; int down at 4"),
                                  HasSubstr("int width at 0; int height at 4"))));
}

TEST_F(Layouts, ExtraAndMissingFieldsAreNamed) {
    const Kernel kernel = kernels["read_size"];
    const auto out = cell(0);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, LongerSize{}, out), "'size.depth'",
                   "no counterpart");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, HalfSize{}, out), "'height'");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, Undescribed{}, out), "12 bytes",
                   "8 bytes");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernel.launch(one_thread, 1.0, out), "takes Size");
}

TEST_F(Layouts, APlainStructCarriesInlineArraysAndCheckedPointers) {
    const auto inputs = gpu.upload(std::array{10.0F, 100.0F});
    const auto out = cell(0.0F);
    PlainTransform with = {{{1, 2}, {3, 4}},
                           {inputs.device_pointer(), inputs.device_pointer() + 1}};
    kernels["transform"].launch(one_thread, with, out);
    EXPECT_EQ(value_of(out), 320);
    with.inputs[1] = &with.matrix[0][0];
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["transform"].launch(one_thread, with, out),
                   "'with.inputs[1]'");
}

TEST_F(Layouts, TypeDefinitionsAreCheckedAndShared) {
    EXPECT_EQ(packed_tagged_type(), packed_tagged_type());
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, define(8, {{"late", 6, GX_TYPE_INT32}}), "'late'", "past");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, define(8, {{"odd", 0, 40}}), "type 40");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, define(0, {}), "0 bytes");
}

} // namespace
} // namespace gx::test
