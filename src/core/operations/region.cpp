#include "core/operations/region.hpp"

#include "base/arithmetic.hpp"
#include "core/operations/copy.hpp"
#include "core/streams/graph.hpp"
#include "transfer/staging/host_copy.hpp"

namespace gx::core {
namespace {

/// Below this, the driver's own staging of rows is as fast as the stager.
constexpr std::uint64_t least_staged_region = std::uint64_t{2} << 20;

/// One side of a copy, checked. For linear memory, the origin is folded into `start`.
struct Side {
    CUmemorytype type = CU_MEMORYTYPE_DEVICE;
    CUdeviceptr start = 0;
    std::uint64_t pitch = 0;
    std::uint64_t rows_per_slice = 0;
    CUarray array = nullptr;
    std::array<std::uint64_t, 3> origin{};
    HostKind host_kind = HostKind::direct;

    bool is_host() const { return type == CU_MEMORYTYPE_HOST; }

    bool is_contiguous(Extent extent) const {
        return array == nullptr && pitch == extent.row_bytes && rows_per_slice == extent.rows;
    }
};

std::uint64_t volume_of(Extent extent) {
    return multiply_sizes(multiply_sizes(extent.row_bytes, extent.rows), extent.slices);
}

Side admit_array(Context& context, const Place& place, Extent extent, KeepAlive& keep_alive,
                 std::string_view subject) {
    const Array& array = *place.array;
    context.require_same_device(*array.context(), subject);
    array.require_usable();
    const auto& [x, y, z] = place.request.origin;
    const std::uint64_t texel = texel_size(array.shape());
    const std::uint64_t width = array.shape().width;
    const std::uint64_t height = std::max<std::uint64_t>(array.shape().height, 1);
    const std::uint64_t depth = std::max<std::uint64_t>(array.shape().depth, 1);
    if (x % texel != 0 || extent.row_bytes % texel != 0) {
        fail(Status::argument, subject, " has texels of ", ByteSize{texel},
             ", and the row's length and origin, in bytes, must be whole texels.");
    }
    if (add_sizes(x, extent.row_bytes) / texel > width || add_sizes(y, extent.rows) > height ||
        add_sizes(z, extent.slices) > depth) {
        fail(Status::argument, subject, " is an array of ", width, " x ", height, " x ", depth,
             " texels, which does not hold ", extent.row_bytes / texel, " x ", extent.rows, " x ",
             extent.slices, " from (", x / texel, ", ", y, ", ", z, ").");
    }
    keep_alive.add(place.array);
    return {.type = CU_MEMORYTYPE_ARRAY, .array = array.native(), .origin = {x, y, z}};
}

Side admit_linear(Context& context, const gx_place& place, Extent extent, KeepAlive& keep_alive,
                  std::string_view subject) {
    const auto& [x, y, z] = place.origin;
    const std::uint64_t pitch = place.row_pitch != 0 ? place.row_pitch : extent.row_bytes;
    const std::uint64_t height = place.rows_per_slice != 0 ? place.rows_per_slice : extent.rows;
    const bool has_rows = place.row_pitch != 0 || extent.rows > 1 || extent.slices > 1;
    const bool has_slices = place.rows_per_slice != 0 || extent.slices > 1 || z != 0;
    if (has_rows && add_sizes(x, extent.row_bytes) > pitch) {
        fail(Status::argument, subject, " has rows ", pitch, " bytes apart, which do not hold ",
             extent.row_bytes, " bytes from byte ", x, ".");
    }
    if (has_slices && add_sizes(y, extent.rows) > height) {
        fail(Status::argument, subject, " has slices of ", height, " rows, which do not hold ",
             extent.rows, " rows from row ", y, ".");
    }
    const auto offset_of = [&](std::uint64_t row, std::uint64_t slice) {
        return multiply_sizes(add_sizes(multiply_sizes(slice, height), row), pitch);
    };
    const std::uint64_t first = add_sizes(offset_of(y, z), x);
    const std::uint64_t reach =
        add_sizes(offset_of(extent.rows - 1, extent.slices - 1), extent.row_bytes);
    const std::uint64_t end = add_sizes(first, reach);
    if (place.bytes != 0 && end > place.bytes) {
        fail(Status::argument, subject, " holds ", place.bytes, " bytes, but the region ends at ",
             end, ".");
    }

    const bool is_one_row = extent.rows == 1 && extent.slices == 1;
    Side side{.pitch = is_one_row ? extent.row_bytes : pitch,
              .rows_per_slice = extent.slices == 1 ? extent.rows : height};
    if (place.host != nullptr) {
        side.type = CU_MEMORYTYPE_HOST;
        side.start = add_sizes(reinterpret_cast<CUdeviceptr>(place.host), first);
        side.host_kind = classify_host(context.device(), reinterpret_cast<void*>(side.start), reach,
                                       keep_alive, subject);
    } else {
        require_range(context.device(), place.address, end, keep_alive, subject);
        side.start = place.address + first;
    }
    return side;
}

Side admit_side(Context& context, const Place& place, Extent extent, KeepAlive& keep_alive,
                std::string_view subject) {
    const gx_place& request = place.request;
    const std::array is_set = {request.host != nullptr, request.address != 0,
                               place.array != nullptr};
    if (std::ranges::count(is_set, true) != 1) {
        fail(Status::argument, subject, " must have just one of host, address and array set.");
    }
    return place.array ? admit_array(context, place, extent, keep_alive, subject)
                       : admit_linear(context, request, extent, keep_alive, subject);
}

CUDA_MEMCPY3D driver_copy(const Side& to, const Side& from, Extent extent) {
    const auto host_of = [](const Side& side) {
        return side.is_host() ? reinterpret_cast<void*>(side.start) : nullptr;
    };
    return {.srcXInBytes = from.origin[0],
            .srcY = from.origin[1],
            .srcZ = from.origin[2],
            .srcMemoryType = from.type,
            .srcHost = host_of(from),
            .srcDevice = from.is_host() ? 0 : from.start,
            .srcArray = from.array,
            .srcPitch = from.pitch,
            .srcHeight = from.rows_per_slice,
            .dstXInBytes = to.origin[0],
            .dstY = to.origin[1],
            .dstZ = to.origin[2],
            .dstMemoryType = to.type,
            .dstHost = host_of(to),
            .dstDevice = to.is_host() ? 0 : to.start,
            .dstArray = to.array,
            .dstPitch = to.pitch,
            .dstHeight = to.rows_per_slice,
            .WidthInBytes = extent.row_bytes,
            .Height = extent.rows,
            .Depth = extent.slices};
}

void start_region(TrackedStream& queue, const Side& to, const Side& from, Extent extent,
                  const KeepAlive& uses) {
    const CUDA_MEMCPY3D copy = driver_copy(to, from, extent);
    const Submission submission(queue, uses);
    queue.context().check(queue.context().api().Memcpy3DAsync(&copy, submission.stream()),
                          "copy a region");
    queue.context().count(driver::counter_for(copy), volume_of(extent));
}

/// Visits the runs of host memory that hold a piece of the region's packed bytes.
template <class Visit>
void for_each_run(const Side& host, Extent extent, std::span<std::byte> piece, std::uint64_t offset,
                  Visit visit) {
    while (!piece.empty()) {
        const std::uint64_t row = offset / extent.row_bytes;
        const std::uint64_t column = offset % extent.row_bytes;
        const std::uint64_t line = row / extent.rows * host.rows_per_slice + row % extent.rows;
        const std::uint64_t size = std::min<std::uint64_t>(piece.size(), extent.row_bytes - column);
        visit(reinterpret_cast<std::byte*>(host.start + line * host.pitch + column),
              piece.first(size));
        piece = piece.subspan(size);
        offset += size;
    }
}

struct RegionCopy {
    KeepAlive keep_alive;
    Side to;
    Side from;

