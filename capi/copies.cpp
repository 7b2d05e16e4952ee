#include "handles.hpp"
#include "parameters.hpp"

#include "core/operations/convert.hpp"
#include "core/operations/copy.hpp"
#include "core/operations/fill.hpp"
#include "core/operations/region.hpp"
#include "core/streams/stream.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

std::span<const std::byte> read_pattern(const void* pattern, uint64_t bytes) {
    if (bytes == 0) {
        misuse("the pattern has 0 bytes.");
    }
    return items(static_cast<const std::byte*>(pattern), bytes, "pattern");
}

core::Place read_place(const gx_place* given, const char* name) {
    const gx_place place = read_options(required(given, name), name);
    return {place, object_or_null(place.array)};
}

gx_conversion read_conversion(const gx_conversion* given) {
    return read_options(required(given, "conversion"), "conversion");
}

} // namespace

gx_status gx_copy_htod(gx_context context, gx_device_ptr to, const void* from, uint64_t bytes) {
    return guarded([&] { core::upload(*object(context), to, from, bytes); });
}

gx_status gx_copy_dtoh(gx_context context, void* to, gx_device_ptr from, uint64_t bytes) {
    return guarded([&] { core::download(*object(context), to, from, bytes); });
}

gx_status gx_copy_dtod(gx_context context, gx_device_ptr to, gx_device_ptr from, uint64_t bytes) {
    return guarded([&] { core::queue_copy(object(context)->work_target(), to, from, bytes); });
}

gx_status gx_copy_peer(gx_context to_context, gx_device_ptr to, gx_context from_context,
                       gx_device_ptr from, uint64_t bytes) {
    return guarded(
        [&] { core::copy_between(*object(to_context), to, *object(from_context), from, bytes); });
}

gx_status gx_fill(gx_context context, gx_device_ptr to, const void* pattern, uint64_t pattern_bytes,
                  uint64_t count) {
    return guarded([&] {
        const auto owner = object(context);
        core::queue_fill(owner->work_target(), to, read_pattern(pattern, pattern_bytes), count);
    });
}

gx_status gx_copy_region(gx_context context, const gx_place* to, const gx_place* from,
                         uint64_t row_bytes, uint64_t rows, uint64_t slices) {
    return guarded([&] {
        const auto owner = object(context);
        core::copy_region(*owner, read_place(to, "to"), read_place(from, "from"),
                          {row_bytes, rows, slices});
    });
}

gx_status gx_convert_htod(gx_context context, gx_device_ptr to, const void* from, uint64_t count,
                          const gx_conversion* conversion) {
    return guarded([&] {
        const auto owner = object(context);
        core::upload_converted(*owner, to, from, count, read_conversion(conversion));
    });
}

gx_status gx_convert_dtoh(gx_context context, void* to, gx_device_ptr from, uint64_t count,
                          const gx_conversion* conversion) {
    return guarded([&] {
        const auto owner = object(context);
        core::download_converted(*owner, to, from, count, read_conversion(conversion));
    });
}

gx_status gx_copy_htod_async(gx_stream stream, gx_device_ptr to, const void* from, uint64_t bytes) {
    return guarded([&] { core::queue_upload(object(stream)->work_target(), to, from, bytes); });
}

gx_status gx_copy_dtoh_async(gx_stream stream, void* to, gx_device_ptr from, uint64_t bytes) {
    return guarded([&] { core::queue_download(object(stream)->work_target(), to, from, bytes); });
}

gx_status gx_copy_dtod_async(gx_stream stream, gx_device_ptr to, gx_device_ptr from,
                             uint64_t bytes) {
    return guarded([&] { core::queue_copy(object(stream)->work_target(), to, from, bytes); });
}

gx_status gx_fill_async(gx_stream stream, gx_device_ptr to, const void* pattern,
                        uint64_t pattern_bytes, uint64_t count) {
    return guarded([&] {
        const auto target = object(stream);
        core::queue_fill(target->work_target(), to, read_pattern(pattern, pattern_bytes), count);
    });
}

gx_status gx_copy_region_async(gx_stream stream, const gx_place* to, const gx_place* from,
                               uint64_t row_bytes, uint64_t rows, uint64_t slices) {
    return guarded([&] {
        const auto target = object(stream);
        core::queue_region(target->work_target(), read_place(to, "to"), read_place(from, "from"),
                           {row_bytes, rows, slices});
    });
}
