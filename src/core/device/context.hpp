#pragma once

#include "compiler/compile.hpp"
#include "core/device/device.hpp"

namespace gx::core {

class Branch;
class Context;

/// Where an operation goes: onto a stream, or into the graph that its stream is recording.
struct WorkTarget {
    Context& context;
    TrackedStream& queue;
    std::shared_ptr<Branch> recording;

    /// Throws if recording. `operation` is the name that the caller knows.
    void require_live(std::string_view operation) const;
};

/// A user's share of a device: a default stream, and the allocations made through it.
class Context {
public:
    explicit Context(const char* device_name);
    ~Context();

    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    Device& device() const noexcept { return *device_; }
    const std::shared_ptr<Device>& shared_device() const noexcept { return device_; }
    const driver::PrimaryContext& driver() const noexcept { return device().driver(); }
    const driver::Api& api() const noexcept { return device().api(); }
    const std::shared_ptr<Allocator>& allocator() const noexcept { return device_->allocator(); }
    TrackedStream& queue() const noexcept { return default_stream_; }
    WorkTarget work_target() noexcept { return {*this, queue(), nullptr}; }

    const compiler::CacheSettings& cache() const noexcept { return cache_; }
    compiler::Target target() const noexcept { return device().target(); }

    bool is_checked() const noexcept { return is_checked_.load(std::memory_order_relaxed); }
    void set_checked(bool is_checked) noexcept { is_checked_ = is_checked; }

    /// Whether a doubtful value is an error, and not a warning.
    bool is_strict() const noexcept { return is_strict_; }

    /// A stream whose work synchronize() waits for.
    std::shared_ptr<Timeline> make_timeline(int priority = 0) const;

    CUdeviceptr allocate(std::uint64_t bytes, PaddedRows rows = {});

    /// Returns the address. Each row starts at a multiple of pitch_for(row_bytes).
    CUdeviceptr allocate_rows(std::uint64_t row_bytes, std::uint64_t rows);

    void free(CUdeviceptr address);
    std::uint64_t pitch_for(std::uint64_t row_bytes) const;
    gx_memory_info memory_info() const;

    void synchronize();

    /// Leave the context current on this thread, and undo that.
    void push() const;
    void pop() const;

    /// Throws unless `other`, which `what` belongs to, is on the same device.
    void require_same_device(const Context& other, std::string_view what) const;

private:
    std::shared_ptr<Device> device_;
    mutable TrackedStream default_stream_;
    compiler::CacheSettings cache_;
    std::atomic<bool> is_checked_;
    bool is_strict_;
};

} // namespace gx::core
