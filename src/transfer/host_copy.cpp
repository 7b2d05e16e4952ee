#include "transfer/host_copy.hpp"

#include "base/error.hpp"
#include "transfer/crew.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace gx::transfer {

void copy_streaming(void* to, const void* from, std::uint64_t bytes) noexcept {
    constexpr std::uint64_t line = 64;
    constexpr std::uint64_t least_worth_a_fence = 4096;
    if (bytes < least_worth_a_fence) {
        std::memcpy(to, from, bytes);
        return;
    }
    auto* const target = static_cast<std::byte*>(to);
    const auto* const source = static_cast<const std::byte*>(from);

    std::uint64_t done = (line - reinterpret_cast<std::uintptr_t>(to) % line) % line;
    std::memcpy(target, source, done);
    for (; done + line <= bytes; done += line) {
        auto* const out = reinterpret_cast<__m128i*>(target + done);
        const auto* const in = reinterpret_cast<const __m128i*>(source + done);
        const __m128i first = _mm_loadu_si128(in);
        const __m128i second = _mm_loadu_si128(in + 1);
        const __m128i third = _mm_loadu_si128(in + 2);
        const __m128i fourth = _mm_loadu_si128(in + 3);
        _mm_stream_si128(out, first);
        _mm_stream_si128(out + 1, second);
        _mm_stream_si128(out + 2, third);
        _mm_stream_si128(out + 3, fourth);
    }
    _mm_sfence();
    std::memcpy(target + done, source + done, bytes - done);
}

void copy_together(void* to, const void* from, std::uint64_t bytes) noexcept {
    constexpr std::uint64_t share = std::uint64_t{256} << 10;
    std::atomic<std::uint64_t> next = 0;
    const auto copy_shares = [&](bool) {
        for (auto at = next.fetch_add(share); at < bytes; at = next.fetch_add(share)) {
            copy_streaming(static_cast<std::byte*>(to) + at,
                           static_cast<const std::byte*>(from) + at, std::min(share, bytes - at));
        }
    };
    if (!attempt([&] { work_together(copy_threads_for(bytes), copy_shares); })) {
        copy_shares(true);
    }
}

} // namespace gx::transfer
