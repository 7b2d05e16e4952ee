// Calls the classes that gx_add_module made, while this program was built.
#include "awkward_module.hpp"
#include "members_module.hpp"

#include <gmock/gmock.h>

namespace gx::command::test {
namespace {

using testing::ElementsAre;

const Grid one(1, 1);

struct OwnPoint {
    int y, x;
};
GX_STRUCT(OwnPoint, y, x);

struct OwnFloat4 {
    float x, y, z, w;
};

template <class Module, class... Arguments>
concept CanWeigh = requires(const Module& module, const Arguments&... arguments) {
    module.weigh(one, arguments...);
};

static_assert(CanWeigh<AwkwardModule, AwkwardModule::Table, Buffer<float>>);
static_assert(CanWeigh<AwkwardModule, AwkwardModule::Table, HostBuffer<float>>);
static_assert(CanWeigh<AwkwardModule, AwkwardModule::Table, PitchedBuffer<float>>);
static_assert(CanWeigh<AwkwardModule, AwkwardModule::Table, std::nullptr_t>);
static_assert(!CanWeigh<AwkwardModule, AwkwardModule::Table, Buffer<double>>);
static_assert(!CanWeigh<AwkwardModule, AwkwardModule::Table, Buffer<int>>);
static_assert(!CanWeigh<AwkwardModule, AwkwardModule::Table, std::vector<float>>);
static_assert(!CanWeigh<AwkwardModule, AwkwardModule::Row, Buffer<float>>);
static_assert(!CanWeigh<AwkwardModule, AwkwardModule::Table>);

TEST(EmbeddedModule, TakesItsOwnStructsOrTheProgramsTwins) {
    const Context gpu;
    const AwkwardModule kernels(gpu);
    const auto values = gpu.upload(std::array{3.0F, 5.0F});
    const auto result = gpu.allocate<float>(1);
    AwkwardModule::Table table{};
    table.enabled = true;
    table.weights.w = 10;
    table.shape[1][2] = 7;
    table.rows[1] = {values.device_pointer(), 2};
    kernels.weigh(one, table, result);
    kernels.twice_float(one, result);
    EXPECT_THAT(result.to_vector(), ElementsAre(114));

    const auto sums = gpu.allocate<int>(2);
    kernels.flat_sum(one, {1, 2}, sums);
    kernels.flat_sum(one, OwnPoint{10, 20}, sums.slice(1, 1));
    EXPECT_THAT(sums.to_vector(), ElementsAre(3, 30));

    const auto two = gpu.upload(std::array{BFloat16{0x4000}});
    const auto pointers = gpu.upload(std::array{result.device_pointer()});
    kernels.mix(one, {{100}}, -1, 0.5F, two, gpu.create_texture<float>(values), pointers);
    EXPECT_THAT(result.to_vector(), ElementsAre(-94.5F));
}

TEST(EmbeddedModule, HasTypedVariablesAndExactLayouts) {
    const Context gpu;
    const MembersModule members(gpu);
    const auto chosen = gpu.upload(std::array{64});
    members.set_tuned({'t', 2, {0, 0, 0, 4}});
    members.table().upload(std::array<short, 6>{0, 0, 0, 0, 0, 8});
    members.set_chosen(chosen.device_pointer());
    members.set_module_total(128);
    const auto more = gpu.upload(std::array{MembersModule::Tuned{'m', 16, {}}});
    const auto vectors = gpu.upload(std::array{OwnFloat4{0, 32, 0, 0}});
    const auto out = gpu.allocate<long long>(1);
    members.gather(one, {'p', 1}, more, vectors, out);
    EXPECT_THAT(out.to_vector(), ElementsAre(255));
    EXPECT_EQ(members.tuned().tag, 't');
    EXPECT_EQ(members.fixed(), 1.5F);
    EXPECT_EQ(members.chosen(), chosen.device_pointer());
}

} // namespace
} // namespace gx::command::test
