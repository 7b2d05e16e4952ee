#include "core/operations/copy.hpp"

#include "base/log.hpp"
#include "core/streams/graph.hpp"
#include "transfer/staging/host_copy.hpp"

#include <cstring>

namespace gx::core {
namespace {

using transfer::Direction;

/// Below this, the driver's own staging is as fast as gx's.
constexpr std::uint64_t least_staged_upload = std::uint64_t{2} << 20;

/// A copy that the driver makes as it is: of pinned memory, or of a little ordinary memory.
struct DriverCopy {
    Direction direction;
    CUdeviceptr address;
    std::span<std::byte> host;
    bool is_mapped; ///< Whether a kernel can reach `host` at that address.
};

std::span<std::byte> host_range(const void* start, std::uint64_t bytes) {
    return {static_cast<std::byte*>(const_cast<void*>(start)), bytes};
}

DriverCopy pinned_copy(Device& device, Direction direction, CUdeviceptr address, const void* host,
                       std::uint64_t bytes) {
    // The map holds the device's addresses, which under WDDM may differ from the host's.
    KeepAlive unused;
    const bool is_mapped =
        device.addresses().hold(reinterpret_cast<CUdeviceptr>(host), bytes, unused);
    return {direction, address, host_range(host, bytes), is_mapped};
}

/// The cheapest questions come first, since a pipeline asks for each of its copies.
bool goes_by_kernel(Device& device, const TrackedStream& queue, const DriverCopy& copy) {
    const transfer::Bus& bus = device.bus();
    const bool is_candidate =
        copy.is_mapped && copy.host.size() <= transfer::small_copy_bytes && bus.takes_short_cuts();
    return is_candidate &&
           device.waiting_copies().may_be_on_at_least(transfer::Bus::engine_queues) &&
           queue.timeline().is_idle() && bus.prefers_kernel(copy.host.size());
}

void start_copy(Device& device, TrackedStream& queue, const DriverCopy& copy,
                const KeepAlive& uses) {
    const transfer::Bus& bus = device.bus();
    const Submission submission(queue, uses);
    if (goes_by_kernel(device, queue, copy)) {
        bus.move_by_kernel(submission.stream(), copy.direction, copy.address, copy.host);
    } else {
        bus.move(submission.stream(), copy.direction, copy.address, copy.host);
    }
}

void copy_and_wait(Context& context, const DriverCopy& copy, const KeepAlive& uses) {
    if (copy.is_mapped && context.device().bus().prefers_kernel(copy.host.size())) {
        context.queue().finish(); // So that it is idle.
    }
    start_copy(context.device(), context.queue(), copy, uses);
    context.queue().synchronize();
}

void download_small(Context& context, void* to, CUdeviceptr from, std::uint64_t bytes,
                    const KeepAlive& uses) {
    const transfer::PinnedPool::Block slot = context.device().pinned_pool().take(
        bytes, transfer::PinnedPool::Size::small, transfer::PinnedPool::Place::warm);
    copy_and_wait(context, {Direction::download, from, {slot.data(), bytes}, true}, uses);
    std::memcpy(to, slot.data(), bytes);
}

transfer::HostWork filling_from(const void* from, std::uint64_t bytes) {
    return [host = static_cast<const std::byte*>(from), copy = transfer::copier_for_upload(bytes)](
               auto part, std::uint64_t offset) { copy(part.data(), host + offset, part.size()); };
}

transfer::HostWork draining_into(void* to) {
    return [host = static_cast<std::byte*>(to)](auto part, std::uint64_t offset) {
        transfer::copy_streaming(host + offset, part.data(), part.size());
    };
}

void queue_pinned(const WorkTarget& target, const DriverCopy& copy, const KeepAlive& uses) {
    Device& device = target.context.device();
    start_copy(device, target.queue, copy, uses);
    device.waiting_copies().note(target.queue.timeline());
}

void copy_through_host(Context& to_context, CUdeviceptr to, Context& from_context, CUdeviceptr from,
                       std::uint64_t bytes) {
    constexpr std::uint64_t most_at_once = std::uint64_t{32} << 20;
    std::vector<std::byte> part(std::min(bytes, most_at_once));
    for (std::uint64_t done = 0; done < bytes; done += part.size()) {
        const std::uint64_t size = std::min<std::uint64_t>(part.size(), bytes - done);
        download(from_context, part.data(), from + done, size);
        upload(to_context, to + done, part.data(), size);
    }
}

} // namespace

void warn_of_empty_copy(Device& device, CUdeviceptr address) {
    const auto region = device.addresses().find(address);
    if (region && address != region->end()) {
        warn(concat("A copy of 0 bytes did nothing, although its allocation holds ",
                    ByteSize{region->size}, ". Check the size that was passed."));
    }
}

void refuse_recording_pageable(const WorkTarget& target) {
    target.require_live("A copy of host memory that is not pinned (by gx_host_alloc or "
                        "gx_host_register)");
}

void upload(Context& context, CUdeviceptr to, const void* from, std::uint64_t bytes) {
    Device& device = context.device();
    if (bytes == 0) {
        return warn_of_empty_copy(device, to);
    }
    const driver::Current current(device.driver());
    KeepAlive keep_alive;
    require_range(device, to, bytes, keep_alive, copy_destination);
    const HostKind kind = classify_host(device, from, bytes, keep_alive, copy_source);
    upload_admitted(context, to, from, bytes, kind, keep_alive);
}

void download(Context& context, void* to, CUdeviceptr from, std::uint64_t bytes) {
    Device& device = context.device();
    if (bytes == 0) {
        return warn_of_empty_copy(device, from);
    }
    const driver::Current current(device.driver());
    KeepAlive keep_alive;
    require_range(device, from, bytes, keep_alive, copy_source);
    const HostKind kind = classify_host(device, to, bytes, keep_alive, copy_destination);
    download_admitted(context, to, from, bytes, kind, keep_alive);
}

void upload_admitted(Context& context, CUdeviceptr to, const void* from, std::uint64_t bytes,
                     HostKind kind, const KeepAlive& uses) {
    Device& device = context.device();
    if (kind == HostKind::direct) {
        return copy_and_wait(context, pinned_copy(device, Direction::upload, to, from, bytes),
                             uses);
    }
    if (kind == HostKind::pageable && bytes < least_staged_upload) {
        // The driver has read it on return, so there is nothing to wait for.
        return start_copy(device, context.queue(),
                          {Direction::upload, to, host_range(from, bytes), false}, uses);
    }
    context.queue().finish();
    device.blocking_stager().upload(to, bytes, filling_from(from, bytes));
}

void download_admitted(Context& context, void* to, CUdeviceptr from, std::uint64_t bytes,
                       HostKind kind, const KeepAlive& uses) {
    Device& device = context.device();
    if (kind == HostKind::direct) {
        return copy_and_wait(context, pinned_copy(device, Direction::download, from, to, bytes),
                             uses);
    }
    if (bytes <= transfer::small_copy_bytes) {
        return download_small(context, to, from, bytes, uses);
    }
    context.queue().finish();
    device.blocking_stager().download(from, bytes, draining_into(to));
}

void queue_staged(const WorkTarget& target, Direction direction, CUdeviceptr address,
                  std::uint64_t bytes, transfer::HostWork work, const KeepAlive& uses) {
    refuse_recording_pageable(target);
    Device& device = target.context.device();
    {
        const Submission submission(target.queue, uses);
        device.stream_stager().queue(submission.stream(), target.queue.staging(), direction,
                                     address, bytes, std::move(work));
    }
    device.waiting_copies().note(target.queue.timeline());
}

void queue_upload(const WorkTarget& target, CUdeviceptr to, const void* from, std::uint64_t bytes) {
    Device& device = target.context.device();
    if (bytes == 0) {
        return warn_of_empty_copy(device, to);
    }
    KeepAlive keep_alive;
    require_range(device, to, bytes, keep_alive, copy_destination);
    if (classify_host(device, from, bytes, keep_alive, copy_source) != HostKind::direct) {
        queue_staged(target, Direction::upload, to, bytes, filling_from(from, bytes), keep_alive);
    } else if (target.recording) {
        target.recording->add_upload(to, from, bytes, std::move(keep_alive));
    } else {
        queue_pinned(target, pinned_copy(device, Direction::upload, to, from, bytes), keep_alive);
    }
}

void queue_download(const WorkTarget& target, void* to, CUdeviceptr from, std::uint64_t bytes) {
    Device& device = target.context.device();
    if (bytes == 0) {
        return warn_of_empty_copy(device, from);
    }
    KeepAlive keep_alive;
    require_range(device, from, bytes, keep_alive, copy_source);
    if (classify_host(device, to, bytes, keep_alive, copy_destination) != HostKind::direct) {
        queue_staged(target, Direction::download, from, bytes, draining_into(to), keep_alive);
    } else if (target.recording) {
        target.recording->add_download(to, from, bytes, std::move(keep_alive));
    } else {
        queue_pinned(target, pinned_copy(device, Direction::download, from, to, bytes), keep_alive);
    }
}

void queue_copy(const WorkTarget& target, CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes) {
    Device& device = target.context.device();
    if (bytes == 0) {
        return warn_of_empty_copy(device, to);
    }
    KeepAlive keep_alive;
    require_range(device, to, bytes, keep_alive, copy_destination);
    require_range(device, from, bytes, keep_alive, copy_source);
    if (std::max(to, from) - std::min(to, from) < bytes) {
        fail(Status::argument, "The copy's source and destination overlap, which a device cannot "
                               "copy in a defined order. Go through a second buffer.");
    }
    if (target.recording) {
        return target.recording->add_copy(to, from, bytes, std::move(keep_alive));
    }
    const Submission submission(target.queue, keep_alive);
    device.driver().check(device.api().MemcpyDtoDAsync(to, from, bytes, submission.stream()),
                          "copy ", ByteSize{bytes});
    device.driver().count(driver::Counter::copied_bytes, bytes);
}

void copy_between(Context& to_context, CUdeviceptr to, Context& from_context, CUdeviceptr from,
                  std::uint64_t bytes) {
    if (bytes == 0) {
        return warn_of_empty_copy(to_context.device(), to);
    }
    KeepAlive keep_alive;
    require_range(to_context.device(), to, bytes, keep_alive, copy_destination);
    require_range(from_context.device(), from, bytes, keep_alive, copy_source);
    if (&to_context.api() != &from_context.api()) {
        return copy_through_host(to_context, to, from_context, from, bytes);
    }
    to_context.queue().wait_for(from_context.queue().timeline());
    if (&to_context.device() == &from_context.device()) {
        queue_copy(to_context.work_target(), to, from, bytes);
    } else {
        const Submission submission(to_context.queue(), keep_alive);
        to_context.driver().check(to_context.api().MemcpyPeerAsync(
                                      to, to_context.driver().native(), from,
                                      from_context.driver().native(), bytes, submission.stream()),
                                  "copy ", ByteSize{bytes}, " from ", from_context.driver().id());
        to_context.driver().count(driver::Counter::copied_bytes, bytes);
    }
    from_context.queue().wait_for(to_context.queue().timeline());
}

} // namespace gx::core
