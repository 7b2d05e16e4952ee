#include "support.hpp"

#include <random>
#include <thread>

namespace gx::test {
namespace {

using Memory = ApiTest;

constexpr std::size_t mebibyte = 1 << 20;

TEST_F(Memory, CountsLiveBytes) {
    const auto first = gpu.allocate<float>(10);
    const auto second = gpu.allocate<char>(3);
    EXPECT_EQ(gpu.memory().live_bytes, 43U);
    EXPECT_EQ(gpu.memory().live_allocations, 2U);
    EXPECT_EQ(gpu.allocate<float>(0).address(), 0U);
}

TEST_F(Memory, BadFreesSayWhy) {
    const auto address = detail::ask<gx_device_ptr>(gx_alloc, gpu.handle(), 64);
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, check(gx_free(gpu.handle(), address + 8)), "8 bytes into");
    check(gx_free(gpu.handle(), address));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, check(gx_free(gpu.handle(), address)), "freed already");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, check(gx_free(gpu.handle(), 4096)), "not what gx_alloc gave");
}

TEST_F(Memory, RunningOutLeavesTheContextUsable) {
    for (const std::uint64_t bytes : {gpu.info().total_bytes + 1, ~std::uint64_t{0}}) {
        EXPECT_REFUSED(GX_ERROR_OUT_OF_MEMORY, gpu.allocate<char>(bytes), "free");
    }
    EXPECT_EQ(value_of(cell(3)), 3);
}

TEST_F(Memory, FreedMemoryIsGivenBackBeforeRunningOut) {
    const std::uint64_t most = gpu.memory().free_bytes / 10 * 6;
    check(gx_free_later(gpu.handle(), detail::ask<gx_device_ptr>(gx_alloc, gpu.handle(), most)));
    EXPECT_NE(gpu.allocate<char>(most + mebibyte).address(), 0U);
}

TEST_F(Memory, HoldsAnImagePastTwoGibibytes) {
    const auto image = gpu.allocate_pitched<std::uint8_t>({50'000, 50'000});
    std::array<std::uint8_t, 4> corner = {1, 2, 3, 4};
    const auto far_end = image.place().at(49'998, 49'998);
    gpu.copy(far_end, Place<std::uint8_t>::on_host(corner), {2, 2});
    corner = {};
    gpu.copy(Place<std::uint8_t>::on_host(corner), far_end, {2, 2});
    EXPECT_THAT(corner, ElementsAre(1, 2, 3, 4));
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, gpu.allocate_pitched<char>({1ULL << 40, 1ULL << 40}),
                   "overflows");
}

TEST_F(Memory, CopiesAreCheckedAgainstTheAllocation) {
    const auto buffer = gpu.allocate<char>(132);
    std::array<char, 200> host{};
    const auto upload = [&](gx_device_ptr to, const void* from, std::uint64_t bytes) {
        check(gx_copy_htod(gpu.handle(), to, from, bytes));
    };
    const auto host_address = reinterpret_cast<gx_device_ptr>(host.data());
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, upload(buffer.address(), host.data(), 136), "136", "132");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, upload(buffer.address() + 132, host.data(), 1),
                   "past its end");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, upload(host_address, host.data(), 4), "host pointer");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, upload(buffer.address(), nullptr, 4), "null");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, upload(buffer.address(), buffer.device_pointer(), 4),
                   "device memory");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, buffer.upload(host), "200 elements", "132");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, buffer.slice(0, 8).copy_from(buffer.slice(4, 8)), "overlap");
    EXPECT_REFUSED(GX_ERROR_ARGUMENT, buffer.slice(130, 3), "132");
}

TEST_F(Memory, AnEmptyCopyWarnsUnlessTheAllocationIsEmpty) {
    const Warnings warnings;
    gpu.upload(std::vector<int>());
    EXPECT_TRUE(warnings.messages.empty());
    check(gx_copy_htod(gpu.handle(), cell(1).address(), nullptr, 0));
    EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("0 bytes")));
}

TEST_F(Memory, FiveBoolsMoveFiveBytes) {
    const auto buffer = gpu.upload(std::array{true, false, true, true, false});
    std::array<bool, 8> back{};
    back.fill(true);
    buffer.download(std::span(back).first(5));
    EXPECT_THAT(back, ElementsAre(true, false, true, true, false, true, true, true));
}

