#include "cpu/checks/block_checker.hpp"

#include "base/arithmetic.hpp"

namespace gx::cpu {

BlockChecker::BlockChecker(GridChecker& grid, Block& block)
    : grid_(grid), block_(block), touches_(grid, block),
      order_(static_cast<u32>(divide_up(volume_of(block.launch().block), warp_size))),
      unset_(grid, block) {
    const Checking& checking = grid.checking();
    if (checking.has(Check::races) || checking.has(Check::warp_synchronous) ||
        checking.has(Check::streams)) {
        races_.emplace(grid, block, order_);
    }
    if (checking.has(Check::overruns)) {
        overruns_.emplace(grid);
    }
    if (checking.has(Check::barriers)) {
        barriers_.emplace(grid, block);
    }
}

void BlockChecker::start_block(u64 index) {
    order_.start(static_cast<u32>(index));
    unset_.start_block();
    if (races_) {
        races_->start_block();
    }
    if (barriers_) {
        barriers_->start_block();
    }
}

void BlockChecker::start_warp(Warp& warp) {
    unset_.enter(warp);
    if (overruns_) {
        overruns_->enter(warp);
    }
}

void BlockChecker::run(Warp& warp, const Op& op) {
    if (!is_pure(op)) {
        return run_impure(warp, op);
    }
    UnsetRegisters& registers = unset_.registers(warp);
    return registers.are_all_set() ? op.run(warp, op) : registers.run_pure(warp, op);
}

[[gnu::noinline]] void BlockChecker::run_impure(Warp& warp, const Op& op) {
    constexpr auto all_inputs = static_cast<u32>(std::tuple_size_v<decltype(op.in)>);
    switch (op.role) {
    case Role::load:
    case Role::store:
    case Role::atomic: return run_access(warp, op);
    case Role::surface_load:
    case Role::surface_store: return run_on(warp, op, touches_.of_surface(warp, op));
    case Role::fetch:
        unset_.require_set(warp, op, 0, all_inputs, "as a texture's coordinate");
        return run_on(warp, op, touches_.of_fetch(warp, op));
    case Role::branch:
        unset_.require_set(warp, op, 0, 1, "to decide a branch");
        if (grid_.has_suspicion()) {
            grid_.limit_suspense();
        }
        if (barriers_) {
            barriers_->note_step(warp, op);
        }
        return op.run(warp, op);
    case Role::call:
        unset_.require_set(warp, op, 0, 1, "as a function's address");
        unset_.call(warp, op);
        return overruns_ ? overruns_->enter(warp) : void();
    case Role::return_to_caller: return unset_.return_to_caller(warp, op);
    case Role::grow_stack:
        unset_.require_set(warp, op, 0, 1, "as a size");
        return unset_.grow_stack(warp, op);
    case Role::fence:
        if (races_) {
            races_->catch_up();
            order_.fence(warp, op.memory);
        }
        return op.run(warp, op);
    case Role::barrier:
        unset_.require_set(warp, op, 0, all_inputs, "at a barrier");
        if (barriers_) {
            barriers_->arrive(warp, op);
        }
        return op.run(warp, op);
    case Role::warp_barrier:
    case Role::shuffle:
    case Role::vote:
        unset_.require_set(warp, op, 0, 1, "as a warp mask");
        unset_.offer(warp, op);
        if (barriers_) {
            barriers_->offer(warp, op);
        }
        return op.run(warp, op);
    default:
        unset_.require_set(warp, op, 0, all_inputs, "as an address or a count");
        unset_.registers(warp).mark_results_set(op, warp.active());
        return op.run(warp, op);
    }
}

void BlockChecker::run_access(Warp& warp, const Op& op) {
    if (!unset_.require_set(warp, op, 0, 1, "in an address")) {
        // These threads can go no further, but the others may yet show why.
        return warp.exit();
    }
    if (op.role == Role::atomic) {
        unset_.require_set(warp, op, 1, 3, "in an atomic");
    }
    Touches touches = touches_.of_access(warp, op);
    if (touches.empty()) {
        if (overruns_) {
            overruns_->check_lane_by_lane(warp, op);
        }
        touches = touches_.lane_by_lane(warp, op);
    }
    bool is_global = false;
    for (const Touch& touch : touches) {
        is_global = is_global || touch.home == Home::global;
        if (overruns_ && touch.home == Home::global) {
            overruns_->check(warp, op, touch);
        }
    }
    if (barriers_ && op.role != Role::load) {
        barriers_->note_step(warp, op);
    }

    if (op.memory.ordering == Ordering::weak || !races_) {
        run_on(warp, op, touches);
    } else {
        // The record must have the accesses to a flag in the order in which they happen.
        const Synchronisation& synchronisation = grid_.synchronisation();
        const bool is_signal = plan_of(*warp.frame().function, op).is_signal;
        std::unique_lock lock(grid_.mailboxes_mutex(), std::defer_lock);
        if (is_global && (synchronisation.has_device_fences || is_signal)) {
            lock.lock();
        }
        run_on(warp, op, touches);
        for (const Touch& touch : synchronisation.has_fences ? touches : Touches()) {
            communicate(warp, op, touch);
        }
    }
    if (overruns_ && op.role == Role::load) {
        overruns_->after_load(warp, op, touches);
    }
}

void BlockChecker::run_on(Warp& warp, const Op& op, Touches touches) {
    for (const Touch& touch : races_ ? touches : Touches()) {
        races_->record(warp, op, touch);
    }
    if (op.role == Role::store || op.role == Role::surface_store) {
        unset_.before_store(warp, op, touches);
    } else if (op.role == Role::atomic) {
        unset_.before_atomic(warp, op, touches);
    }
    Op located = op;
    located.renews_pattern = false; // Finding the touches has seen to that.
    op.run(warp, located);
    if (op.role == Role::load || op.role == Role::surface_load) {
        unset_.after_load(warp, op, touches);
    } else if (op.role == Role::fetch) {
        unset_.after_fetch(warp, op, touches);
    }
}

void BlockChecker::communicate(const Warp& warp, const Op& op, const Touch& touch) {
    if (touch.home < Home::shared) {
        return;
    }
    const OpPlan& plan = plan_of(*warp.frame().function, op);
    const bool receives =
        op.memory.ordering == Ordering::as_volatile ? plan.is_signal : plan.steers;
    Mailboxes* const device =
        touch.home == Home::global && grid_.synchronisation().has_device_fences ? &grid_.mailboxes()
                                                                                : nullptr;
    if (!order_.may_communicate(warp.index(), op.memory, device)) {
        return;
    }
    races_->catch_up();
    for (Mask left = touch.lanes; left != 0;) {
        const std::byte* const place = touch.spread.place(*Lanes(left));
        Mask lanes = 0;
        for (const u32 lane : Lanes(left)) {
            if (touch.spread.place(lane) != place) {
                break;
            }
            lanes |= lane_bit(lane);
        }
        left &= ~lanes;
        if (op.role != Role::load) {
            order_.send(warp.index(), lanes, op.memory, reinterpret_cast<u64>(place), device);
        }
        if (receives) {
            order_.receive(warp.index(), lanes, op.memory, reinterpret_cast<u64>(place), device);
        }
    }
}

void BlockChecker::finish(Warp& warp, const Op& op) {
    if (barriers_) {
        barriers_->meet(warp, op);
    }
    unset_.finish(warp, op);
    if (!races_) {
        return;
    }
    for (Mask left = warp.active(); left != 0;) {
        const Mask lanes = warp.members[*Lanes(left)] | lane_bit(*Lanes(left));
        left &= ~lanes;
        if (op.role == Role::warp_barrier) {
            races_->catch_up();
            order_.synchronise_lanes(warp.index(), (warp.live() & ~lanes) == 0 ? all_lanes : lanes);
        } else {
            order_.meet(warp, lanes);
        }
    }
}

void BlockChecker::arrive(Warp& warp) {
    if (races_) {
        races_->catch_up();
        order_.arrive(warp.barrier_request().barrier, warp.index());
    }
}

void BlockChecker::release(u32 barrier) {
    if (barriers_) {
        barriers_->release(barrier);
    }
    if (!races_) {
        return;
    }
    Mask waiting = 0;
    bool is_whole_block = true;
    bool awaits_all = false;
    for (const std::unique_ptr<Warp>& warp : block_.warps()) {
        const bool waits =
            warp->status() == Warp::Status::waiting && warp->barrier_request().barrier == barrier;
        waiting |= waits ? lane_bit(warp->index()) : 0;
        awaits_all = awaits_all || (waits && warp->barrier_request().threads == 0);
        is_whole_block = is_whole_block && waits;
    }
    if (is_whole_block || (awaits_all && !order_.has_arrivals(barrier))) {
        order_.synchronise_block();
        races_->wipe_shared();
        return;
    }
    races_->catch_up();
    for (const u32 warp : Lanes(waiting)) {
        order_.arrive(barrier, warp);
    }
    for (const u32 warp : Lanes(waiting)) {
        order_.leave(barrier, warp);
    }
    order_.reset(barrier);
}

void BlockChecker::access(Warp& warp, u32 lane, std::byte* place, u64 size, Access access) {
    for (const Touch& touch :
         touches_.of_bytes(warp.current_op(), lane, place, static_cast<u32>(size))) {
        unset_.before_builtin(warp, touch, access);
    }
}

} // namespace gx::cpu
