#include "workload.hpp"

#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <iostream>

namespace gx::test {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;

struct Footprint {
    std::int64_t heap_bytes;
    std::int64_t resident_bytes;
    std::int64_t device_bytes;
    std::uint64_t live_bytes;
    std::uint64_t live_allocations;
    std::uint64_t handles;
};

Footprint measure(const Context& gpu) {
    const gx_memory_info memory = gpu.memory();
    malloc_trim(0);
    const struct mallinfo2 heap = mallinfo2();
    std::int64_t mapped_pages = 0;
    std::int64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    const Footprint footprint{static_cast<std::int64_t>(heap.uordblks + heap.hblkhd),
                              resident_pages * sysconf(_SC_PAGESIZE),
                              static_cast<std::int64_t>(memory.total_bytes - memory.free_bytes),
                              memory.live_bytes,
                              memory.live_allocations,
                              count_handles()};
    std::cout << "heap " << footprint.heap_bytes / 1024 << " KiB, resident "
              << footprint.resident_bytes / 1024 << " KiB, device " << footprint.device_bytes / 1024
              << " KiB\n";
    return footprint;
}

/// Caches and pools fill early and breathe a little, but a leak raises even the lowest reading.
std::int64_t growth(std::span<const Footprint> rounds, std::int64_t Footprint::* measure) {
    const auto lowest = [&](std::span<const Footprint> some) {
        return std::ranges::min(some, {}, measure).*measure;
    };
    return lowest(rounds.last(3)) - lowest(rounds.subspan(3, 3));
}

TEST(Soak, MixedOperationsLeaveMemoryFlat) {
    const char* const wanted = std::getenv("GX_SOAK_OPERATIONS");
    const std::int64_t operations = wanted != nullptr ? std::atoll(wanted) : 20'000;
    ASSERT_GE(operations, 10'000) << "GX_SOAK_OPERATIONS must be a number from 10000 up.";

    Workload workload(nullptr, 1);
    std::vector<Footprint> rounds(10);
    for (Footprint& round : rounds) {
        workload.run(operations / rounds.size());
        round = measure(workload.context());
    }
    // What malloc's per-thread caches hold counts as in use, and they fill slowly.
    EXPECT_LT(growth(rounds, &Footprint::heap_bytes), mebibyte);
    EXPECT_LT(growth(rounds, &Footprint::resident_bytes), 8 * mebibyte);
    EXPECT_LT(growth(rounds, &Footprint::device_bytes), 4 * mebibyte);
    EXPECT_EQ(rounds.back().live_bytes, rounds.front().live_bytes);
    EXPECT_EQ(rounds.back().live_allocations, rounds.front().live_allocations);
    EXPECT_EQ(rounds.back().handles, rounds.front().handles);
}

// A leak of small blocks hides in the bytes, and gx does not count those that it has set aside.
TEST(Soak, TheDriversAllocationsComeBack) {
    with_stand_in([](StandIn& driver) {
        {
            Workload workload("cuda:0", 2);
            workload.run(2000);
            EXPECT_GT(driver.pool_allocations, 10);
        }
        count_handles();
        EXPECT_EQ(driver.live_objects, 0);
    });
}

} // namespace
} // namespace gx::test
