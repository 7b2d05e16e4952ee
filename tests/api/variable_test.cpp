#include "value_support.hpp"

namespace gx::test {
namespace {

class Variables : public ValueTest {
protected:
    std::array<float, 4> as_kernels_see_them() const {
        return result_of<std::array<float, 4>>("read_variables");
    }
};

struct BackwardRange {
    double high, low;
};
GX_STRUCT(BackwardRange, high, low);

struct BufferRow {
    DeviceSpan<int> items;
    int count;
};
GX_STRUCT(BufferRow, items, count);

struct WholeCursor {
    int* items;
    int step, index;
    bool is_on;
};
GX_STRUCT(WholeCursor, items, step, index, is_on);

TEST_F(Variables, TakeWhatALaunchTakes) {
    module().write("gain", 3);
    module().write("range", BackwardRange{.high = 2, .low = 1});
    module().write("table", std::vector{5, 6, 7, 8});
    EXPECT_THAT(as_kernels_see_them(), ElementsAre(3, 1, 7, 3));

    const auto items = gpu.upload(std::array{10, 20});
    const Texture texture = gpu.create_texture<int>(items);
    module().write("row", BufferRow{items, 2});
    module().write("image", texture);
    EXPECT_EQ(result_of<int>("read_references"), 30);
    module().write("row", items.slice(0, 1));
    EXPECT_EQ(result_of<int>("read_references"), 20);
}

TEST_F(Variables, GiveWhatTheHostsTypeCanHold) {
    module().write("gain", 3.0);
    module().write("counter", -7);
    module().write("range", std::array{1.0F, 2.0F});
    EXPECT_THAT(warning(), HasSubstr("byte for byte"));
    module().write("corner", std::array{1, 2, 3, 4});
    module().write("cursor", WholeCursor{nullptr, -8, 5, true});

    EXPECT_EQ(module().read<int>("gain"), 3);
    EXPECT_EQ(module().read<double>("counter"), -7);
    EXPECT_EQ(module().read<BackwardRange>("range").high, 2);
    std::vector<double> corner(4);
    module().read("corner", corner);
    EXPECT_THAT(corner, ElementsAre(1, 2, 3, 4));
    const auto cursor = module().read<WholeCursor>("cursor");
    EXPECT_EQ(std::tuple(cursor.step, cursor.index, cursor.is_on), std::tuple(-8, 5, true));
}

TEST_F(Variables, RefuseByPathAndLoseNothing) {
    module().write("gain", 2.5);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module().read<int>("gain"), "variable 'gain'", "2.5");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module().write("mask", 2.5F), "'mask'", "cannot hold");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module().write("counter", 1 << 20), "short cannot hold");

    module().write("range", BackwardRange{2, 1});
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module().write("range", BackwardRange{7, 1e300}),
                   "'range.low'");
    EXPECT_EQ(module().read<BackwardRange>("range").high, 2);

    module().write("table", std::array{1.0, 2.0, 2.5, 4.0});
    std::array<int, 4> whole{};
    EXPECT_REFUSED(GX_ERROR_MISMATCH, module().read("table", whole), "'table[2]'");
    EXPECT_THAT(whole, Each(0));
}

TEST_F(Variables, StillTakeBytesOfTheirSizeWithOneWarning) {
    module().write("mask", -1);
    module().write("mask", -1);
    EXPECT_THAT(warning(), AllOf(HasSubstr("'mask' is -1"), HasSubstr("byte for byte")));
    EXPECT_EQ(module().read<unsigned>("mask"), UINT32_MAX);

    struct Undescribed {
        float low, high;
    };
    module().write("range", Undescribed{4, 5});
    EXPECT_EQ(as_kernels_see_them()[1], 4);
}

TEST_F(Variables, AWriteToAConstOneWarns) {
    module().write("fixed", 4);
    EXPECT_THAT(warning(), HasSubstr("'fixed' is const"));
    EXPECT_EQ(module().read<int>("fixed"), 4);
}

TEST_F(Variables, AViewOfAnotherTypeWarns) {
    EXPECT_EQ(module().symbol<float>("table").size(), 4U);
    EXPECT_EQ(module().symbol<float>("range").size(), 2U);
    EXPECT_EQ(module().symbol<std::uint8_t>("range").size(), 8U);
    EXPECT_EQ(module().symbol<int>("table").size(), 4U);
    EXPECT_THAT(warning(), AllOf(HasSubstr("elements of int"), HasSubstr("float[2][2]")));
}

TEST_F(Variables, HaveTypesFromANewFileAndOnlySizesFromAnOldOne) {
    const Module loaded = gpu.load(Program::build("tests/api/values.cu").image());
    loaded.write("gain", 3);
    EXPECT_EQ(loaded.read<float>("gain"), 3);

    const Module old = gpu.load_file("tests/data/version1.gxm");
    old.write("bias", 0.5F);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, old.write("bias", 0.5), "4 bytes");
    std::array y{1.0F};
    old["saxpy"].run(one_thread, 1, 2, std::array{3.0F}, y);
    EXPECT_EQ(y[0], 7.5);
}

} // namespace
} // namespace gx::test
