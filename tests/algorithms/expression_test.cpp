#include "samples.hpp"

#include <cstring>

namespace gx::test {
namespace {

using Maps = ExpressionTest;
using Expressions = ExpressionTest;

#pragma pack(push, 1)
struct Packed {
    std::uint8_t tag;
    double value;
    Affine inner;
};
#pragma pack(pop)

TEST_F(Maps, MatchALoopOverInputsOfDifferentSizes) {
    for_samples<float>([this](const std::vector<float>& host, DeviceSpan<float> x) {
        const auto bytes = samples<std::int8_t>(host.size());
        const auto structs = samples<Sample>(host.size());
        std::vector<double> expected(host.size());
        for (std::size_t i = 0; i < host.size(); ++i) {
            expected[i] = 3.0 * host[i] + bytes[i] * structs[i].place[2] - static_cast<double>(i);
        }
        const auto result = gpu.allocate<double>(host.size());
        result.map_from(Expression("a * x + y * z.place[2] - i").with("a", 3.0),
                        {x, gpu.upload(bytes), gpu.upload(structs)});
        EXPECT_TRUE(are_same(result.to_vector(), expected));
    });
}

TEST_F(Maps, WorkInPlaceAndOverAShiftedInput) {
    for_samples<std::uint8_t>([](std::vector<std::uint8_t> host, DeviceSpan<std::uint8_t> device) {
        device.map_from("x + 1", {device});
        std::ranges::for_each(host, [](std::uint8_t& x) { ++x; });
        if (const std::size_t length = host.size(); length > 1) {
            device.slice(1, length - 1).map_from("x + 1", {device.slice(0, length - 1)});
            std::transform(host.rbegin() + 1, host.rend(), host.rbegin(),
                           [](std::uint8_t x) { return x + 1; });
        }
        EXPECT_TRUE(are_same(device.to_vector(), host));
    });
}

TEST_F(Expressions, TakeBuffersArraysAndStructsByName) {
    const auto numbers = gpu.upload(std::array{10, 20, 30});
    const std::array order = {2, 0, 1};
    numbers.map_from(Expression("old[order[i]] * by.scale // It may read what it writes.")
                         .with("old", numbers)
                         .with("order", order)
                         .with("by", Affine{2, 0}));
    EXPECT_THAT(numbers.to_vector(), ElementsAre(60, 20, 40));
}

TEST_F(Expressions, SeeHalvesAsFloatsAndVectorsAsCudas) {
    const auto points = gpu.upload(std::array{Float3{1, 2, 3}});
    const auto halves = gpu.upload(std::array{half_of(4)});
    points.map_from("i == 0 ? make_float3(x.x, x.Y * y, float3(x).z + 1) : float3()",
                    {points, halves});
    EXPECT_THAT(points.as<float>().to_vector(), ElementsAre(1, 8, 4));
    halves.map_from("x * 2 + 1", {halves});
    EXPECT_EQ(value_of(halves).bits, half_of(9).bits);
}

TEST_F(Expressions, ReachTheFieldsOfPackedAndOddlyNamedStructs) {
    const std::array<gx_field, 3> fields = {
        {{"class", offsetof(Packed, tag), GX_TYPE_UINT8},
         {"Gr\u00F6\u00DFe", offsetof(Packed, value), GX_TYPE_FLOAT64},
         {nullptr, offsetof(Packed, inner), type_of<Affine>()}}};
    const auto host = std::array{Packed{1, 20, {300, 0}}, Packed{2, 40, {600, 0}}};
    const auto bytes = gpu.upload(host);
    gx_buffer input = bytes.raw();
    input.type = detail::ask<gx_type>(gx_type_define, "Odd<T>; #error \u00E9", sizeof(Packed),
                                      fields.data(), 3U);
    const auto result = gpu.allocate<double>(2);
    result.map_from("(x + x).class_ + x.Gr____e + x.field2.scale", {PitchedSpan<Packed>(input)});
    EXPECT_THAT(result.to_vector(), ElementsAre(322, 644));
}

TEST_F(Expressions, ReadTheFirstMemberOfAUnionWhichHasNoOrder) {
    const std::array<gx_field, 2> fields = {
        {{"real", 0, GX_TYPE_FLOAT32}, {"bits", 0, GX_TYPE_UINT32}}};
    const auto numbers = gpu.upload(std::array{3.0F, 1.0F});
    gx_buffer unions = numbers.raw();
    unions.type = detail::ask<gx_type>(gx_type_define, "Word", sizeof(float), fields.data(), 2U);
    const auto result = gpu.allocate<float>(2);
    result.map_from("x.real * 2", {PitchedSpan<float>(unions)});
    EXPECT_THAT(result.to_vector(), ElementsAre(6, 2));
    EXPECT_REFUSED(GX_ERROR_MISMATCH, PitchedSpan<float>(unions).sort(), "use no unions");
}

TEST_F(Expressions, APaddedTableNeedsItsPitch) {
    const auto table = gpu.allocate_pitched<float>({3, 2});
    table.map_from("i");
    const auto result = cell(0.0F);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, result.map_from(Expression("t[3]").with("t", table)),
                   "'t' has padded rows");
    result.map_from(Expression("t[pitch / 4]").with("t", table).with("pitch", table.pitch()));
    EXPECT_EQ(value_of(result), 3);
}

TEST_F(Expressions, AnErrorPointsIntoTheExpression) {
    const auto numbers = cell(1.0F);
    EXPECT_REFUSED(GX_ERROR_COMPILE, numbers.map_from("x +\n  sqrtf(typo)", {numbers}),
                   "expression(2)", "\"typo\" is undefined", "sqrtf(typo)");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.map_from(" \n"), "empty");
    EXPECT_EQ(value_of(numbers), 1);
}

TEST_F(Expressions, NamesStayNames) {
    const auto numbers = cell(1.0F);
    for (const char* name : {"", "1st", "a b", "v; int w", "float"}) {
        EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.map_from(Expression("1").with(name, 1)),
                       "does not allow as a name");
    }
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, numbers.map_from(Expression("x").with("x", 1), {numbers}),
                   "already has something called 'x'");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT,
                   numbers.map_from("x", {numbers, numbers, numbers, numbers, numbers}),
                   "5 inputs");
}

} // namespace
} // namespace gx::test
