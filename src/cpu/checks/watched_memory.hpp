#pragma once

#include "base/function_ref.hpp"
#include "cpu/checks/line.hpp"
#include "cpu/runtime/memory.hpp"

#include <map>
#include <span>

namespace gx::cpu {

/// A record for each line of an allocation. They are made a page at a time, as lines are touched.
template <class Record>
class LineTable {
public:
    explicit LineTable(const Allocation& allocation)
        : first_(allocation.address / line_bytes),
          count_((allocation.address + allocation.size - 1) / line_bytes + 1 - first_),
          directory_((count_ / page_lines + 1) * sizeof(Record*)) {
        directory_.clear();
    }

    Record& at(const std::byte* place, Arena& arena) {
        const u64 index = reinterpret_cast<u64>(place) / line_bytes - first_;
        Record* const page = entry_of(index / page_lines).load(std::memory_order_acquire);
        return (page != nullptr ? page : add_page(index / page_lines, arena))[index % page_lines];
    }

    /// Calls `visit` with each record that has been made, and its line's address, in order.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const auto& [number, page] : pages_) {
            u64 address = (first_ + number * page_lines) * line_bytes;
            for (const Record& record : page) {
                visit(std::exchange(address, address + line_bytes), record);
            }
        }
    }

private:
    static constexpr u64 page_lines = 256;

    std::atomic_ref<Record*> entry_of(u64 number) const {
        return std::atomic_ref(reinterpret_cast<Record**>(directory_.data())[number]);
    }

    [[gnu::noinline]] Record* add_page(u64 number, Arena& arena) {
        const std::lock_guard lock(mutex_);
        std::span<Record>& page = pages_[number];
        if (page.empty()) {
            const u64 lines = std::min(page_lines, count_ - number * page_lines);
            page = {arena.take<Record>(lines), lines};
            std::ranges::uninitialized_default_construct(page);
            entry_of(number).store(page.data(), std::memory_order_release);
        }
        return page.data();
    }

    const u64 first_;
    const u64 count_;
    Storage directory_;
    std::mutex mutex_;
    std::map<u64, std::span<Record>> pages_;
};

/// All that is kept of a line that the kernel cannot write.
struct ReadMarks {
    std::atomic<ByteMask> bytes = 0;
    std::atomic<const Op*> op = nullptr;

    void add(ByteMask more, const Op& reader) {
        if ((more & ~bytes.load(std::memory_order_relaxed)) != 0) {
            bytes.fetch_or(more, std::memory_order_relaxed);
            op.store(&reader, std::memory_order_relaxed);
        }
    }
};

/// An allocation that a grid has touched. Holding it keeps its address from being used again.
struct WatchedMemory {
    WatchedMemory(std::shared_ptr<Allocation> watched, bool can_be_written)
        : allocation(std::move(watched)), may_be_written(can_be_written), lines(*allocation),
          reads(*allocation) {}

    /// `code` is the kernel's. `describe` is given an op, and an address that it used.
    Footprint footprint(const Op* code,
                        FunctionRef<Footprint::Site(const Op&, u64)> describe) const;

    const std::shared_ptr<Allocation> allocation;
    const bool may_be_written;
    LineTable<Line> lines;
    LineTable<ReadMarks> reads; ///< In place of `lines`, for plain reads, unless it may be written.
};

} // namespace gx::cpu
