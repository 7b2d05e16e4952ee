#pragma once

#include "driver/owned.hpp"

#include <cstddef>
#include <mutex>
#include <vector>

namespace gx::transfer {

/// Queues copies of pageable memory on a stream without waiting for it, which the driver would do.
/// The stream itself moves each piece through a pinned slot, by a callback.
class AsyncStager {
public:
    explicit AsyncStager(const driver::PrimaryContext& context) : context_(context) {}

    /// The context must be current.
    void upload(CUstream stream, CUdeviceptr to, const std::byte* from, std::uint64_t bytes);
    void download(CUstream stream, std::byte* to, CUdeviceptr from, std::uint64_t bytes);

private:
    struct Slot {
        driver::OwnedPinned memory;
        driver::OwnedEvent released;
        CUstream last_stream = nullptr;
    };

    template <class QueuePiece>
    void stage(CUstream stream, std::uint64_t bytes, QueuePiece queue_piece);
    Slot& choose_slot(CUstream stream);
    void queue_host_copy(CUstream stream, void* to, const void* from, std::uint64_t bytes);
    void check(CUresult result) const { context_.check(result, "queue a copy"); }

    const driver::PrimaryContext& context_;
    std::mutex mutex_;
    std::vector<Slot> slots_;
    std::size_t turn_ = 0;
};

} // namespace gx::transfer
