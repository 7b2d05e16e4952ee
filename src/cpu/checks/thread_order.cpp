#include "cpu/checks/thread_order.hpp"

namespace gx::cpu {
namespace {

bool acquires(Ordering ordering) {
    return ordering == Ordering::acquire || ordering == Ordering::acquire_release;
}

bool releases(Ordering ordering) {
    return ordering == Ordering::release || ordering == Ordering::acquire_release;
}

/// The two scopes are mostly alike, and then stay one and the same.
void join_scopes(std::array<Knowledge, 2>& into, const std::array<Knowledge, 2>& more) {
    const bool are_alike = into[0] == into[1] && more[0] == more[1];
    into[0] |= more[0];
    into[1] = are_alike ? into[0] : into[1] | more[1];
}

/// Atomics on bytes are made of atomics on the word around them.
u64 mailbox_of(u64 place) {
    return place & ~u64{3};
}

Knowledge contents_of(const Mailboxes* mailboxes, u64 place) {
    if (mailboxes == nullptr) {
        return {};
    }
    const auto found = mailboxes->find(mailbox_of(place));
    return found != mailboxes->end() ? found->second : Knowledge();
}

} // namespace

void ThreadOrder::View::operator|=(const View& other) {
    known |= other.known;
    join_scopes(observed, other.observed);
    join_scopes(released, other.released);
}

void ThreadOrder::start(u32 block) {
    block_ = block;
    clock_ = 0;
    block_barrier_ = 0;
    block_view_ = {};
    for (WarpState& warp : warps_) {
        warp.barrier = warp.synchronised = warp.met = 0;
        warp.threads.clear();
    }
    for (View& barrier : barriers_) {
        if (!barrier.known.empty()) {
            barrier = {};
        }
    }
    if (!mailboxes_.empty()) {
        mailboxes_.clear();
    }
}

Mask ThreadOrder::separate(u32 warp, Mask lanes) {
    std::vector<Thread>& threads = warps_[warp].threads;
    if (threads.empty()) {
        threads.emplace_back();
    }
    if (threads.size() == 1 && lanes == all_lanes) {
        return lane_bit(0);
    }
    if (threads.size() == 1) {
        threads.resize(warp_size, Thread(threads.front()));
    }
    return lanes;
}

template <class Change>
void ThreadOrder::change_views(u32 warp, Mask lanes, const Change& change) {
    View before;
    const View* after = nullptr;
    for (const u32 index : Lanes(separate(warp, lanes))) {
        View& view = warps_[warp].threads[index].view;
        if (after != nullptr && view == before) {
            view = *after;
        } else {
            before = view;
            change(view);
            after = &view;
        }
    }
}

ThreadOrder::View ThreadOrder::gather(u32 warp, Mask lanes) const {
    View all;
    if (!has_views(warp)) {
        return all;
    }
    std::array<std::array<u32, warp_size>, scopes> fenced{};
    const View* previous = nullptr;
    for (const u32 lane : Lanes(lanes)) {
        const Thread& thread = thread_at(warp, lane);
        if (previous == nullptr || (previous != &thread.view && thread.view != *previous)) {
            all |= thread.view;
        }
        previous = &thread.view;
        fenced[block_scope][lane] = thread.fenced[block_scope];
        fenced[device_scope][lane] = thread.fenced[device_scope];
    }
    const Knowledge for_block = Knowledge::of_warp(block_, warp, fenced[block_scope]);
    join_scopes(all.released,
                {for_block, fenced[block_scope] == fenced[device_scope]
                                ? for_block
                                : Knowledge::of_warp(block_, warp, fenced[device_scope])});
    return all;
}

Knowledge ThreadOrder::common_to(u32 warp) const {
    const Stamp barrier{block_, warps_[warp].barrier, static_cast<u8>(warp)};
    return block_view_.known |
           (Knowledge::of_block(block_, block_barrier_) | Knowledge::of_lanes(barrier, all_lanes));
}

void ThreadOrder::synchronise_block() {
    for (u32 warp = 0; warp < warps_.size(); ++warp) {
        if (has_views(warp)) {
            block_view_ |= gather(warp, all_lanes);
            warps_[warp].threads.clear();
        }
    }
    block_barrier_ = ++clock_;
}

void ThreadOrder::synchronise_lanes(u32 warp, Mask lanes) {
    const bool is_whole = lanes == all_lanes;
    tick(warp);
    if (is_whole) {
        warps_[warp].barrier = clock_;
    }
    if (!is_whole || has_views(warp)) {
        View all = gather(warp, lanes);
        all.known |= Knowledge::of_lanes(now(warp), is_whole ? 0 : lanes);
        if (is_whole) {
            warps_[warp].threads.clear();
        }
        for (const u32 index : Lanes(separate(warp, lanes))) {
            warps_[warp].threads[index] = {all};
        }
    }
}

void ThreadOrder::meet(const Warp& warp, Mask lanes) {
    WarpState& state = warps_[warp.index()];
    if ((warp.live() & ~lanes) == 0) {
        state.met = ++clock_;
    }
    if (state.threads.size() != warp_size) {
        return;
    }
    Knowledge all;
    const Knowledge* previous = &all;
    for (const u32 lane : Lanes(lanes)) {
        const Knowledge& known = state.threads[lane].view.known;
        if (known != *std::exchange(previous, &known)) {
            all |= known;
        }
    }
    for (const u32 lane : Lanes(lanes)) {
        state.threads[lane].view.known = all;
    }
}

void ThreadOrder::arrive(u32 barrier, u32 warp) {
    tick(warp);
    barriers_[barrier] |= gather(warp, all_lanes);
    barriers_[barrier].known |= Knowledge::of_lanes(now(warp), all_lanes);
}

void ThreadOrder::leave(u32 barrier, u32 warp) {
    warps_[warp].barrier = tick(warp);
    warps_[warp].threads.assign(1, Thread{barriers_[barrier]});
}

void ThreadOrder::fence(const Warp& warp, MemoryTraits fence) {
    const Scope widest = fence.is_block_scoped ? block_scope : device_scope;
    const Knowledge common = common_to(warp.index());
    change_views(warp.index(), warp.active(), [&](View& view) {
        for (u32 scope = 0; scope <= widest && acquires(fence.ordering); ++scope) {
            view.known |= std::exchange(view.observed[scope], {}) | block_view_.observed[scope];
        }
        if (releases(fence.ordering)) {
            std::fill_n(view.released.begin(), widest + 1, common | view.known);
        }
    });
    tick(warp.index());
    for (const u32 index :
         Lanes(releases(fence.ordering) ? separate(warp.index(), warp.active()) : 0)) {
        std::fill_n(warps_[warp.index()].threads[index].fenced.begin(), widest + 1, clock_);
    }
}

bool ThreadOrder::may_communicate(u32 warp, MemoryTraits access, const Mailboxes* device) const {
    return releases(access.ordering) || has_views(warp) ||
           !block_view_.released[block_scope].empty() || !mailboxes_.empty() ||
           (device != nullptr && !device->empty());
}

void ThreadOrder::send(u32 warp, Mask lanes, MemoryTraits access, u64 place, Mailboxes* device) {
    const View own = gather(warp, lanes);
    Knowledge by_itself;
    if (releases(access.ordering)) {
        tick(warp);
        by_itself = common_to(warp) | Knowledge::of_lanes(now(warp), lanes) | own.known;
    }
    const auto post = [&](Scope scope, Mailboxes& mailboxes) {
        const Knowledge sent = by_itself | own.released[scope] | block_view_.released[scope];
        if (!sent.empty()) {
            mailboxes[mailbox_of(place)] |= sent;
        }
    };
    post(block_scope, mailboxes_);
    if (device != nullptr && !access.is_block_scoped) {
        post(device_scope, *device);
    }
}

void ThreadOrder::receive(u32 warp, Mask lanes, MemoryTraits access, u64 place,
                          const Mailboxes* device) {
    const Knowledge from_block = contents_of(&mailboxes_, place);
    const Knowledge from_device = contents_of(access.is_block_scoped ? nullptr : device, place);
    if (from_block.empty() && from_device.empty()) {
        return;
    }
    // NVIDIA's own last-block pattern has no fence after its atomicInc, so the older kinds of
    // access are taken to acquire.
    const bool needs_fence =
        access.ordering == Ordering::relaxed || access.ordering == Ordering::release;
    change_views(warp, lanes, [&](View& view) {
        (needs_fence ? view.observed[block_scope] : view.known) |= from_block;
        (needs_fence ? view.observed[device_scope] : view.known) |= from_device;
    });
}

} // namespace gx::cpu
