#pragma once

#include "cpu/machine/block_memory.hpp"
#include "cpu/runtime/image.hpp"

#include <tuple>
#include <utility>

namespace gx::cpu {

class Grid;

/// The state of one thread block. It serves one block of a grid after another.
class Block {
public:
    explicit Block(Grid& grid);

    void start(u64 index);

    /// Gives each warp a turn. Returns whether the block has ended. Throws Error at a fault.
    bool run();

    void note_polling() { was_polling_ = true; }

    /// Whether it has done, since the last time of asking, what a waiting thread would do.
    bool was_polling() { return std::exchange(was_polling_, false); }

    Grid& grid() const { return grid_; }
    const Launch& launch() const { return launch_; }
    const Executable& program() const { return *launch_.program; }
    BlockWatcher* watcher() const { return watcher_.get(); }
    const std::vector<std::unique_ptr<Warp>>& warps() const { return warps_; }
    BlockMemory& memory() { return memory_; }
    std::byte* registers() const { return registers_.data(); }
    std::byte* parameter_values() const { return parameter_values_.data(); }
    std::byte* stacks() const { return stacks_.data(); }
    u64 all_stack_bytes() const { return stacks_.size(); }
    u32 stack_bytes() const { return stack_bytes_; }
    u32 call_depth() const { return call_depth_; }
    u32 stack_pitch() const;

    Frame& take_frame(u32 register_bytes);
    void give_back(Frame& frame) { vacant_frames_.push_back(&frame); }

    /// A Texture or a Surface. Throws the lane's Fault unless it is live and on this device.
    template <class Object>
    const Object& object(u64 handle, u32 lane);

    /// The error that the launch is to fail with.
    Error error_of(const Warp& warp, const Fault& fault) const;
    Error error_of(const std::string& place, u32 thread, const Fault& fault) const;

    /// What cudaGetLastError would give a thread.
    u32& last_error(u32 thread) { return last_errors_[thread]; }

private:
    struct Barrier {
        u32 warps = 0;
        u32 threads = 0;
        Votes votes;
    };

    void set_register(Slot slot, u64 value);
    void spread_parameters();
    bool run_warp(Warp& warp);
    void arrive(Warp& warp);
    [[noreturn]] void report_deadlock();
    void release_if_complete(u32 index);
    [[noreturn]] void report(const Warp& warp, const Fault& fault) const;

    Grid& grid_;
    const Launch& launch_;
    const u32 stack_bytes_;
    const u32 call_depth_;
    BlockMemory memory_;
    Storage registers_;
    Storage parameter_values_;
    Storage stacks_;
    std::unique_ptr<BlockWatcher> watcher_;
    std::vector<std::unique_ptr<Warp>> warps_;
    std::vector<std::unique_ptr<Frame>> frames_;
    std::vector<Frame*> vacant_frames_;
    std::array<Barrier, limits::barriers> barriers_;
    template <class Object>
    using Known = std::map<u64, std::shared_ptr<Object>>;
    std::tuple<Known<Texture>, Known<Surface>> objects_;
    std::map<u32, u32> last_errors_;
    Extent position_{};
    u32 unfinished_warps_ = 0;
    bool was_polling_ = false;
    bool has_used_barriers_ = false;
};

} // namespace gx::cpu
