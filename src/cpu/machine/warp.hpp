#pragma once

#include "cpu/machine/watcher.hpp"
#include "cpu/program/executable.hpp"
#include "cpu/runtime/error.hpp"

#include <algorithm>
#include <bit>

namespace gx::cpu {

class Block;

/// What a handler throws. The block adds the kernel, the line and the thread.
struct Fault {
    CUresult code;
    u32 lane;
    std::string deed;   ///< "read 4 bytes out of bounds"
    std::string detail; ///< Whole sentences.
};

/// The lanes of a mask, for a range-based for.
class Lanes {
public:
    explicit Lanes(Mask mask) : mask_(mask) {}

    Lanes begin() const { return *this; }
    static Lanes end() { return Lanes(0); }
    u32 operator*() const { return static_cast<u32>(std::countr_zero(mask_)); }
    void operator++() { mask_ &= mask_ - 1; }
    bool operator==(const Lanes&) const = default;

private:
    Mask mask_;
};

constexpr Mask lane_bit(u32 lane) {
    return Mask{1} << lane;
}

/// Reading bits from a table lets a loop over the lanes be vectorised.
inline constexpr std::array<Mask, warp_size> lane_bits = [] {
    std::array<Mask, warp_size> bits{};
    for (u32 lane = 0; lane < warp_size; ++lane) {
        bits[lane] = lane_bit(lane);
    }
    return bits;
}();

/// All ones if `lane` is in `mask`.
template <class Word>
Word lane_filter(Mask mask, u32 lane) {
    return (mask & lane_bits[lane]) != 0 ? ~Word{0} : Word{0};
}

template <class Word>
void merge_lanes(Mask mask, Word* __restrict to, const Word* __restrict from) {
    for (u32 lane = 0; lane < warp_size; ++lane) {
        to[lane] ^= (to[lane] ^ from[lane]) & lane_filter<Word>(mask, lane);
    }
}

/// One call of a function, by the lanes that made it together.
struct Frame {
    u32 index = 0; ///< Among its block's.
    const Function* function = nullptr;
    Frame* caller = nullptr;
    const Op* call = nullptr;
    Mask lanes = 0;
    u32 depth = 0;
    u32 stack_base = 0;
    u32 stack_top = 0;
    Storage registers;
};

/// The shape of the active lanes' addresses in one register. With it, an access through that
/// register is checked for all lanes by looking at the two extremes.
struct AddressPattern {
    u64 origin = 0; ///< The first active lane's address.
    s64 lowest = 0; ///< The extremes, from the origin.
    s64 highest = 0;
    u64 differences = 0; ///< The bits in which any lane's address differs from the origin.
    s64 stride = 0;      ///< From one lane to the next, if `is_regular`.
    bool is_regular = false;
    alignas(32) std::array<s32, warp_size> offsets{}; ///< If not; 0 for inactive lanes.
};

struct BarrierRequest {
    u32 barrier = 0;
    u32 threads = 0; ///< 0 for all that have not exited.
    bool waits = true;
};

struct Votes {
    u32 yes = 0;
    u32 cast = 0;
};

/// 32 threads. Lanes at the same op of the same frame form a path, and run together.
class Warp {
public:
    enum class Status : u8 { runnable, arrived, waiting, stuck, finished };

    Warp(Block& block, u32 index);

    /// Makes it ready to start the kernel.
    void reset();

    /// Runs until it is no longer runnable, or has had its turn.
    void run();

    template <class Word>
    Word* lanes(Slot slot) const {
        return reinterpret_cast<Word*>(banks_[static_cast<u8>(slot.bank)] + slot.offset);
    }

    u64 value(Slot slot, u32 lane) const {
        return slot.wide ? lanes<u64>(slot)[lane] : lanes<u32>(slot)[lane];
    }

    /// Where to write all 32 lanes of a result before calling `commit`.
    template <class Word>
    Word* results(Slot slot) {
        return active_ == live_ ? lanes<Word>(slot) : reinterpret_cast<Word*>(scratch_.data());
    }

    template <class Word>
    void commit(Slot slot) {
        if (active_ != live_) {
            merge(lanes<Word>(slot), reinterpret_cast<const Word*>(scratch_.data()));
        }
    }

    /// Copies the active lanes.
    template <class Word>
    void merge(Word* to, const Word* from) const {
        merge_lanes(active_, to, from);
    }

