#include "cpu/machine/warp.hpp"

#include "base/arithmetic.hpp"
#include "cpu/machine/block.hpp"
#include "cpu/machine/flow.hpp"
#include "cpu/machine/grid.hpp"

#include <algorithm>
#include <chrono>
#include <span>
#include <utility>
#include <xmmintrin.h>

namespace gx::cpu {
namespace {

constexpr const char* stack_advice =
    "If it needs that much, raise the context's stack limit (GX_LIMIT_STACK).";

/// How many times a warp may go round a loop, or call, before others have a turn.
constexpr int full_fuel = 1 << 16;

} // namespace

u64 nanoseconds_now() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return static_cast<u64>(std::chrono::duration_cast<std::chrono::nanoseconds>(now).count());
}

Warp::Warp(Block& block, u32 index)
    : block_(block), watcher_(block.watcher()), index_(index), stack_pitch_(block.stack_pitch()),
      stacks_(block.stacks() + std::size_t{index} * warp_size * stack_pitch_) {
    banks_[static_cast<u8>(Bank::constant)] = block.program().constants.data();
    banks_[static_cast<u8>(Bank::block)] = block.registers();
    banks_[static_cast<u8>(Bank::parameter)] = block.parameter_values();
    banks_[static_cast<u8>(Bank::warp)] = registers_.data();
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const Extent thread = position_in(block.launch().block, index * warp_size + lane);
        for (u32 axis = 0; axis < thread.size(); ++axis) {
            lanes<u32>(slot_of(WarpRegister::tid_x, axis))[lane] = thread[axis];
        }
        lanes<u32>(slot_of(WarpRegister::warp_id))[lane] = index;
    }
}

void Warp::reset() {
    const u64 threads = volume_of(block_.launch().block) - u64{index_} * warp_size;
    live_ = threads < warp_size ? lane_bit(static_cast<u32>(threads)) - 1 : all_lanes;
    status_ = Status::runnable;
    has_started_ = false;
    fuel_ = full_fuel;
}

[[gnu::noinline]] void Warp::run() {
    if (sleeps_until_ != 0 && nanoseconds_now() < sleeps_until_) {
        block_.note_polling();
        return;
    }
    sleeps_until_ = 0;
    if (!std::exchange(has_started_, true)) {
        enter(*block_.launch().kernel, nullptr, nullptr, live_);
        if (watcher_ != nullptr) {
            watcher_->start_warp(*this);
        }
    } else if (!resume_next()) {
        return;
    }
    do {
        if (watcher_ != nullptr) [[unlikely]] {
            while (pc_ < stop_) {
                watcher_->run(*this, *pc_++);
            }
        }
        while (pc_ < stop_) {
            const Op& op = *pc_++;
            op.run(*this, op);
        }
        suspend(Wait::none);
    } while (!std::exchange(has_had_turn_, false) && resume_next());
}

Mask Warp::where(Slot predicate) const {
    const float* const signs = lanes<float>(predicate);
    Mask mask = 0;
    for (u32 lane = 0; lane < warp_size; lane += 4) {
        mask |= static_cast<Mask>(_mm_movemask_ps(_mm_load_ps(signs + lane))) << lane;
    }
    return mask & active_;
}

void Warp::switch_to(const Path& path) {
    pc_ = path.pc;
    active_ = path.lanes;
    frame_ = path.frame;
    banks_[static_cast<u8>(Bank::frame)] = frame_->registers.data();
    stop_ = frame_->function->code.data() + frame_->function->code.size();
}

void Warp::park(const Path& path) {
    for (u32 index = 0; index < path_count_; ++index) {
        Path& other = paths_[index];
        if (other.pc == path.pc && other.frame == path.frame && other.wait == path.wait) {
            other.lanes |= path.lanes;
            return;
        }
    }
    paths_[path_count_++] = path;
}

void Warp::suspend(Wait wait) {
    if (active_ != 0) {
        park({pc_, frame_, std::exchange(active_, 0), wait});
    }
    stop_ = frame_->function->code.data();
}

