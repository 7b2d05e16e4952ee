#include "cpu/machine/block.hpp"

#include "base/arithmetic.hpp"
#include "cpu/machine/grid.hpp"
#include "cpu/runtime/registry.hpp"
#include "reflect/signature.hpp"

#include <algorithm>
#include <cstring>

namespace gx::cpu {
namespace {

u32 stack_bytes_for(const Needs& needs, const KernelLimits& given) {
    const u64 bytes = needs.stack_bytes + (needs.grows_stack ? given.stack_bytes() : 0);
    return static_cast<u32>(std::min<u64>(bytes, limits::local_bytes));
}

} // namespace

Block::Block(Grid& grid)
    : grid_(grid), launch_(grid.launch()),
      stack_bytes_(stack_bytes_for(launch_.kernel->needs, grid.context().kernel_limits())),
      call_depth_(grid.context().kernel_limits().call_depth()), memory_(launch_, grid.context()),
      registers_(
          shared_address_slot(static_cast<u32>(program().shared_variables.size()), false).offset) {
    for (u32 axis = 0; axis < position_.size(); ++axis) {
        set_register(slot_of(BlockRegister::ntid_x, axis), launch_.block[axis]);
        set_register(slot_of(BlockRegister::nctaid_x, axis), launch_.grid[axis]);
    }
    set_register(slot_of(BlockRegister::grid_id), grid.id());
    const Needs& needs = launch_.kernel->needs;
    set_register(slot_of(BlockRegister::dynamic_shared_size), launch_.dynamic_shared_bytes);
    set_register(slot_of(BlockRegister::total_shared_size),
                 needs.shared_bytes + launch_.dynamic_shared_bytes);
    set_register(slot_of(BlockRegister::workspace_high), static_cast<u32>(grid.workspace() >> 32));
    set_register(slot_of(BlockRegister::workspace_low), static_cast<u32>(grid.workspace()));
    for (const u32 variable : needs.shared_variables) {
        for (const bool wide : {false, true}) {
            set_register(shared_address_slot(variable, wide), memory_.shared_offset(variable));
        }
    }
    spread_parameters();

    const u64 warp_count = divide_up(volume_of(launch_.block), warp_size);
    stacks_ = Storage(warp_count * warp_size * stack_pitch());
    if (grid.watcher() != nullptr) {
        watcher_ = grid.watcher()->watch(*this);
    }
    for (u32 index = 0; index < warp_count; ++index) {
        warps_.push_back(std::make_unique<Warp>(*this, index));
    }
}

/// An odd number of cache lines, so that the lanes' stacks do not compete for the same ones.
u32 Block::stack_pitch() const {
    constexpr u32 cache_line = 64;
    return stack_bytes() == 0
               ? 0
               : static_cast<u32>(divide_up(stack_bytes(), cache_line) | 1) * cache_line;
}

void Block::set_register(Slot slot, u64 value) {
    std::byte* const lanes =
        (slot.bank == Bank::block ? registers() : parameter_values()) + slot.offset;
    if (slot.wide) {
        std::fill_n(reinterpret_cast<u64*>(lanes), warp_size, value);
    } else {
        std::fill_n(reinterpret_cast<u32*>(lanes), warp_size, static_cast<u32>(value));
    }
}

void Block::spread_parameters() {
    const std::vector<ParameterValue>& values = launch_.kernel->parameter_values;
    if (!values.empty()) {
        parameter_values_ = Storage(values.back().slot.offset + values.back().slot.bytes());
    }
    for (const auto& [slot, field] : values) {
        u64 value = 0;
        std::memcpy(&value, launch_.parameters.data() + field.offset, field.size);
        set_register(slot, value);
    }
}

void Block::start(u64 index) {
    position_ = position_in(launch_.grid, index);
    for (u32 axis = 0; axis < position_.size(); ++axis) {
        set_register(slot_of(BlockRegister::ctaid_x, axis), position_[axis]);
    }
    set_register(slot_of(BlockRegister::multiprocessor), index % limits::multiprocessors);
    memory_.reset();
    barriers_.fill({});
    last_errors_.clear();
    for (const std::unique_ptr<Warp>& warp : warps_) {
        warp->reset();
    }
    unfinished_warps_ = static_cast<u32>(warps_.size());
    was_polling_ = false;
    if (watcher_) {
        watcher_->start_block(index);
    }
}

[[gnu::flatten]] bool Block::run() {
    for (;;) {
        bool ran = false;
        bool paused = false;
        for (const std::unique_ptr<Warp>& warp : warps_) {
            if (warp->status() == Warp::Status::runnable) {
                ran = true;
                paused = run_warp(*warp) || paused;
            }
        }
        if (unfinished_warps_ == 0 || paused) {
            return !paused;
        }
        if (!ran) {
            report_deadlock();
        }
    }
}

/// Returns whether it has paused to let others have a turn.
bool Block::run_warp(Warp& warp) {
    try {
        warp.run();
    } catch (const Fault& fault) {
        report(warp, fault);
    }
    switch (warp.status()) {
    case Warp::Status::runnable:
        if (grid_.is_overdue()) {
            report(warp, warp.describe_timeout());
        }
        return true;
    case Warp::Status::arrived: arrive(warp); break;
    case Warp::Status::finished:
        --unfinished_warps_;
        for (u32 index = 0; index < barriers_.size() && has_used_barriers_; ++index) {
            release_if_complete(index);
        }
        break;
    default: report(warp, warp.describe_deadlock());
    }
    return false;
}

void Block::arrive(Warp& warp) {
    const BarrierRequest request = warp.barrier_request();
    Barrier& barrier = barriers_[request.barrier];
    ++barrier.warps;
    barrier.threads = request.threads;
    barrier.votes.yes += warp.votes().yes;
    barrier.votes.cast += warp.votes().cast;
    has_used_barriers_ = true;
    if (request.waits) {
        warp.wait_at_barrier();
    } else {
        if (watcher_) {
            watcher_->arrive(warp);
        }
        warp.leave_barrier({});
    }
    release_if_complete(request.barrier);
}

void Block::release_if_complete(u32 index) {
    Barrier& barrier = barriers_[index];
    const u32 expected = barrier.threads != 0 ? barrier.threads : unfinished_warps_ * warp_size;
    if (barrier.warps == 0 || barrier.warps * warp_size < expected) {
        return;
    }
    if (watcher_) {
        watcher_->release(index);
    }
    for (const std::unique_ptr<Warp>& warp : warps_) {
        if (warp->status() == Warp::Status::waiting && warp->barrier_request().barrier == index) {
            warp->leave_barrier(barrier.votes);
        }
    }
    barrier = {};
}

[[gnu::noinline]] void Block::report_deadlock() {
    Warp& warp = **std::ranges::find(warps_, Warp::Status::waiting, &Warp::status);
    report(warp, warp.describe_deadlock());
}

[[gnu::noinline]] void Block::report(const Warp& warp, const Fault& fault) const {
    throw error_of(warp, fault);
}

Error Block::error_of(const Warp& warp, const Fault& fault) const {
    constexpr u32 most_callers = 8;
    const Frame* frame = &warp.frame();
    std::string place = program().describe_origin(*frame->function, warp.current_op());
    for (u32 shown = 0; frame->caller != nullptr && shown < most_callers; ++shown) {
        place += concat(", called from ",
                        program().describe_origin(*frame->caller->function, *frame->call));
        frame = frame->caller;
    }
    return error_of(place, warp.index() * warp_size + fault.lane, fault);
}

Error Block::error_of(const std::string& place, u32 thread, const Fault& fault) const {
    const bool has_lines = !launch_.kernel->source_lines.empty();
    return {fault.code, concat("Kernel '", reflect::plain_name(launch_.kernel->name), "' ",
                               fault.deed, " at ", place, ", in block ", to_text(position_),
                               ", thread ", to_text(position_in(launch_.block, thread)), ".",
                               fault.detail.empty() ? "" : " ", fault.detail,
                               has_lines ? ""
                                         : " For source lines, give gx the source or a .gxm file, "
                                           "or compile the PTX with -lineinfo.")};
}

Frame& Block::take_frame(u32 register_bytes) {
    if (vacant_frames_.empty()) {
        vacant_frames_.push_back(frames_.emplace_back(std::make_unique<Frame>()).get());
        frames_.back()->index = static_cast<u32>(frames_.size() - 1);
    }
    Frame& frame = *vacant_frames_.back();
    if (frame.registers.size() < register_bytes) {
        frame.registers = Storage(register_bytes);
        frame.registers.poison();
    }
    vacant_frames_.pop_back();
    return frame;
}

template <class Object>
const Object& Block::object(u64 handle, u32 lane) {
    std::shared_ptr<Object>& object = std::get<Known<Object>>(objects_)[handle];
    if (!object) {
        object = Registry::instance().find<Object>(handle);
    }
    const char* problem = "No such object exists, or it has been destroyed.";
    if (object) {
        const Allocation& allocation = *object->image.place.allocation;
        if (!allocation.freed && allocation.device == grid_.context().device()) {
            return *object;
        }
        problem = allocation.freed ? "Its memory has been freed." : "It is on another device.";
    }
    const char* const kind = std::is_same_v<Object, Texture> ? "texture" : "surface";
    throw Fault{CUDA_ERROR_ILLEGAL_ADDRESS, lane, concat("used the ", kind, " ", Hex{handle}),
                problem};
}

template const Texture& Block::object(u64 handle, u32 lane);
template const Surface& Block::object(u64 handle, u32 lane);

} // namespace gx::cpu
