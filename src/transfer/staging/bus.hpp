#pragma once

#include "driver/owned.hpp"
#include "transfer/staging/staged_copy.hpp"

namespace gx::transfer {

/// Moves bytes between pinned memory and a device.
///
/// A GPU's copy engines have four queues each way, which all streams share. Once copies that wait
/// for kernels stand at the head of each, a copy on an idle stream waits for those kernels too. So
/// a small one then goes by a kernel instead.
class Bus {
public:
    static constexpr unsigned engine_queues = 4;

    /// `are_engines_held` says whether that many streams have copies waiting.
    Bus(const driver::PrimaryContext& context, std::function<bool()> are_engines_held);

    const driver::PrimaryContext& context() const noexcept { return context_; }

    /// Whether small copies are treated specially on idle streams. Asking whether a stream is idle
    /// would hide its hazards from a device that checks for them.
    bool takes_short_cuts() const noexcept { return !context_.api().checks_accesses; }

    /// Whether a copy of that size, if its stream is idle, had better go by a kernel.
    bool prefers_kernel(std::uint64_t bytes) const;

    // These only queue the move. The context must be current.
    void move(CUstream stream, Direction direction, CUdeviceptr device,
              std::span<std::byte> host) const;
    void move_by_kernel(CUstream stream, Direction direction, CUdeviceptr device,
                        std::span<std::byte> host) const;

    /// For a stream that is known to be idle.
    void move_now(CUstream stream, Direction direction, CUdeviceptr device,
                  std::span<std::byte> host) const;

    /// For a stream that may have long to wait. It keeps out of the eight queues that kernels
    /// share, where it would hold up those of other streams.
    void move_behind_gate(CUstream stream, Direction direction, CUdeviceptr device,
                          std::span<std::byte> host) const;

    /// Takes a stream over to an engine's queue, by uploading the start of `host` once too often.
    void turn_to_engine(CUstream stream, CUdeviceptr device, std::span<std::byte> host) const;

private:
    void load_kernel();
    CUresult upload_on_engine(CUstream stream, CUdeviceptr device, std::span<std::byte> host) const;
    void account(CUresult result, Direction direction, std::uint64_t bytes) const;

    const driver::PrimaryContext& context_;
    std::function<bool()> are_engines_held_;
    driver::OwnedModule module_;
    CUfunction kernel_ = nullptr;
};

} // namespace gx::transfer
