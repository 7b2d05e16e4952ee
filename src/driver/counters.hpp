#pragma once

#include "platform/thread_numbers.hpp"

#include <cuda.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace gx::driver {

enum class Counter : std::uint8_t {
    memory_bytes,
    uploaded_bytes,
    downloaded_bytes,
    copied_bytes, ///< Within a device, or from a peer.
    launches,
};

/// Which of the three kinds of copy this is.
Counter counter_for(const CUDA_MEMCPY3D& copy) noexcept;

/// A number for each counter.
template <class Number>
struct CountsOf {
    std::array<Number, 5> numbers{};

    Number& operator[](Counter which) noexcept { return numbers[static_cast<std::size_t>(which)]; }
};

using Counts = CountsOf<std::uint64_t>;

/// What a device has been given since the process began, however often it was closed. Each thread
/// counts in a cache line of its own, so that threads that launch never meet here.
class Counters {
public:
    /// Made on first need, and never destroyed.
    static Counters& of(const std::string& device_id);

    /// Throws Status::not_found if that device has never been opened.
    static Counts read(std::string_view device_id);
    static Counts read_all();

    void add(Counter which, std::uint64_t amount) noexcept;
    void add(const Counts& amounts) noexcept;
    void subtract(Counter which, std::uint64_t amount) noexcept { add(which, 0 - amount); }

private:
    struct alignas(64) Row : CountsOf<std::atomic<std::uint64_t>> {};

    void add_to(Counts& totals) const noexcept;

    platform::ThreadNumbers& threads_ = platform::ThreadNumbers::instance();

    /// The last is shared by the threads that have no number.
    std::array<Row, platform::ThreadNumbers::none + 1> rows_;
};

} // namespace gx::driver
