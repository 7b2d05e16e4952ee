#include "core/operations/copy.hpp"

#include "base/log.hpp"
#include "core/streams/graph.hpp"
#include "transfer/staging/host_copy.hpp"

namespace gx::core {
namespace {

/// Below these, the driver's own staging is as fast as the stager.
constexpr std::uint64_t least_staged_upload = std::uint64_t{3} << 20;
constexpr std::uint64_t least_staged_download = std::uint64_t{1} << 20;

void start_upload(TrackedStream& queue, CUdeviceptr to, const void* from, std::uint64_t bytes,
                  const KeepAlive& uses) {
    const driver::PrimaryContext& driver = queue.context();
    const Submission submission(queue, uses);
    driver.check(driver.api().MemcpyHtoDAsync(to, from, bytes, submission.stream()), "upload ",
                 ByteSize{bytes});
    driver.count(driver::Counter::uploaded_bytes, bytes);
}

void start_download(TrackedStream& queue, void* to, CUdeviceptr from, std::uint64_t bytes,
                    const KeepAlive& uses) {
    const driver::PrimaryContext& driver = queue.context();
    const Submission submission(queue, uses);
    driver.check(driver.api().MemcpyDtoHAsync(to, from, bytes, submission.stream()), "download ",
                 ByteSize{bytes});
    driver.count(driver::Counter::downloaded_bytes, bytes);
}

bool is_staged_in_parallel(HostKind kind, std::uint64_t bytes, std::uint64_t least) {
    return kind == HostKind::partly_pinned || (kind == HostKind::pageable && bytes >= least);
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
    if (!is_staged_in_parallel(kind, bytes, least_staged_upload)) {
        start_upload(context.queue(), to, from, bytes, uses);
        // The driver has read pageable memory by now, but reads pinned memory later.
        if (kind == HostKind::direct) {
            context.queue().synchronize();
        }
        return;
    }
    context.queue().finish();
    const auto* const host = static_cast<const std::byte*>(from);
    const transfer::HostCopier copy = transfer::copier_for_upload(bytes);
    context.device().parallel_stager().upload(to, bytes, [&](auto slot, std::uint64_t offset) {
        copy(slot.data(), host + offset, slot.size());
    });
}

void download_admitted(Context& context, void* to, CUdeviceptr from, std::uint64_t bytes,
                       HostKind kind, const KeepAlive& uses) {
    TrackedStream& queue = context.queue();
    const auto fetch = [&](void* slot) {
        start_download(queue, slot, from, bytes, uses);
        queue.synchronize();
    };
    if (kind != HostKind::direct &&
        context.device().small_download_stager().try_download(to, bytes, fetch)) {
        return;
    }
    if (!is_staged_in_parallel(kind, bytes, least_staged_download)) {
        return fetch(to);
    }
    queue.finish();
    auto* const host = static_cast<std::byte*>(to);
    context.device().parallel_stager().download(from, bytes, [&](auto slot, std::uint64_t offset) {
        transfer::copy_streaming(host + offset, slot.data(), slot.size());
    });
}

void queue_upload(const WorkTarget& target, CUdeviceptr to, const void* from, std::uint64_t bytes) {
    Device& device = target.context.device();
    if (bytes == 0) {
        return warn_of_empty_copy(device, to);
    }
    KeepAlive keep_alive;
    require_range(device, to, bytes, keep_alive, copy_destination);
    if (classify_host(device, from, bytes, keep_alive, copy_source) != HostKind::direct) {
        refuse_recording_pageable(target);
        const Submission submission(target.queue, keep_alive);
        device.async_stager().upload(submission.stream(), to, static_cast<const std::byte*>(from),
                                     bytes);
    } else if (target.recording) {
        target.recording->add_upload(to, from, bytes, std::move(keep_alive));
    } else {
        start_upload(target.queue, to, from, bytes, keep_alive);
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
        refuse_recording_pageable(target);
        const Submission submission(target.queue, keep_alive);
        device.async_stager().download(submission.stream(), static_cast<std::byte*>(to), from,
                                       bytes);
    } else if (target.recording) {
        target.recording->add_download(to, from, bytes, std::move(keep_alive));
    } else {
        start_download(target.queue, to, from, bytes, keep_alive);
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