/// Takes up the path that is deepest in calls, and then furthest behind.
bool Warp::resume_next() {
    if (meeting_ != 0) {
        finish_meetings();
    }
    Path* next = nullptr;
    for (u32 index = 0; index < path_count_; ++index) {
        Path& path = paths_[index];
        if (path.wait == Wait::none && (next == nullptr || path.frame->depth > next->frame->depth ||
                                        (path.frame == next->frame && path.pc < next->pc))) {
            next = &path;
        }
    }
    if (next == nullptr) {
        if (live_ == 0) {
            status_ = Status::finished;
        } else if (!wake(Wait::turn)) {
            status_ = at_barrier_ == live_ && !barriers_differ_ ? Status::arrived : Status::stuck;
        }
        return false;
    }
    switch_to(*next);
    *next = paths_[--path_count_];
    for (u32 index = 0; index < path_count_; ++index) {
        if (paths_[index].wait == Wait::none && paths_[index].frame == frame_) {
            stop_ = std::min(stop_, paths_[index].pc);
        }
    }
    return true;
}

bool Warp::wake(Wait wait) {
    bool any = false;
    const u32 count = std::exchange(path_count_, 0);
    for (u32 index = 0; index < count; ++index) {
        Path path = paths_[index];
        if (path.wait == wait) {
            path.wait = Wait::none;
            any = true;
        }
        park(path);
    }
    return any;
}

void Warp::branch(const Op& op, Mask taken) {
    if (taken == 0) {
        return;
    }
    const Op* const target = &op + op.target;
    const bool loops = op.target <= 0;
    if (taken == active_) {
        pc_ = target;
    } else {
        const Path ahead = loops ? Path{pc_, frame_, active_ & ~taken, Wait::none}
                                 : Path{target, frame_, taken, Wait::none};
        park(ahead);
        active_ &= ~ahead.lanes;
        pc_ = loops ? target : pc_;
        stop_ = std::min(stop_, ahead.pc);
    }
    if (loops) {
        burn_fuel();
    }
}

void Warp::burn_fuel() {
    if (--fuel_ >= 0) {
        return;
    }
    fuel_ = full_fuel;
    // Lanes that wait to rejoin this path go on without it only if it may be waiting for them.
    has_had_turn_ = !std::exchange(has_polled_, false);
    suspend(has_had_turn_ ? Wait::none : Wait::turn);
}

void run_jump(Warp& warp, const Op& op) {
    warp.branch(op, warp.active());
}

void run_branch(Warp& warp, const Op& op) {
    warp.branch(op, warp.where(op.in[0]) ^ (static_cast<Mask>(op.immediate) & warp.active()));
}

void Warp::enter(const Function& function, Frame* caller, const Op* call, Mask entering) {
    Frame& frame = block_.take_frame(function.register_bytes);
    frame.function = &function;
    frame.caller = caller;
    frame.call = call;
    frame.lanes = entering;
    frame.depth = caller != nullptr ? caller->depth + 1 : 0;
    frame.stack_base = caller != nullptr
                           ? static_cast<u32>(align_up(caller->stack_top, function.stack_alignment))
                           : 0;
    frame.stack_top = frame.stack_base + function.stack_bytes;
    switch_to({function.code.data(), &frame, entering, Wait::none});
}

void Warp::leave(Frame* frame, Mask leaving) {
    frame->lanes &= ~leaving;
    if (frame->lanes == 0) {
        block_.give_back(*frame);
    }
}

void Warp::repeat_without(const Op& op, Mask done) {
    if (done != active_) {
        park({&op, frame_, active_ & ~done, Wait::none});
        active_ = done;
        stop_ = &op;
    }
}

void Warp::call(const Op& op, const Function& callee, Mask callers) {
    const u64 top = align_up(frame_->stack_top, callee.stack_alignment) + callee.stack_bytes;
    if (frame_->depth == block_.call_depth() || top > block_.stack_bytes()) {
        throw Fault{CUDA_ERROR_HARDWARE_STACK_ERROR, *Lanes(callers), "had a stack overflow",
                    concat("It was ", frame_->depth, " calls deep. A thread may go ",
                           block_.call_depth(), " deep, with ", ByteSize{block_.stack_bytes()},
                           " of local memory. ", stack_advice)};
    }
    repeat_without(op, callers);
    enter(callee, frame_, &op, callers);
    burn_fuel();
}

void Warp::return_from_call() {
    park({frame_->call + 1, frame_->caller, active_, Wait::none});
    leave(frame_, std::exchange(active_, 0));
    suspend(Wait::none);
}

void Warp::exit() {
    for (Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
        leave(frame, active_);
    }
    live_ &= ~std::exchange(active_, 0);
    suspend(Wait::none);
}

