#include "support.hpp"

namespace gx::test {
namespace {

using Nesting = ApiTest;
using Mirrors = ApiTest;

struct Mesh {
    std::vector<Float3> points;
    std::size_t pointCount = points.size();
};
GX_STRUCT(Mesh, points, pointCount);

struct Scene {
    std::vector<Mesh> meshes;
    int mesh_count = static_cast<int>(meshes.size());
    int frames = 0;
};
GX_STRUCT(Scene, meshes, mesh_count, frames);

struct Job {
    std::span<const float> in;
    std::span<float> out;
    double scale;
};
GX_STRUCT(Job, in, out, scale);

struct MixedJob {
    DeviceSpan<float> in;
    std::vector<float> out;
    float scale;
};
GX_STRUCT(MixedJob, in, out, scale);

struct NamedJob {
    std::string in;
    std::vector<float> out;
    float scale = 0;
};
GX_STRUCT(NamedJob, in, out, scale);

struct Node {
    int value = 0;
    std::shared_ptr<Node> next;
};
GX_STRUCT(Node, value, next);

Scene two_meshes() {
    return {{{{{0, 1, 0}}}, {{{0, 2, 0}, {0, 3, 0}, {0, 4, 0}}}}};
}

std::shared_ptr<Node> chain(int length) {
    std::shared_ptr<Node> head;
    for (int value = length; value > 0; --value) {
        head = std::make_shared<Node>(Node{value, head});
    }
    return head;
}

TEST_F(Nesting, HostArraysGoUpAndComeBack) {
    const std::vector<float> x = {1, 2, 3};
    std::vector<float> y = {10, 20, 30};
    kernels["saxpy"].run(Grid::covering(3), x.size(), 2, x, y);
    EXPECT_THAT(y, ElementsAre(12, 24, 36));
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["saxpy"].run(one_thread, 1, 2, std::vector{1.0}, y),
                   "host array of double", "float");
}

TEST_F(Nesting, JaggedRowsBecomePointersAndLengths) {
    const std::vector<std::vector<int>> rows = {{5}, {}, {1, 2}};
    std::vector<int> sums(3, -1);
    kernels["sum_rows"].run(Grid::covering(3), rows, 3, sums);
    EXPECT_THAT(sums, ElementsAre(5, 0, 3));
}

TEST_F(Nesting, ThousandsOfRowsKeepTheirPlaces) {
    std::vector<std::vector<int>> rows;
    std::vector<int> expected;
    for (int row = 0; row < 3000; ++row) {
        rows.emplace_back(row % 701, row);
        expected.push_back(row % 701 * row);
    }
    std::vector<int> sums(rows.size());
    kernels["sum_rows"].run(Grid::covering(rows.size()), rows, rows.size(), sums);
    EXPECT_EQ(sums, expected);
}

TEST_F(Nesting, AStructOfStructsOfArraysGoesByValueOrByPointer) {
    Scene scene = two_meshes();
    std::array<int, 1> count{};
    kernels["count_points"].run(one_thread, scene, count);
    EXPECT_EQ(count[0], 4);
    kernels["lift"].run(one_thread, scene, 10);
    EXPECT_EQ(scene.meshes[0].points[0].y, 11);
    EXPECT_EQ(scene.meshes[1].points[2].y, 14);
    EXPECT_EQ(scene.frames, 1);
}

TEST_F(Nesting, ConstIsShallow) {
    const std::array<float, 2> in = {1, 2};
    std::array<float, 2> out{};
    const Job job = {in, out, 3};
    kernels["do_job"].run({1, 2}, job);
    EXPECT_THAT(out, ElementsAre(3, 6));
}

TEST_F(Nesting, WhatIsConstOnEitherSideIsNotCopiedBack) {
    std::vector<float> in = {5};
    const std::vector<float> out = {6};
    kernels["break_promise"].run(one_thread, in, out);
    EXPECT_EQ(in[0], 5);
    EXPECT_EQ(out[0], 6);
}

TEST_F(Nesting, DeviceBuffersAreUsedWhereTheyAre) {
    std::vector<Buffer<int>> lists;
    for (const int first : {10, 20, 30}) {
        lists.push_back(cell(first));
    }
    kernels["bump_firsts"].run(one_thread, lists, 3);
    EXPECT_EQ(value_of(lists[2]), 31);

    const auto in = cell(4.0F);
    MixedJob job = {in, {0}, 2};
    kernels["do_job"].run(one_thread, job);
    EXPECT_EQ(job.out[0], 8);
}

TEST_F(Nesting, AnArrayThatAppearsTwiceStaysOne) {
    std::vector<int> numbers = {1, 2, 3, 4};
    const std::span all(numbers);
    kernels["bump_firsts"].run(one_thread, std::array{all, all.subspan(2), all}, 3);
    EXPECT_THAT(numbers, ElementsAre(3, 2, 4, 4));
    std::array<long long, 1> distance{};
    kernels["distance"].run(one_thread, all, all.subspan(3), distance);
    EXPECT_EQ(distance[0], 3);
}

TEST_F(Nesting, EmptyAndAbsentArraysAreNull) {
    std::array<long long, 1> distance{};
    kernels["distance"].run(one_thread, nullptr, std::vector<int>(), distance);
    EXPECT_EQ(distance[0], -1);
    distance = {};
    kernels["distance"].run(one_thread, nullptr, std::optional<std::vector<int>>(), distance);
    EXPECT_EQ(distance[0], -1);
}

TEST_F(Nesting, FollowsLinkedObjects) {
    const auto head = chain(100);
    kernels["bump_list"].run(one_thread, head);
    EXPECT_EQ(head->next->next->value, 4);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["bump_list"].run(one_thread, chain(300)), "deep");
}

