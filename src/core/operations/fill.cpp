#include "core/operations/fill.hpp"

#include "base/arithmetic.hpp"
#include "core/device/address_check.hpp"
#include "core/operations/copy.hpp"
#include "core/streams/graph.hpp"

#include <cstring>

namespace gx::core {
namespace {

/// The size of the word, 1, 2 or 4 bytes, that the pattern repeats and the driver can set; or 0.
unsigned repeated_word(CUdeviceptr to, std::span<const std::byte> pattern) {
    for (const unsigned word : {4U, 2U, 1U}) {
        if (to % word == 0 && pattern.size() % word == 0 &&
            std::ranges::equal(pattern.subspan(word), pattern.first(pattern.size() - word))) {
            return word;
        }
    }
    return 0;
}

void set_words(const WorkTarget& target, CUdeviceptr to, std::span<const std::byte> word,
               std::uint64_t count, KeepAlive keep_alive) {
    std::uint32_t value = 0;
    std::memcpy(&value, word.data(), word.size());
    if (target.recording) {
        return target.recording->add_fill({.dst = to,
                                           .pitch = count * word.size(),
                                           .value = value,
                                           .elementSize = static_cast<unsigned>(word.size()),
                                           .width = count,
                                           .height = 1},
                                          std::move(keep_alive));
    }
    const driver::Api& api = target.context.api();
    const Submission submission(target.queue, keep_alive);
    CUresult result = CUDA_SUCCESS;
    if (word.size() == 1) {
        result =
            api.MemsetD8Async(to, static_cast<std::uint8_t>(value), count, submission.stream());
    } else if (word.size() == 2) {
        result =
            api.MemsetD16Async(to, static_cast<std::uint16_t>(value), count, submission.stream());
    } else {
        result = api.MemsetD32Async(to, value, count, submission.stream());
    }
    target.context.driver().check(result, "fill memory");
}

/// A graph's own copy of a pattern.
struct PinnedPattern final : Resource {
    PinnedPattern(std::shared_ptr<Device> owner, std::span<const std::byte> pattern)
        : device(std::move(owner)), memory(driver::make_pinned(device->driver(), pattern.size())) {
        std::memcpy(memory.get(), pattern.data(), pattern.size());
    }

    ~PinnedPattern() override { device->releases().release(std::move(memory)); }

    std::shared_ptr<Device> device;
    driver::OwnedPinned memory;
};

void write_first(const WorkTarget& target, CUdeviceptr to, std::span<const std::byte> pattern,
                 KeepAlive keep_alive) {
    if (target.recording) {
        auto kept = std::make_shared<PinnedPattern>(target.context.shared_device(), pattern);
        const void* const from = kept->memory.get();
        keep_alive.add(std::move(kept));
        return target.recording->add_upload(to, from, pattern.size(), std::move(keep_alive));
    }
    // The driver reads pageable memory at once, and the caller's pattern might be pinned.
    const std::vector<std::byte> pageable(pattern.begin(), pattern.end());
    const Submission submission(target.queue, keep_alive);
    target.context.driver().check(target.context.api().MemcpyHtoDAsync(
                                      to, pageable.data(), pageable.size(), submission.stream()),
                                  "fill memory");
    target.context.driver().count(driver::Counter::uploaded_bytes, pattern.size());
}

} // namespace

void queue_fill(const WorkTarget& target, CUdeviceptr to, std::span<const std::byte> pattern,
                std::uint64_t count) {
    const std::uint64_t bytes = multiply_sizes(pattern.size(), count);
    if (bytes == 0) {
        return;
    }
    KeepAlive keep_alive;
    require_range(target.context.device(), to, bytes, keep_alive, "The memory to fill");
    if (const unsigned word = repeated_word(to, pattern); word != 0) {
        return set_words(target, to, pattern.first(word), bytes / word, std::move(keep_alive));
    }
    write_first(target, to, pattern, keep_alive);
    for (std::uint64_t filled = pattern.size(); filled < bytes; filled *= 2) {
        queue_copy(target, to + filled, to, std::min(filled, bytes - filled));
    }
}

} // namespace gx::core
