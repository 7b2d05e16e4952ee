#include "algorithms/job.hpp"

#include "algorithms/elements.hpp"
#include "base/arithmetic.hpp"
#include "core/buffers/copies.hpp"
#include "core/device/address_check.hpp"
#include "core/operations/copy.hpp"
#include "core/operations/fill.hpp"
#include "core/operations/own_kernel.hpp"

namespace gx::algorithms {
namespace {

std::shared_ptr<core::Context> context_of(std::span<const Buffer* const> buffers,
                                          const Stream* stream) {
    if (stream != nullptr) {
        return stream->context();
    }
    for (const Buffer* buffer : buffers) {
        if (buffer != nullptr && buffer->context) {
            return buffer->context;
        }
    }
    fail(Status::argument, "All the buffers are ordinary host memory, so nothing says which device "
                           "to use. Upload one, or give a stream.");
}

} // namespace

Job::Job(std::string_view name, std::span<const Buffer* const> buffers, const Stream* stream)
    : name_(name), stream_(stream), context_(context_of(buffers, stream)),
      target_(core::work_target(*context_, stream)) {
    for (const Buffer* buffer : buffers) {
        if (buffer != nullptr && buffer->context) {
            context_->require_same_device(*buffer->context, "A buffer");
        }
    }
}

CUdeviceptr Job::input(const Buffer& buffer, Reads reads) {
    if (!is_usable_in_place(buffer)) {
        const Buffer& stand_in = stand_in_for(buffer);
        core::copy_buffer(stand_in, buffer, stream_);
        return stand_in.address();
    }
    inputs_.push_back({buffer.address(), buffer.view.bytes(), buffer.view.element_size(), reads});
    return admit(buffer.address(), buffer.view.bytes(), "The input");
}

CUdeviceptr Job::output(const Buffer& buffer) {
    if (is_usable_in_place(buffer) && !would_spoil_an_input(buffer)) {
        return admit(buffer.address(), buffer.view.bytes(), "The result");
    }
    return results_to_copy_.emplace_back(buffer, stand_in_for(buffer)).second.address();
}

CUdeviceptr Job::update(const Buffer& buffer) {
    if (is_usable_in_place(buffer) && !would_spoil_an_input(buffer)) {
        return admit(buffer.address(), buffer.view.bytes(), "The buffer");
    }
    const Buffer& stand_in = results_to_copy_.emplace_back(buffer, stand_in_for(buffer)).second;
    core::copy_buffer(stand_in, buffer, stream_);
    return stand_in.address();
}

CUdeviceptr Job::scratch(std::uint64_t bytes) {
    return admit(scratch_.emplace_back(context_, GX_TYPE_UINT8, bytes).address(), bytes, "Scratch");
}

void Job::clear(CUdeviceptr address, std::uint64_t bytes) const {
    constexpr std::array<std::byte, 1> zero{};
    core::queue_fill(target_, address, zero, bytes);
}

void Job::copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes) const {
    core::queue_copy(target_, to, from, bytes);
}

CUfunction Job::built_in(const std::string& name) const {
    return context_->device().attachment<KernelCache>().built_in(*context_, name);
}

CUfunction Job::compiled(const std::string& source) const {
    return context_->device().attachment<KernelCache>().compiled(*context_, source);
}

std::uint64_t Job::blocks_for(std::uint64_t count, unsigned tile,
                              unsigned per_multiprocessor) const {
    const std::uint64_t most =
        std::uint64_t{context_->device().info().multiprocessors} * per_multiprocessor;
    return std::clamp<std::uint64_t>(divide_up(count, tile), 1, most);
}

void Job::launch_with(CUfunction kernel, Grid grid, std::span<void*> parameters) const {
    if (grid.blocks > INT32_MAX) {
        fail(Status::unsupported, name_, " would need ", grid.blocks,
             " blocks, which no device allows. Take the buffer a slice at a time.");
    }
    if (grid.blocks != 0) {
        core::queue_own_kernel(target_,
                               {.function = kernel,
                                .blocks = static_cast<unsigned>(grid.blocks),
                                .threads = grid.threads,
                                .parameters = parameters.data(),
                                .shared_bytes = grid.shared_bytes},
                               uses_);
    }
}

void Job::finish() {
    for (const auto& [result, stand_in] : results_to_copy_) {
        core::copy_buffer(result, stand_in, stream_);
    }
    if (has_ordinary_memory_ && stream_ != nullptr) {
        target_.queue.synchronize();
    }
}

bool Job::is_usable_in_place(const Buffer& buffer) const {
    const std::uint64_t alignment = std::max(least_alignment_, alignment_of(buffer.view.type()));
    return buffer.view.length() == 0 ||
           (buffer.is_linear_on_device() && buffer.address() % alignment == 0);
}

bool Job::would_spoil_an_input(const Buffer& result) const {
    return std::ranges::any_of(inputs_, [&](const Input& input) {
        const bool overlaps = result.address() < input.address + input.bytes &&
                              input.address < result.address() + result.view.bytes();
        const bool is_in_place = input.reads == Reads::before_writing_the_same_element &&
                                 input.address == result.address() &&
                                 input.element_size == result.view.element_size();
        return overlaps && !is_in_place;
    });
}

CUdeviceptr Job::admit(CUdeviceptr address, std::uint64_t bytes, std::string_view subject) {
    if (bytes != 0) {
        core::require_range(context_->device(), address, bytes, uses_, subject);
    }
    return address;
}

const Buffer& Job::stand_in_for(const Buffer& buffer) {
    if (!buffer.context) {
        target_.require_live(concat(name_, " with ordinary host memory"));
        has_ordinary_memory_ = true;
    }
    const Buffer& made = scratch_.emplace_back(context_, buffer.view.type(), buffer.view.length());
    admit(made.address(), made.view.bytes(), "Scratch");
    return made;
}

} // namespace gx::algorithms