/// Sends `size` bytes up and down at odd offsets, and checks that nothing beside them changed.
void expect_round_trip(const Context& gpu, std::size_t size, std::mt19937& random) {
    constexpr std::size_t margin = 80;
    const auto source = noise(size + margin, random());
    const auto buffer = gpu.allocate<std::uint8_t>(size + 2 * margin);
    const std::size_t from = random() % margin;
    const std::size_t on_device = 1 + random() % margin;
    const std::size_t to = random() % margin;
    buffer.fill(0xAB);
    buffer.slice(on_device, size).upload(std::span(source).subspan(from, size));

    std::vector<std::uint8_t> back(size + margin, 0xCD);
    std::vector<std::uint8_t> expected = back;
    std::copy_n(source.data() + from, size, expected.data() + to);
    buffer.slice(on_device, size).download(std::span(back).subspan(to, size));
    EXPECT_TRUE(back == expected) << size << " bytes";
    EXPECT_EQ(buffer.slice(on_device - 1, 1).to_vector()[0], 0xAB);
    EXPECT_EQ(buffer.slice(on_device + size, 1).to_vector()[0], 0xAB);
}

TEST_F(Memory, CopiesOfRandomSizesAndOffsetsArriveWhole) {
    std::mt19937 random(1);
    for (const std::uint32_t threads : {1, 3, 16, 0}) {
        set_copy_threads(threads);
        for (int bits = 0; bits < 24; ++bits) {
            expect_round_trip(gpu, (1U << bits) + random() % (1U << bits), random);
        }
        expect_round_trip(gpu, 2 * mebibyte, random);
    }
}

TEST_F(Memory, ManyThreadsCopyAtOnce) {
    std::vector<std::jthread> threads;
    threads.reserve(20);
    for (unsigned seed = 0; seed < 20; ++seed) {
        threads.emplace_back([this, seed] {
            std::mt19937 random(seed);
            expect_round_trip(gpu, 2 * mebibyte + random() % mebibyte, random);
        });
    }
}

TEST_F(Memory, ALargeCopyWaitsForTheKernelBeforeIt) {
    const auto buffer = gpu.allocate<int>(mebibyte);
    kernels["write_late"].launch(one_thread, 20, buffer, 5);
    EXPECT_EQ(buffer.to_vector()[0], 5);
    kernels["write_late"].launch(one_thread, 20, buffer, 6);
    buffer.upload(std::vector(mebibyte, 7));
    EXPECT_EQ(buffer.to_vector()[0], 7);
}

TEST_F(Memory, PinnedMemoryMayBeReusedOnceTheCopyReturns) {
    const auto pinned = gpu.allocate_host<int>(1);
    const auto buffer = cell(0);
    kernels["write_late"].launch(one_thread, 20, buffer, 5);
    pinned[0] = 1;
    buffer.upload(pinned);
    pinned[0] = 2;
    EXPECT_EQ(value_of(buffer), 1);
}

TEST_F(Memory, FillsWithPatternsOfAnySizeAtAnyOffset) {
    for (const std::size_t size : {1, 2, 3, 4, 8, 12, 100}) {
        for (const auto& pattern : {noise(size), std::vector<std::uint8_t>(size, 9)}) {
            constexpr std::size_t count = 37;
            const std::size_t offset = size % 3;
            std::vector<std::uint8_t> expected(offset + size * count + 1);
            const auto buffer = gpu.upload(expected);
            for (std::size_t i = 0; i < size * count; ++i) {
                expected[offset + i] = pattern[i % size];
            }
            check(gx_fill(gpu.handle(), buffer.address() + offset, pattern.data(), size, count));
            EXPECT_EQ(buffer.to_vector(), expected);
        }
    }
}

TEST_F(Memory, KernelsUseHostMemoryInPlace) {
    for (const HostKind kind : {HostKind::pinned, HostKind::mapped, HostKind::managed}) {
        const auto total = gpu.allocate_host<int>(1, kind);
        total[0] = 1;
        kernels["add"].launch(one_thread, total, 2);
        gpu.synchronize();
        EXPECT_EQ(total[0], 3);
    }
    std::vector<int> own = {5};
    kernels["add"].launch(one_thread, gpu.register_host(own), 2);
    EXPECT_EQ(own[0], 7);
}

TEST_F(Memory, CopiesMemoryThatIsOnlyPartlyRegistered) {
    auto bytes = noise(64 << 10);
    auto first_half = std::span(bytes).first(bytes.size() / 2);
    const auto registered = gpu.register_host(first_half);
    EXPECT_TRUE(gpu.upload(bytes).to_vector() == bytes);
}

} // namespace
} // namespace gx::test