void Warp::set_stack_top(u64 top) {
    if (top > block_.stack_bytes() || top < frame_->stack_base + frame_->function->stack_bytes) {
        throw Fault{CUDA_ERROR_HARDWARE_STACK_ERROR, first_lane(), "had a stack overflow",
                    concat("It asked for a stack of ", ByteSize{top}, ", and has ",
                           ByteSize{block_.stack_bytes()}, ". ", stack_advice)};
    }
    frame_->stack_top = static_cast<u32>(top);
}

void Warp::note_polling(int cost) {
    fuel_ = std::max(fuel_ - cost, 0);
    has_polled_ = true;
    block_.note_polling();
}

void Warp::sleep(u64 nanoseconds) {
    sleeps_until_ = std::max(sleeps_until_, nanoseconds_now() + nanoseconds);
    block_.note_polling();
    suspend(Wait::turn);
}

void Warp::meet(const Op& op) {
    Mask expected = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        expected |= members[lane] & lane_filter<Mask>(active_, lane);
    }
    if ((expected & live_ & ~active_) == 0) {
        finish(op);
    } else {
        meeting_ |= active_;
        suspend(Wait::lanes);
    }
}

void Warp::finish(const Op& op) {
    if (watcher_ != nullptr) [[unlikely]] {
        watcher_->finish(*this, op);
    } else {
        op.finish(*this, op);
    }
}

void Warp::finish_meetings() {
    Mask complete = 0;
    for (const u32 lane : Lanes(meeting_)) {
        Mask missing = members[lane] & live_;
        if ((missing & ~meeting_) == 0) {
            for (const u32 other : Lanes(missing)) {
                missing &= members[other] == members[lane] ? ~lane_bit(other) : all_lanes;
            }
        }
        complete |= missing == 0 ? lane_bit(lane) : 0;
    }
    if (complete == 0) {
        return;
    }
    meeting_ &= ~complete;
    const std::array<Path, warp_size> paths = paths_;
    const u32 count = std::exchange(path_count_, 0);
    for (u32 index = 0; index < count; ++index) {
        const Path& path = paths[index];
        if ((path.lanes & complete) != 0) {
            const Path released{path.pc, path.frame, path.lanes & complete, Wait::none};
            switch_to(released);
            finish(current_op());
            park(released);
        }
        if ((path.lanes & ~complete) != 0) {
            park({path.pc, path.frame, path.lanes & ~complete, path.wait});
        }
    }
    active_ = 0;
}

[[gnu::flatten]] void Warp::arrive(const BarrierRequest& request, Mask yes) {
    if (at_barrier_ == 0) {
        request_ = request;
        votes_ = {};
    }
    barriers_differ_ = barriers_differ_ || request.barrier != request_.barrier;
    votes_.yes += static_cast<u32>(std::popcount(yes));
    votes_.cast += static_cast<u32>(std::popcount(active_));
    at_barrier_ |= active_;
    suspend(Wait::barrier);
}

void Warp::leave_barrier(Votes result) {
    votes_ = result;
    at_barrier_ = 0;
    status_ = Status::runnable;
    wake(Wait::barrier);
}

[[gnu::noinline]] Fault Warp::describe_deadlock() {
    const Path& path =
        *std::min_element(paths_.begin(), paths_.begin() + path_count_,
                          [](const Path& a, const Path& b) { return a.wait < b.wait; });
    switch_to(path);
    std::string detail = concat("It waits at barrier ", request_.barrier,
                                " for threads that have exited or wait elsewhere.");
    if (path.wait == Wait::lanes) {
        detail = concat("It waits for the lanes in the mask ", Hex{members[first_lane()]},
                        ", and some of them wait elsewhere or with another mask.");
    }
    return {CUDA_ERROR_LAUNCH_FAILED, first_lane(), "reached a barrier that can never complete",
            detail};
}

[[gnu::noinline]] Fault Warp::describe_timeout() {
    // Of the paths that wait for nothing, the one furthest behind is holding up the others.
    const Path& path =
        *std::ranges::min_element(std::span(paths_).first(path_count_), {}, [](const Path& other) {
            return std::tuple(other.wait, -s64{other.frame->depth}, other.pc);
        });
    switch_to(path);
    ++pc_; // It has gone back to the top of its loop, and the op before that is outside.
    return {CUDA_ERROR_LAUNCH_TIMEOUT, first_lane(), "was still running",
            block_.grid().describe_timeout()};
}

} // namespace gx::cpu
