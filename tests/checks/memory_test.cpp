#include "checks/support.hpp"

#include <complex>

namespace gx::test {
namespace {

class UnsetMemory : public PlainKernelTest {
protected:
    /// What is found when a kernel computes with 32 elements.
    template <class Elements>
    std::string use(const Elements& from) const {
        const auto out = zeros(32);
        return finding(cpu, [&] { kernel("twice").launch(one_warp, from, out); });
    }
};

TEST_F(UnsetMemory, IsSetByUploadsFillsAndKernelsAndNoFurther) {
    const auto data = cpu.allocate<int>(97);
    data.slice(0, 32).upload(std::vector<int>(32, static_cast<int>(0xCDCDCDCD)));
    data.slice(32, 32).fill(1);
    kernel("put").launch(one_warp, data.slice(64, 32), 1);
    for (const std::size_t start : {0, 32, 64}) {
        EXPECT_EQ(use(data.slice(start, 32)), "");
    }
    EXPECT_THAT(use(data.slice(65, 32)),
                AllOf(HasSubstr("byte 124 of argument 1 'from'"), HasSubstr("thread (31, 0, 0)")));
}

TEST_F(UnsetMemory, IsCarriedByCopies) {
    const auto half_set = cpu.allocate<int>(64);
    half_set.slice(0, 32).fill(1);
    const auto copy = zeros(64);
    cpu.default_stream().copy(copy, half_set);
    EXPECT_EQ(half_set.to_vector().front(), 1);
    EXPECT_EQ(use(copy.slice(0, 32)), "");
    EXPECT_THAT(use(copy.slice(32, 32)), HasSubstr("unset"));
}

TEST_F(UnsetMemory, IsUnsetAgainOnceFreed) {
    for (int round = 0; round < 200; ++round) {
        cpu.allocate<int>(32).fill(1);
    }
    EXPECT_THAT(use(cpu.allocate<int>(32)), HasSubstr("unset"));
}

TEST_F(UnsetMemory, IsFoundInTheMiddleOfALargeAllocation) {
    const auto large = cpu.allocate<int>(10 << 20);
    EXPECT_THAT(use(large.slice(5 << 20, 32)), HasSubstr("unset"));
}

TEST_F(UnsetMemory, IsSetByTheHostThroughAPointer) {
    for (const HostKind kind : {HostKind::mapped, HostKind::managed}) {
        const auto shared = cpu.allocate_host<int>(32, kind);
        std::ranges::fill(shared, 0x3DCCCCCD);
        EXPECT_EQ(use(shared), "");
    }
    const auto data = cpu.allocate<int>(32);
    std::fill_n(reinterpret_cast<int*>(data.address()), 32, 0);
    EXPECT_EQ(use(data), "");
    EXPECT_THAT(use(cpu.allocate_host<int>(32, HostKind::managed)), HasSubstr("unset"));
}

TEST_F(UnsetMemory, VariablesStartSet) {
    const auto out = cpu.allocate<int>(32);
    kernel("scale").launch(one_warp, out);
    EXPECT_THAT(out.to_vector(), Each(3));
}

TEST_F(UnsetMemory, IsSetByTheMathFunctions) {
    const auto x = cpu.upload(std::vector<float>(4, 1));
    const auto spectrum = cpu.allocate<std::complex<float>>(3);
    const auto out = cpu.allocate<float>(1);
    fft::forward(x, spectrum);
    kernel("sum_floats").launch(one_thread, spectrum.as<float>(), out);
    EXPECT_THAT(out.to_vector(), ElementsAre(4));
}

TEST_F(UnsetMemory, IsFoundUnderATexture) {
    const auto array = cpu.create_array<float>(32, 2);
    const auto out = cpu.allocate<float>(32);
    kernel("paint").launch(Grid(1, 16), array.surface(), 16);
    EXPECT_EQ(finding(cpu, [&] { kernel("fetch").launch(Grid(1, 16), array.texture(), out); }), "");
    EXPECT_THAT(finding(cpu, [&] { kernel("fetch").launch(one_warp, array.texture(), out); }),
                AllOf(HasSubstr("unset"), HasSubstr(line_of("tex2D"))));
}

using Surfaces = PlainKernelTest;

TEST_F(Surfaces, HaveRaces) {
    const auto array = cpu.create_array<float>(32, 2);
    EXPECT_THAT(finding(cpu, [&] { kernel("paint").launch(one_warp, array.surface(), 31); }),
                AllOf(HasSubstr("race"), HasSubstr(line_of("surf2Dwrite"))));
}

} // namespace
} // namespace gx::test
