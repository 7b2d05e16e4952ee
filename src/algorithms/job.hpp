#pragma once

#include "algorithms/kernel_cache.hpp"
#include "core/buffers/buffer.hpp"
#include "core/streams/stream.hpp"

#include <deque>

namespace gx::algorithms {

using core::Buffer;
using core::Stream;

struct Grid {
    std::uint64_t blocks;
    unsigned threads;
    unsigned shared_bytes = 0;
};

/// One call of an algorithm. It gives the kernels each buffer as one aligned run of device memory,
/// through a copy where the buffer has gaps, is the host's or is a CUDA array.
class Job {
public:
    /// It runs on the stream's context, or else on that of the first buffer that has one.
    Job(std::string_view name, std::span<const Buffer* const> buffers, const Stream* stream);
    Job(std::string_view name, std::initializer_list<const Buffer*> buffers, const Stream* stream)
        : Job(name, std::span(buffers), stream) {}

    const core::WorkTarget& target() const noexcept { return target_; }
    const std::shared_ptr<core::Context>& context() const noexcept { return context_; }

    const core::KeepAlive& uses() const noexcept { return uses_; }

    /// For the buffers that are named from now on, beyond what their types need.
    void raise_alignment(std::uint64_t bytes) noexcept { least_alignment_ = bytes; }

    /// How a kernel reads an input, which decides whether a result may lie in the same place.
    enum class Reads : std::uint8_t { before_writing_the_same_element, anywhere };

    // Name the inputs first. A result that would spoil one goes through a copy too.
    CUdeviceptr input(const Buffer& buffer, Reads reads = Reads::anywhere);
    CUdeviceptr output(const Buffer& buffer);
    CUdeviceptr update(const Buffer& buffer);

    CUdeviceptr scratch(std::uint64_t bytes);
    void clear(CUdeviceptr address, std::uint64_t bytes) const;
    void copy(CUdeviceptr to, CUdeviceptr from, std::uint64_t bytes) const;

    CUfunction built_in(const std::string& name) const;
    CUfunction compiled(const std::string& source) const;

    /// Enough blocks for `count` elements, but no more than so many for each multiprocessor.
    std::uint64_t blocks_for(std::uint64_t count, unsigned tile, unsigned per_multiprocessor) const;

    /// The arguments must have the sizes of the kernel's parameters.
    template <class... Arguments>
    void launch(CUfunction kernel, Grid grid, Arguments... arguments) const {
        std::array<void*, sizeof...(Arguments)> parameters = {&arguments...};
        launch_with(kernel, grid, parameters);
    }

    void launch_with(CUfunction kernel, Grid grid, std::span<void*> parameters) const;

    /// Brings the results to their places, and waits if ordinary host memory took part.
    void finish();

private:
    struct Input {
        CUdeviceptr address;
        std::uint64_t bytes;
        std::uint64_t element_size;
        Reads reads;
    };

    bool is_usable_in_place(const Buffer& buffer) const;
    bool would_spoil_an_input(const Buffer& result) const;
    CUdeviceptr admit(CUdeviceptr address, std::uint64_t bytes, std::string_view subject);
    const Buffer& stand_in_for(const Buffer& buffer);

    std::string_view name_;
    const Stream* stream_;
    std::shared_ptr<core::Context> context_;
    core::WorkTarget target_;
    core::KeepAlive uses_;
    std::deque<core::ScratchBuffer> scratch_;
    std::vector<Input> inputs_;
    std::vector<std::pair<Buffer, Buffer>> results_to_copy_; ///< To, and from.
    std::uint64_t least_alignment_ = 1;
    bool has_ordinary_memory_ = false;
};

} // namespace gx::algorithms