    RegionCopy(Context& context, const Place& to_place, const Place& from_place, Extent extent)
        : to(admit_side(context, to_place, extent, keep_alive, copy_destination)),
          from(admit_side(context, from_place, extent, keep_alive, copy_source)) {
        if (to.is_host() && from.is_host()) {
            fail(Status::argument, "Both sides of the copy are host memory. Set `address` or "
                                   "`array` for the side that is on the device.");
        }
    }

    HostKind host_kind() const { return to.is_host() ? to.host_kind : from.host_kind; }
};

/// A copy of ordinary memory, whose rows are packed on the host and spread on the device, where
/// that is fast.
class StagedRegion {
public:
    StagedRegion(Context& context, const RegionCopy& copy, Extent extent)
        : copy_(copy), extent_(extent), uses_(copy.keep_alive) {
        const Side& on_device = is_upload() ? copy.to : copy.from;
        packed_ = {
            .start = on_device.start, .pitch = extent.row_bytes, .rows_per_slice = extent.rows};
        if (!on_device.is_contiguous(extent)) {
            auto scratch = std::make_shared<Memory>(context.allocator(), volume_of(extent));
            packed_.start = scratch->address();
            uses_.add(std::move(scratch));
            has_scratch_ = true;
        }
    }

    void run(Context& context) const {
        transfer::BlockingStager& stager = context.device().blocking_stager();
        pack_on_device(context.queue());
        context.queue().finish();
        if (is_upload()) {
            stager.upload(packed_.start, volume_of(extent_), host_work());
        } else {
            stager.download(packed_.start, volume_of(extent_), host_work());
        }
        spread_on_device(context.queue());
    }

