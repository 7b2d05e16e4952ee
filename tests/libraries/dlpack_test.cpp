#include "api/support.hpp"

#include "libraries/dlpack_abi.hpp"

namespace gx::test {
namespace {

namespace dl = libraries::dl;

class Dlpack : public ApiTest {
protected:
    /// Another library's tensor over `numbers`, which are 0, 1, 2 and so on.
    void* foreign(std::vector<std::int64_t> sizes, std::vector<std::int64_t> steps) {
        shape = std::move(sizes);
        strides = std::move(steps);
        managed = {.major = 1, .manager = this};
        managed.deleter = [](dl::Versioned* self) {
            ++static_cast<Dlpack*>(self->manager)->deletions;
        };
        managed.tensor = {.data = is_gpu() ? on_device->address()
                                           : reinterpret_cast<std::uint64_t>(numbers.data()),
                          .device_type = is_gpu() ? dl::DeviceType::cuda : dl::DeviceType::cpu,
                          .rank = static_cast<std::int32_t>(shape.size()),
                          .type = {dl::Code::integer, 32},
                          .shape = shape.data(),
                          .strides = strides.empty() ? nullptr : strides.data(),
                          .byte_offset = sizeof(int)};
        return &managed;
    }

    std::vector<int> elements_of(void* tensor) const {
        return DlpackTensor<int>(gpu, tensor).rows().to_vector();
    }

    void TearDown() override {
        on_device.reset();
        ApiTest::TearDown();
    }

    std::vector<int> numbers = counting<int>(100, -1);
    std::optional<Buffer<int>> on_device = gpu.upload(numbers);
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
    dl::Versioned managed{};
    std::atomic<int> deletions = 0;
};

TEST_F(Dlpack, AnExportDescribesTheBufferAndKeepsItsMemory) {
    std::optional image = gpu.allocate_pitched<float>({3, 2});
    image->fill(7);
    auto* const exported = static_cast<dl::Unversioned*>(to_dlpack(*image, {.unversioned = true}));
    const dl::Tensor& tensor = exported->tensor;
    EXPECT_EQ(tensor.data, image->address());
    EXPECT_TRUE((tensor.type == dl::DataType{dl::Code::real, 32}));
    EXPECT_THAT(std::vector(tensor.shape, tensor.shape + tensor.rank), ElementsAre(2, 3));
    EXPECT_THAT(std::vector(tensor.strides, tensor.strides + 2),
                ElementsAre(image->pitch() / 4, 1));

    image.reset();
    const auto might_reuse_it = gpu.allocate_pitched<float>({3, 2});
    might_reuse_it.fill(0);
    EXPECT_EQ(DlpackTensor<float>(gpu, exported, {.unversioned = true}).rows().sum(), 42);
}

TEST_F(Dlpack, StridesAreHonoured) {
    EXPECT_THAT(elements_of(foreign({}, {})), ElementsAre(0));
    EXPECT_THAT(elements_of(foreign({2, 2}, {10, 1})), ElementsAre(0, 1, 10, 11));
    EXPECT_THAT(elements_of(foreign({3, 1}, {7, 99})), ElementsAre(0, 7, 14));
    EXPECT_THAT(elements_of(foreign({2, 2, 1}, {30, 10, 1})), ElementsAre(0, 10, 30, 40));
    EXPECT_THAT(elements_of(foreign({2, 1, 2}, {7, 2, 1})), ElementsAre(0, 1, 7, 8));
    EXPECT_THAT(elements_of(foreign({2, 2, 1, 1}, {10, 5, 1, 1})), ElementsAre(0, 5, 10, 15));
    EXPECT_EQ(elements_of(foreign({2, 3, 2, 2}, {})), counting<int>(24));
    EXPECT_THAT(elements_of(foreign({0, 4}, {1, 9})), ElementsAre());
}

TEST_F(Dlpack, WhatABufferCannotBeIsRefusedAndStaysTheCallers) {
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(foreign({2, 3}, {1, 2})), "(2, 3)",
                   "strides (1, 2)");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(foreign({4}, {2})), "strides (2)");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(foreign({2, 2}, {-2, 1})), "strides (-2, 1)");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(foreign({2, 2}, {0, 1})), "strides (0, 1)");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(foreign({2, 2, 2}, {9, 4, 1})),
                   "strides (9, 4, 1)");
    EXPECT_REFUSED(GX_ERROR_MISMATCH, DlpackTensor<float>(gpu, foreign({2}, {})), "int32", "float");
    managed.flags = dl::Versioned::read_only;
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(&managed), "read-only");
    managed.major = 2;
    EXPECT_REFUSED(GX_ERROR_UNSUPPORTED, elements_of(&managed), "DLPack 2");
    foreign({2}, {});
    managed.tensor.device_type = is_gpu() ? dl::DeviceType::cpu : dl::DeviceType::cuda;
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, elements_of(&managed), "not on", gpu.info().id);
    EXPECT_EQ(deletions, 0);
    EXPECT_REFUSED(GX_ERROR_MISMATCH, to_dlpack(cell(Float3{})), "no type for");
}

TEST_F(Dlpack, TheDeleterIsCalledOnceOnRelease) {
    std::optional<DlpackTensor<int>> tensor(std::in_place, gpu, foreign({4}, {}));
    EXPECT_EQ(tensor->elements().sum(), 6);
    gpu.synchronize();
    EXPECT_EQ(deletions, 0);
    tensor.reset();
    EXPECT_EQ(deletions, 1);
}

} // namespace
} // namespace gx::test
