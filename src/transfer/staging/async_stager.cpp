#include "transfer/staging/async_stager.hpp"

#include "transfer/staging/host_copy.hpp"

#include <algorithm>
#include <memory>

namespace gx::transfer {
namespace {

// With the stager's 48 MiB and the small stager's 1 MiB, a device's pinned memory stays under 64
// MiB.
constexpr std::uint64_t async_stager_slot_bytes = std::uint64_t{2} << 20;
constexpr std::size_t most_async_slots = 7;

struct HostCopy {
    void* to;
    const void* from;
    std::uint64_t bytes;
};

void CUDA_CB perform_host_copy(CUstream /*stream*/, CUresult status, void* data) {
    const std::unique_ptr<HostCopy> copy(static_cast<HostCopy*>(data));
    if (status == CUDA_SUCCESS) {
        copy_together(copy->to, copy->from, copy->bytes);
    }
}

} // namespace

template <class QueuePiece>
void AsyncStager::stage(CUstream stream, std::uint64_t bytes, QueuePiece queue_piece) {
    const driver::Api& api = context_.api();
    const std::scoped_lock lock(mutex_);
    Slot& slot = choose_slot(stream);
    slot.last_stream = stream;
    try {
        check(api.StreamWaitEvent(stream, slot.released.get(), 0));
        for (std::uint64_t done = 0; done < bytes; done += async_stager_slot_bytes) {
            queue_piece(slot.memory.get(), done, std::min(async_stager_slot_bytes, bytes - done));
        }
        check(api.EventRecord(slot.released.get(), stream));
    } catch (...) {
        // A caller that sees an error may free its memory, so no piece may still be queued.
        api.StreamSynchronize(stream);
        throw;
    }
}

void AsyncStager::upload(CUstream stream, CUdeviceptr to, const std::byte* from,
                         std::uint64_t bytes) {
    stage(stream, bytes, [&](void* slot, std::uint64_t offset, std::uint64_t size) {
        queue_host_copy(stream, slot, from + offset, size);
        check(context_.api().MemcpyHtoDAsync(to + offset, slot, size, stream));
    });
    context_.count(driver::Counter::uploaded_bytes, bytes);
}

void AsyncStager::download(CUstream stream, std::byte* to, CUdeviceptr from, std::uint64_t bytes) {
    stage(stream, bytes, [&](void* slot, std::uint64_t offset, std::uint64_t size) {
        check(context_.api().MemcpyDtoHAsync(slot, from + offset, size, stream));
        queue_host_copy(stream, to + offset, slot, size);
    });
    context_.count(driver::Counter::downloaded_bytes, bytes);
}

/// Prefers a slot that holds the stream up least. With all busy, streams take turns on one.
AsyncStager::Slot& AsyncStager::choose_slot(CUstream stream) {
    auto chosen = std::ranges::find(slots_, stream, &Slot::last_stream);
    if (chosen == slots_.end()) {
        chosen = std::ranges::find_if(slots_, [this](const Slot& slot) {
            return context_.api().EventQuery(slot.released.get()) == CUDA_SUCCESS;
        });
    }
    if (chosen != slots_.end()) {
        return *chosen;
    }
    if (slots_.size() < most_async_slots) {
        slots_.push_back(
            {driver::make_pinned(context_, async_stager_slot_bytes), driver::make_event(context_)});
        return slots_.back();
    }
    return slots_[turn_++ % slots_.size()];
}

void AsyncStager::queue_host_copy(CUstream stream, void* to, const void* from,
                                  std::uint64_t bytes) {
    auto copy = std::make_unique<HostCopy>(HostCopy{to, from, bytes});
    check(context_.api().StreamAddCallback(stream, perform_host_copy, copy.get(), 0));
    std::ignore = copy.release();
}

} // namespace gx::transfer
