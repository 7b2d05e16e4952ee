#include "transfer/staging/host_copy.hpp"

#include "platform/cache_lines.hpp"
#include "transfer/staging/copy_threads.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <cstring>

namespace gx::transfer {

namespace {

constexpr std::uint64_t cache_line = 64;
constexpr std::uint64_t page = 4096;

void stream_line(std::byte* to, const std::byte* from) noexcept {
    auto* const out = reinterpret_cast<__m128i*>(to);
    const auto* const in = reinterpret_cast<const __m128i*>(from);
    for (std::size_t i = 0; i < cache_line / sizeof(__m128i); ++i) {
        _mm_stream_si128(out + i, _mm_loadu_si128(in + i));
    }
}

/// Leaves the copy in the cache that all cores share, where the device reads it fastest. In a
/// core's own cache, it would read it at half the speed.
void copy_demoting(void* to, const void* from, std::uint64_t bytes) noexcept {
    constexpr std::uint64_t read_ahead = page;
    constexpr std::uint64_t write_ahead = 16 * cache_line;
    constexpr std::uint64_t demote_behind = 32 * cache_line;
    auto* const target = static_cast<std::byte*>(to);
    const auto* const source = static_cast<const std::byte*>(from);
    std::uint64_t done = 0;
    for (; done + cache_line <= bytes; done += cache_line) {
        if (done + read_ahead < bytes) {
            _mm_prefetch(reinterpret_cast<const char*>(source + done + read_ahead), _MM_HINT_T1);
        }
        if (done + write_ahead < bytes) {
            platform::prefetch_for_writing(target + done + write_ahead);
        }
        std::memcpy(target + done, source + done, cache_line);
        if (done >= demote_behind) {
            platform::demote_cache_line(target + done - demote_behind);
        }
    }
    std::memcpy(target + done, source + done, bytes - done);
    for (done -= std::min(done, demote_behind); done < bytes; done += cache_line) {
        platform::demote_cache_line(target + done);
    }
}

} // namespace

void copy_streaming(void* to, const void* from, std::uint64_t bytes) noexcept {
    if (bytes < page) {
        std::memcpy(to, from, bytes);
        return;
    }
    auto* const target = static_cast<std::byte*>(to);
    const auto* const source = static_cast<const std::byte*>(from);
    std::uint64_t done =
        (cache_line - reinterpret_cast<std::uintptr_t>(to) % cache_line) % cache_line;
    std::memcpy(target, source, done);

    // The processor prefetches within each page, so reading four side by side keeps it busier.
    constexpr std::uint64_t stride = 4 * page;
    constexpr std::uint64_t ahead = 4 * cache_line;
    for (; done + stride <= bytes; done += stride) {
        for (std::uint64_t line = done; line < done + page; line += cache_line) {
            for (std::uint64_t at = line; at < line + stride; at += page) {
                const std::uint64_t wanted = std::min(at + ahead, bytes);
                _mm_prefetch(reinterpret_cast<const char*>(source + wanted), _MM_HINT_T0);
                stream_line(target + at, source + at);
            }
        }
    }
    for (; done + cache_line <= bytes; done += cache_line) {
        stream_line(target + done, source + done);
    }
    _mm_sfence();
    std::memcpy(target + done, source + done, bytes - done);
}

HostCopier copier_for_upload(std::uint64_t bytes) {
    // Demoting takes each thread longer, but spares the memory two of its three passes.
    constexpr unsigned enough_to_saturate_memory = 10;
    static const bool can_demote = platform::can_demote_cache_lines();
    return can_demote && copy_threads_for(bytes) >= enough_to_saturate_memory ? copy_demoting
                                                                              : copy_streaming;
}

} // namespace gx::transfer
