#include "transfer/staging/host_copy.hpp"

#include "base/error.hpp"
#include "transfer/staging/copy_threads.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <atomic>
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
    for (; done + stride + ahead <= bytes; done += stride) {
        for (std::uint64_t line = done; line < done + page; line += cache_line) {
            for (std::uint64_t at = line; at < line + stride; at += page) {
                _mm_prefetch(reinterpret_cast<const char*>(source + at + ahead), _MM_HINT_T0);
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
    constexpr std::uint64_t long_transfer = std::uint64_t{48} << 20;
    constexpr unsigned enough_to_saturate_memory = 8;
    if (bytes < long_transfer || copy_threads_for(bytes) < enough_to_saturate_memory) {
        return copy_streaming;
    }
    return [](void* to, const void* from, std::uint64_t size) noexcept {
        std::memcpy(to, from, size);
    };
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