    template <class Word>
    void broadcast(Slot slot, Word value) {
        Word* const out = results<Word>(slot);
        for (u32 lane = 0; lane < warp_size; ++lane) {
            out[lane] = value;
        }
        commit<Word>(slot);
    }

    template <class Word>
    Word largest(Slot slot) const {
        Word result = 0;
        for (const u32 lane : Lanes(active_)) {
            result = std::max(result, lanes<Word>(slot)[lane]);
        }
        return result;
    }

    /// The active lanes in which a predicate holds.
    Mask where(Slot predicate) const;

    Block& block() const { return block_; }
    u32 index() const { return index_; }
    Status status() const { return status_; }
    Mask active() const { return active_; }
    Mask live() const { return live_; }
    u32 first_lane() const { return *Lanes(active_); }
    Frame& frame() const { return *frame_; }
    const Op& current_op() const { return pc_[-1]; }
    std::byte* stack(u32 lane) const { return stacks_ + std::size_t{lane} * stack_pitch_; }
    u32 stack_pitch() const { return stack_pitch_; }

    /// Sends `taken` to the op's target, and the other active lanes on.
    void branch(const Op& op, Mask taken);

    /// Has the active lanes other than `done` take the op again.
    void repeat_without(const Op& op, Mask done);

    void call(const Op& op, const Function& callee, Mask callers);
    void return_from_call();
    void exit();

    AddressPattern& pattern(const Op& op) { return patterns_[op.pattern]; }

    /// Makes the frame's stack end at `top`.
    void set_stack_top(u64 top);

    /// Notes an op that a thread may be repeating until another one acts.
    void note_polling(int cost);
    void sleep(u64 nanoseconds);

    /// Runs op.finish once the lanes in each active lane's `members` have come to such an op.
    void meet(const Op& op);
    std::array<Mask, warp_size> members{};
    std::array<u32, warp_size> offered{};
    std::array<u64, warp_size> offered_wide{};

    void arrive(const BarrierRequest& request, Mask yes);
    void leave_barrier(Votes result);
    const BarrierRequest& barrier_request() const { return request_; }
    void wait_at_barrier() { status_ = Status::waiting; }
    Votes votes() const { return votes_; }

    /// The fault of a warp that waits for what will never happen.
    Fault describe_deadlock();

    /// The fault of a warp that has paused, and whose launch has had its time.
    Fault describe_timeout();

private:
    enum class Wait : u8 { none, turn, lanes, barrier };

    struct Path {
        const Op* pc;
        Frame* frame;
        Mask lanes;
        Wait wait;
    };

    void enter(const Function& function, Frame* caller, const Op* call, Mask entering);
    void leave(Frame* frame, Mask leaving);
    void switch_to(const Path& path);
    void park(const Path& path);
    void suspend(Wait wait);
    bool resume_next();
    bool wake(Wait wait);
    void finish(const Op& op);
    void finish_meetings();
    void burn_fuel();

    std::array<std::byte*, static_cast<u8>(Bank::count)> banks_{};
    const Op* pc_ = nullptr;
    const Op* stop_ = nullptr; ///< Where the running path meets the next one, or has to pause.
    Mask active_ = 0;
    Mask live_ = 0;
    int fuel_ = 0;
    Frame* frame_ = nullptr;
    Block& block_;
    BlockWatcher* watcher_;
    u32 index_;
    u32 stack_pitch_;
    std::byte* stacks_;
    Status status_ = Status::runnable;
    bool has_started_ = false;
    bool has_polled_ = false;
    bool has_had_turn_ = false;
    bool barriers_differ_ = false;
    Mask meeting_ = 0;
    Mask at_barrier_ = 0;
    BarrierRequest request_;
    Votes votes_;
    u64 sleeps_until_ = 0;
    u32 path_count_ = 0;
    std::array<Path, warp_size> paths_{};
    std::array<AddressPattern, patterns_per_warp> patterns_;
    alignas(64) std::array<std::byte, Slot{.wide = true}.bytes()> scratch_{};
    alignas(64) std::array<std::byte, slot_of(WarpRegister::count).offset> registers_{};
};

/// The device's clock, which runs at 1 GHz.
u64 nanoseconds_now();

} // namespace gx::cpu
