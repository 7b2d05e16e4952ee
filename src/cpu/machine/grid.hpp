#pragma once

#include "cpu/machine/launch.hpp"
#include "cpu/runtime/stream.hpp"

#include <exception>
#include <list>
#include <variant>

namespace gx::cpu {

class Block;

/// What a kernel has queued through the device runtime.
using ChildWork = std::variant<Launch, Work>;

/// One launch while it runs. Cores take its blocks in order, and run each to its end, unless it
/// seems to wait for another.
class Grid {
public:
    /// `deadline` is by the device's clock, or 0 for none.
    Grid(const Launch& launch, Context& context, const Supervision& supervision, u64 deadline);
    ~Grid();

    /// Returns what the kernel queued, in the order to run it.
    std::list<ChildWork> run();

    const Launch& launch() const { return launch_; }
    Context& context() const { return context_; }
    u32 id() const { return id_; }

    const Checking& checking() const { return checking_; }
    GridWatcher* watcher() const { return watcher_.get(); }
    bool is_overdue() const;
    std::string describe_timeout() const;

    /// The address of the words that cooperative groups synchronise the grid on, or 0.
    u64 workspace() const { return workspace_ ? workspace_->address : 0; }

    void queue(ChildWork work, bool at_tail);
    void count_line() { context_.kernel_limits().note_lines(++printed_lines_); }

    /// Keeps a child launch while its parent thread writes the parameters at `buffer`.
    void hold(Launch child, std::shared_ptr<Allocation> buffer);
    std::optional<Launch> take_held(u64 buffer);

    /// The address of a copy of a string literal that the grid can read.
    u64 publish_text(std::string_view text);

private:
    struct Held {
        Launch child;
        std::shared_ptr<Allocation> buffer;
    };

    void work() noexcept;
    void run_blocks();
    bool start_next(std::unique_ptr<Block>& block);
    bool resume_paused(std::unique_ptr<Block>& block);
    void take_turns(std::unique_ptr<Block>& block);
    bool should_stop() const { return has_failed_ || context_.has_faulted(); }

    static inline std::atomic<u32> latest_id_ = 0;

    const Launch& launch_;
    Context& context_;
    const Checking checking_;
    const u64 deadline_;
    const u64 block_count_;
    const u32 id_ = ++latest_id_;
    std::shared_ptr<Allocation> workspace_;
    std::unique_ptr<GridWatcher> watcher_;
    std::atomic<bool> has_failed_ = false;
    std::atomic<u64> printed_lines_ = 0;
    alignas(64) std::atomic<u64> next_block_ = 0;

    std::mutex mutex_;
    std::exception_ptr failure_;
    std::list<std::unique_ptr<Block>> paused_;
    std::list<ChildWork> children_;
    std::list<ChildWork> tail_children_;
    std::map<u64, Held> held_;
    std::map<std::string_view, std::shared_ptr<Allocation>> texts_;
};

} // namespace gx::cpu
