#include "core/operations/convert.hpp"

#include "base/arithmetic.hpp"
#include "core/operations/copy.hpp"
#include "core/operations/own_kernel.hpp"
#include "transfer/packing/conversion.hpp"
#include "transfer/packing/host_types.hpp"

#include <array>

namespace gx::core {
namespace {

using transfer::Conversion;
using transfer::Number;

/// Bounds the device memory that a conversion borrows.
constexpr std::uint64_t most_scratch_bytes = std::uint64_t{256} << 20;

Number convertible_number(gx_type type, std::string_view side) {
    const Number number = type <= GX_TYPE_FLOAT64 ? static_cast<Number>(type) : Number::none;
    if (!transfer::is_convertible(number)) {
        fail(Status::argument, "The conversion's ", side, " type is ",
             transfer::host_type(type).layout.name,
             ". Use an 8, 16 or 32-bit integer, half, float or double.");
    }
    return number;
}

/// A checked converting copy, in either direction.
struct ConvertingCopy {
    Conversion conversion;
    std::uint64_t host_size;
    std::uint64_t device_size;
    KeepAlive keep_alive;

    ConvertingCopy(const gx_conversion& request, bool is_upload) {
        const Number host = convertible_number(request.host_type, "host");
        const Number device = convertible_number(request.device_type, "device");
        conversion = {.to = is_upload ? device : host,
                      .from = is_upload ? host : device,
                      .scale = request.scale != 0 ? request.scale : 1,
                      .offset = request.offset != 0 ? request.offset : -0.0};
        host_size = transfer::size_of(host);
        device_size = transfer::size_of(device);
    }

    /// Checks `count` numbers of `size` bytes on the device.
    void admit(Device& device, CUdeviceptr address, std::uint64_t count, std::uint64_t size,
               std::string_view subject) {
        require_range(device, address, multiply_sizes(count, size), keep_alive, subject);
        if (address % size != 0) {
            fail(Status::argument, subject, " is ", Hex{address}, ", which is not aligned to its ",
                 size, "-byte numbers.");
        }
    }

    /// Calls `handle(scratch, first, count)` for each run of numbers that the scratch memory holds.
    template <class Handle>
    void in_batches(Context& context, std::uint64_t count, Handle handle) {
        const std::uint64_t batch = std::min(count, most_scratch_bytes / host_size);
        const auto scratch = std::make_shared<Memory>(context.allocator(), batch * host_size);
        keep_alive.add(scratch);
        for (std::uint64_t first = 0; first < count; first += batch) {
            handle(scratch->address(), first, std::min(batch, count - first));
        }
    }
};

void convert_batch(const WorkTarget& target, Conversion conversion, CUdeviceptr to,
                   CUdeviceptr from, std::uint64_t batch, const KeepAlive& uses) {
    constexpr unsigned block = 256;
    auto to_type = static_cast<std::uint32_t>(conversion.to);
    auto from_type = static_cast<std::uint32_t>(conversion.from);
    auto to_size = static_cast<std::uint32_t>(transfer::size_of(conversion.to));
    auto from_size = static_cast<std::uint32_t>(transfer::size_of(conversion.from));
    auto count = static_cast<std::uint32_t>(batch);
    std::array<void*, 9> parameters = {
        &to,        &to_type,          &to_size,           &from, &from_type,
        &from_size, &conversion.scale, &conversion.offset, &count};
    queue_own_kernel(target,
                     {.function = target.context.device().converter(),
                      .blocks = static_cast<unsigned>(divide_up(count, block)),
                      .threads = block,
                      .parameters = parameters.data()},
                     uses);
}

} // namespace

void queue_conversion(const WorkTarget& target, CUdeviceptr to, CUdeviceptr from,
                      std::uint64_t count, const gx_conversion& request) {
    constexpr std::uint64_t most_at_once = std::uint64_t{1} << 30;
    ConvertingCopy copy(request, true);
    copy.admit(target.context.device(), to, count, copy.device_size, copy_destination);
    copy.admit(target.context.device(), from, count, copy.host_size, copy_source);
    const bool is_in_place = to == from && copy.host_size == copy.device_size;
    if (!is_in_place && to < from + count * copy.host_size &&
        from < to + count * copy.device_size) {
        fail(Status::argument, "The conversion's source and destination overlap, other than "
                               "element for element. Go through a second buffer.");
    }
    for (std::uint64_t first = 0; first < count; first += most_at_once) {
        convert_batch(target, copy.conversion, to + first * copy.device_size,
                      from + first * copy.host_size, std::min(most_at_once, count - first),
                      copy.keep_alive);
    }
}

void upload_converted(Context& context, CUdeviceptr to, const void* from, std::uint64_t count,
                      const gx_conversion& request) {
    ConvertingCopy copy(request, true);
    const std::uint64_t host_bytes = multiply_sizes(count, copy.host_size);
    if (count == 0 || copy.conversion.changes_nothing()) {
        return upload(context, to, from, host_bytes);
    }
    Device& device = context.device();
    copy.admit(device, to, count, copy.device_size, copy_destination);
    const HostKind kind = classify_host(device, from, host_bytes, copy.keep_alive, copy_source);
    const auto* const host = static_cast<const std::byte*>(from);

    if (copy.host_size > copy.device_size) {
        context.queue().finish();
        return device.blocking_stager().upload(
            to, count * copy.device_size, [&](std::span<std::byte> slot, std::uint64_t offset) {
                convert_on_host(copy.conversion, slot.data(),
                                host + offset / copy.device_size * copy.host_size,
                                slot.size() / copy.device_size);
            });
    }
    copy.in_batches(context, count, [&](CUdeviceptr scratch, std::uint64_t first, auto batch) {
        upload_admitted(context, scratch, host + first * copy.host_size, batch * copy.host_size,
                        kind, copy.keep_alive);
        convert_batch(context.work_target(), copy.conversion, to + first * copy.device_size,
                      scratch, batch, copy.keep_alive);
    });
}

void download_converted(Context& context, void* to, CUdeviceptr from, std::uint64_t count,
                        const gx_conversion& request) {
    ConvertingCopy copy(request, false);
    const std::uint64_t host_bytes = multiply_sizes(count, copy.host_size);
    if (count == 0 || copy.conversion.changes_nothing()) {
        return download(context, to, from, host_bytes);
    }
    Device& device = context.device();
    copy.admit(device, from, count, copy.device_size, copy_source);
    const HostKind kind = classify_host(device, to, host_bytes, copy.keep_alive, copy_destination);
    auto* const host = static_cast<std::byte*>(to);

    if (copy.host_size > copy.device_size) {
        context.queue().finish();
        return device.blocking_stager().download(
            from, count * copy.device_size, [&](std::span<std::byte> slot, std::uint64_t offset) {
                convert_on_host(copy.conversion, host + offset / copy.device_size * copy.host_size,
                                slot.data(), slot.size() / copy.device_size);
            });
    }
    copy.in_batches(context, count, [&](CUdeviceptr scratch, std::uint64_t first, auto batch) {
        convert_batch(context.work_target(), copy.conversion, scratch,
                      from + first * copy.device_size, batch, copy.keep_alive);
        download_admitted(context, host + first * copy.host_size, scratch, batch * copy.host_size,
                          kind, copy.keep_alive);
    });
}

} // namespace gx::core