TEST_F(Nesting, CyclesAndStringsAreRefusedByPath) {
    const auto head = chain(2);
    head->next->next = head;
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["bump_list"].run(one_thread, head),
                   "'node.next.next'", "cycle");
    head->next->next = nullptr;
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["do_job"].run(one_thread, NamedJob{}),
                   "'job.in' is a string");

    Scene scene = two_meshes();
    scene.meshes[1].pointCount = std::size_t{1} << 40;
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["lift"].run(one_thread, scene, 1),
                   "'scene.meshes[1].point_count'");
}

TEST_F(Mirrors, StayOnTheDeviceUntilPulled) {
    Scene scene = two_meshes();
    const Kernel lift = kernels["lift"];
    const Mirror mirror = lift.mirror(0, scene);
    lift.launch(one_thread, mirror, 10);
    lift.launch(one_thread, mirror, 100);
    EXPECT_EQ(scene.meshes[1].points[0].y, 2);
    mirror.pull(scene);
    EXPECT_EQ(scene.meshes[1].points[0].y, 112);
    EXPECT_EQ(scene.frames, 2);
}

TEST_F(Mirrors, ByValueSeesWhatAKernelWroteThroughAPointer) {
    const Mirror mirror = kernels["count_points"].mirror(0, two_meshes());
    const auto out = cell(0);
    kernels["lift"].launch(one_thread, mirror, 1);
    kernels["count_points"].launch(one_thread, mirror, out);
    EXPECT_EQ(value_of(out), 1004);
}

TEST_F(Mirrors, APushMayResizeButAPullMayNot) {
    Scene scene = two_meshes();
    const Kernel count = kernels["count_points"];
    const Mirror mirror = count.mirror(0, scene);
    scene.meshes[0] = {std::vector<Float3>(7)};
    EXPECT_REFUSED(GX_ERROR_MISMATCH, mirror.pull(scene), "other lengths");
    mirror.push(scene);
    const auto out = cell(0);
    count.launch(one_thread, mirror, out);
    EXPECT_EQ(value_of(out), 10);
}

TEST_F(Mirrors, AreCheckedAgainstTheParameter) {
    const Mirror mirror = kernels["lift"].mirror(0, two_meshes());
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["do_job"].launch(one_thread, mirror), "Scene", "Job");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["lift"].mirror(1, two_meshes()), "'by'");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, kernels["lift"].mirror(2, two_meshes()), "no parameter 2");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, kernels["lift"].mirror(0, mirror), "part of another");
}

TEST_F(Mirrors, KeepTheirBuffersAlive) {
    const Kernel kernel = kernels["do_job"];
    MixedJob job = {{}, {0}, 2};
    const auto make_mirror = [&] {
        const auto in = cell(4.0F);
        return kernel.mirror(0, MixedJob{in, job.out, job.scale});
    };
    const Mirror mirror = make_mirror();
    const auto might_reuse_its_place = cell(-1.0F);
    kernel.launch(one_thread, mirror);
    mirror.pull(job);
    EXPECT_EQ(job.out[0], 8);
}

} // namespace
} // namespace gx::test
