#pragma once

#include "algorithms/job.hpp"
#include "libraries/nccl.hpp"

#include <chrono>

namespace gx::libraries {

/// One rank of a group that NCCL connects. include/gx/c/communicators.h has the contracts.
///
/// Each call waits for its own work. NCCL's kernels end as if they had succeeded when a group is
/// given up, so a caller who had not waited would go on with wrong data.
class Communicator {
public:
    using Buffer = core::Buffer;
    using Stream = core::Stream;

    static Nccl::Id make_id();

    /// A group of one needs no `id`, and then no NCCL.
    Communicator(std::shared_ptr<core::Context> context, const Nccl::Id* id, std::uint32_t rank,
                 std::uint32_t size, std::chrono::milliseconds timeout);
    ~Communicator() { give_up(); }

    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;

    /// `operation` is a GX_REDUCE_ value.
    void all_reduce(const Buffer& result, const Buffer& input, std::uint32_t operation,
                    const Stream* stream);
    void broadcast(const Buffer& buffer, std::uint32_t root, const Stream* stream);
    void all_gather(const Buffer& result, const Buffer& input, const Stream* stream);

    /// Either buffer may be null.
    void exchange(const Buffer* sent, std::uint32_t to, const Buffer* received, std::uint32_t from,
                  const Stream* stream);

private:
    using Clock = std::chrono::steady_clock;

    /// What a group of one does in place of an operation.
    struct OwnCopy {
        CUdeviceptr to;
        CUdeviceptr from;
        std::uint64_t bytes;
    };

    algorithms::Job start(std::string_view name, const Buffer* one, const Buffer* other,
                          const Stream* stream) const;
    void run(algorithms::Job& job, OwnCopy alone, FunctionRef<int(CUstream)> queue);
    void await(int result, Clock::time_point deadline, FunctionRef<bool()> is_done);
    void require_rank(std::uint32_t rank) const;
    void give_up() noexcept;

    std::shared_ptr<core::Context> context_;
    std::uint32_t size_;
    std::chrono::milliseconds timeout_;
    const Nccl* nccl_ = nullptr;
    std::mutex mutex_;
    Nccl::Comm native_ = nullptr; ///< Null once the group has been given up.
};

} // namespace gx::libraries