    void queue(const WorkTarget& target) const {
        using enum transfer::Direction;
        pack_on_device(target.queue);
        queue_staged(target, is_upload() ? upload : download, packed_.start, volume_of(extent_),
                     host_work(), uses_);
        try {
            spread_on_device(target.queue);
        } catch (...) {
            // The caller may now free its memory.
            attempt_twice([&] { target.queue.synchronize(); });
            throw;
        }
    }

private:
    bool is_upload() const { return copy_.from.is_host(); }

    void pack_on_device(TrackedStream& stream) const {
        if (has_scratch_ && !is_upload()) {
            start_region(stream, packed_, copy_.from, extent_, uses_);
        }
    }

    void spread_on_device(TrackedStream& stream) const {
        if (has_scratch_ && is_upload()) {
            start_region(stream, copy_.to, packed_, extent_, uses_);
        }
    }

    transfer::HostWork host_work() const {
        if (is_upload()) {
            return [from = copy_.from, extent = extent_](auto part, std::uint64_t offset) {
                for_each_run(from, extent, part, offset, [](const std::byte* host, auto run) {
                    transfer::copy_streaming(run.data(), host, run.size());
                });
            };
        }
        return [to = copy_.to, extent = extent_](auto part, std::uint64_t offset) {
            for_each_run(to, extent, part, offset, [](std::byte* host, auto run) {
                transfer::copy_streaming(host, run.data(), run.size());
            });
        };
    }

    const RegionCopy& copy_;
    Extent extent_;
    KeepAlive uses_;
    Side packed_;
    bool has_scratch_ = false;
};

/// Staging takes memory, which a full device must not turn into a failure.
bool try_staging(FunctionRef<void()> stage) {
    try {
        stage();
        return true;
    } catch (const Failure& failure) {
        if (failure.status() != Status::out_of_memory) {
            throw;
        }
        return false;
    }
}

} // namespace

void copy_region(Context& context, const Place& to, const Place& from, Extent extent) {
    const std::uint64_t bytes = volume_of(extent);
    if (bytes == 0) {
        return warn_of_empty_copy(context.device(),
                                  std::max(to.request.address, from.request.address));
    }
    const RegionCopy copy(context, to, from, extent);
    const HostKind kind = copy.host_kind();
    const bool is_staged = kind == HostKind::partly_pinned ||
                           (kind == HostKind::pageable && bytes >= least_staged_region);
    if (is_staged && try_staging([&] { StagedRegion(context, copy, extent).run(context); })) {
        return;
    }
    start_region(context.queue(), copy.to, copy.from, extent, copy.keep_alive);
    if (copy.to.is_host() || copy.from.is_host()) {
        context.queue().synchronize();
    }
}

void queue_region(const WorkTarget& target, const Place& to, const Place& from, Extent extent) {
    if (volume_of(extent) == 0) {
        return warn_of_empty_copy(target.context.device(),
                                  std::max(to.request.address, from.request.address));
    }
    RegionCopy copy(target.context, to, from, extent);
    if (copy.host_kind() != HostKind::direct) {
        refuse_recording_pageable(target);
        if (try_staging([&] { StagedRegion(target.context, copy, extent).queue(target); })) {
            return;
        }
        // The driver reads pageable memory at once, which earlier work may have yet to write.
        target.queue.finish();
    }
    if (target.recording) {
        target.recording->add_copy(driver_copy(copy.to, copy.from, extent),
                                   std::move(copy.keep_alive));
    } else {
        start_region(target.queue, copy.to, copy.from, extent, copy.keep_alive);
    }
}

} // namespace gx::core
