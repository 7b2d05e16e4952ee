#pragma once

#include "driver/owned.hpp"

namespace gx::core {

/// Where device memory comes from: a pool of gx's own, so that other libraries' use of the default
/// one stays as they set it. What goes in and what comes out is used by no queued work.
class Pool {
public:
    /// It gives back what it holds beyond `kept_bytes`, in use or not, whenever anyone
    /// synchronises.
    Pool(const driver::PrimaryContext& context, std::uint64_t kept_bytes);
    ~Pool();

    /// Null where the device has no pools. take() then calls cuMemAlloc.
    CUmemoryPool native() const noexcept { return native_.get(); }

    CUresult take(CUdeviceptr& address, std::uint64_t bytes);

    /// Needs a native pool.
    void give_back(CUdeviceptr address) noexcept;

    /// Gives the system what is beyond the bound, or all that is not in use.
    void trim_to_bound() const;
    void trim_fully() const;

    /// A kernel's fault comes back from any stream, and this one is always at hand.
    void throw_if_faulted() const;

private:
    const driver::PrimaryContext& context_;
    driver::Owned<CUmemoryPool, &driver::Api::MemPoolDestroy> native_;
    driver::OwnedStream stream_; ///< It runs nothing else, so it never has to wait.
};

} // namespace gx::core
