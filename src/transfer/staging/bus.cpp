#include "transfer/staging/bus.hpp"

#include "base/arithmetic.hpp"
#include "driver/capture.hpp"
#include "transfer/copy_ptx.hpp"
#include "transfer/staging/pinned_pool.hpp"

#include <algorithm>

namespace gx::transfer {
namespace {

/// The driver puts an upload that is much shorter into a kernels' queue.
constexpr std::size_t least_engine_upload = 2048;

} // namespace

Bus::Bus(const driver::PrimaryContext& context, std::function<bool()> are_engines_held)
    : context_(context), are_engines_held_(std::move(are_engines_held)) {
    // Loading waits for running kernels, so it cannot be left until the need arises. Without the
    // kernel, copies are only slower.
    if (takes_short_cuts()) {
        attempt([this] { load_kernel(); });
    }
}

void Bus::load_kernel() {
    const driver::Api& api = context_.api();
    const driver::BesideCaptures current(context_);
    CUmodule module = nullptr;
    driver::check(api, api.ModuleLoadDataEx(&module, copy_ptx, 0, nullptr, nullptr), "load");
    module_ = {context_, module};
    CUfunction kernel = nullptr;
    driver::check(api, api.ModuleGetFunction(&kernel, module, "gx_copy"), "load");
    kernel_ = kernel;
}

bool Bus::prefers_kernel(std::uint64_t bytes) const {
    return bytes <= small_copy_bytes && kernel_ != nullptr && are_engines_held_();
}

void Bus::move(CUstream stream, Direction direction, CUdeviceptr device,
               std::span<std::byte> host) const {
    const driver::Api& api = context_.api();
    account(direction == Direction::upload
                ? api.MemcpyHtoDAsync(device, host.data(), host.size(), stream)
                : api.MemcpyDtoHAsync(host.data(), device, host.size(), stream),
            direction, host.size());
}

void Bus::move_by_kernel(CUstream stream, Direction direction, CUdeviceptr device,
                         std::span<std::byte> host) const {
    constexpr unsigned block = 128;
    constexpr std::uint64_t vector_bytes = 16;
    CUdeviceptr to = device;
    auto from = reinterpret_cast<CUdeviceptr>(host.data());
    if (direction == Direction::download) {
        std::swap(to, from);
    }
    auto bytes = static_cast<std::uint32_t>(host.size());
    auto vectors =
        static_cast<std::uint32_t>((to | from) % vector_bytes == 0 ? bytes / vector_bytes : 0);
    const std::uint64_t threads = vectors + (bytes - vectors * vector_bytes);
    std::array<void*, 4> parameters = {&to, &from, &vectors, &bytes};

    // Above the default, so that it need not wait for all of a running kernel's blocks.
    CUlaunchAttribute priority{.id = CU_LAUNCH_ATTRIBUTE_PRIORITY};
    priority.value.priority = -1;
    const auto blocks = static_cast<unsigned>(divide_up(threads, block));
    const CUlaunchConfig config{blocks, 1, 1, block, 1, 1, 0, stream, &priority, 1};
    account(context_.api().LaunchKernelEx(&config, kernel_, parameters.data(), nullptr), direction,
            bytes);
}

void Bus::move_now(CUstream stream, Direction direction, CUdeviceptr device,
                   std::span<std::byte> host) const {
    if (prefers_kernel(host.size())) {
        move_by_kernel(stream, direction, device, host);
    } else {
        move(stream, direction, device, host);
    }
}

void Bus::turn_to_engine(CUstream stream, CUdeviceptr device, std::span<std::byte> host) const {
    const std::span start = host.first(std::min<std::size_t>(host.size(), least_engine_upload));
    context_.check(upload_on_engine(stream, device, start), "queue a copy");
}

void Bus::move_behind_gate(CUstream stream, Direction direction, CUdeviceptr device,
                           std::span<std::byte> host) const {
    if (direction == Direction::upload) {
        return account(upload_on_engine(stream, device, host), direction, host.size());
    }
    move(stream, direction, device, host);
}

/// The driver gives a short upload to an engine only if it has rows. So that goes as two rows with
/// a byte between them, and again a little further on, which fills the gap and reaches the end.
CUresult Bus::upload_on_engine(CUstream stream, CUdeviceptr device,
                               std::span<std::byte> host) const {
    const driver::Api& api = context_.api();
    const std::size_t row = std::max<std::size_t>(host.size() / 2, 1) - 1;
    const std::size_t shift = host.size() - (2 * row + 1);
    if (host.size() >= least_engine_upload || row == 0 || shift > row) {
        return api.MemcpyHtoDAsync(device, host.data(), host.size(), stream);
    }
    const auto upload_rows = [&](std::size_t offset) {
        const CUDA_MEMCPY3D rows{.srcMemoryType = CU_MEMORYTYPE_HOST,
                                 .srcHost = host.data() + offset,
                                 .srcPitch = row + 1,
                                 .srcHeight = 2,
                                 .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                 .dstDevice = device + offset,
                                 .dstPitch = row + 1,
                                 .dstHeight = 2,
                                 .WidthInBytes = row,
                                 .Height = 2,
                                 .Depth = 1};
        return api.Memcpy3DAsync(&rows, stream);
    };
    const CUresult result = upload_rows(0);
    return result == CUDA_SUCCESS ? upload_rows(shift) : result;
}

void Bus::account(CUresult result, Direction direction, std::uint64_t bytes) const {
    const bool is_upload = direction == Direction::upload;
    context_.check(result, is_upload ? "upload " : "download ", ByteSize{bytes});
    context_.count(is_upload ? driver::Counter::uploaded_bytes : driver::Counter::downloaded_bytes,
                   bytes);
}

} // namespace gx::transfer
