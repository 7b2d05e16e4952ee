#pragma once

#include "core/device/address_check.hpp"
#include "core/device/context.hpp"

namespace gx::core {

/// These return once the host memory may be reused or read.
void upload(Context& context, CUdeviceptr to, const void* from, std::uint64_t bytes);
void download(Context& context, void* to, CUdeviceptr from, std::uint64_t bytes);

/// The same, for ranges that have been checked and are not empty.
void upload_admitted(Context& context, CUdeviceptr to, const void* from, std::uint64_t bytes,
                     HostKind kind, const KeepAlive& uses);
void download_admitted(Context& context, void* to, CUdeviceptr from, std::uint64_t bytes,
                       HostKind kind, const KeepAlive& uses);

/// These only queue the work, or record it.
void queue_upload(const WorkTarget& target, CUdeviceptr to, const void* from, std::uint64_t bytes);
void queue_download(const WorkTarget& target, void* to, CUdeviceptr from, std::uint64_t bytes);
void queue_copy(const WorkTarget& target, CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes);

/// Queues a copy whose host side is `work`, which must not throw. It cannot be recorded.
void queue_staged(const WorkTarget& target, transfer::Direction direction, CUdeviceptr address,
                  std::uint64_t bytes, transfer::HostWork work, const KeepAlive& uses);

void copy_between(Context& to_context, CUdeviceptr to, Context& from_context, CUdeviceptr from,
                  std::uint64_t bytes);

/// A copy of nothing succeeds, but if `address` has room it is nearly always a size left unset.
void warn_of_empty_copy(Device& device, CUdeviceptr address);

/// Throws if recording, since a graph can copy only host memory that is pinned.
void refuse_recording_pageable(const WorkTarget& target);

inline constexpr std::string_view copy_source = "The copy's source";
inline constexpr std::string_view copy_destination = "The copy's destination";

} // namespace gx::core
