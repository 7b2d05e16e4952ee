#include "base/arithmetic.hpp"
#include "cpu/runtime/image.hpp"
#include "cpu/table/entry.hpp"

namespace gx::cpu {
namespace {
namespace copies {

/// Pageable memory is finished with when this returns. Other memory is copied later.
void submit_copy(Stream& stream, Copy copy) {
    constexpr u64 largest_staged = 4 << 20;
    const Box box = copy.box;
    if (copy.to.allocation && copy.from.allocation) {
        stream.submit(std::move(copy));
    } else if (copy.to.allocation && copy.from.span_of(box) <= largest_staged) {
        const auto staging = std::make_shared<Storage>(box.width * box.height * box.depth);
        const Placement staged{number_of(staging->data()), box.width, box.width * box.height};
        Copy{staged, copy.from, box}();
        copy.from = staged;
        stream.submit([staging, copy] { copy(); });
    } else {
        stream.wait(stream.submit(std::move(copy)));
        stream.throw_if_failed();
    }
}

using Locate = Placement& (Placement::*)(const Box&);

template <Locate locate_to, Locate locate_from, class To, class From>
void copy_bytes(To to, From from, std::size_t size, CUstream queue) {
    const std::shared_ptr<Stream> stream = stream_of(queue);
    const Box box{size};
    if (!box.empty()) {
        submit_copy(*stream, {(Placement{number_of(to)}.*locate_to)(box),
                              (Placement{number_of(from)}.*locate_from)(box), box});
    }
}

constexpr Locate device = &Placement::on_device;
constexpr Locate host = &Placement::on_host;

void copy_between_peers(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                        CUcontext from_context, std::size_t size, CUstream queue) {
    context_of(to_context)->throw_if_faulted();
    context_of(from_context)->throw_if_faulted();
    copy_bytes<device, device>(to, from, size, queue);
}

void copy_box(const CUDA_MEMCPY3D* request, CUstream queue) {
    const std::shared_ptr<Stream> stream = stream_of(queue);
    if (!Box{given(request).WidthInBytes, request->Height, request->Depth}.empty()) {
        submit_copy(*stream, make_copy(*request));
    }
}

template <class Value>
void fill(CUdeviceptr address, Value value, std::size_t count, CUstream queue) {
    const std::shared_ptr<Stream> stream = stream_of(queue);
    if (count != 0) {
        stream->submit(make_fill(address, value, sizeof value, count));
    }
}

/// One end of a CUDA_MEMCPY3D.
struct End {
    CUmemorytype type;
    const void* host;
    CUdeviceptr device;
    CUarray array;
    Box corner;
    u64 pitch;
    u64 height;
};

Placement place_in_array(const End& end, const Box& box) {
    const Image image = object_of<Array>(end.array)->image;
    require(end.corner.width % image.texel_size() == 0 && box.width % image.texel_size() == 0,
            "The copy splits an element of the array.");
    require(add_sizes(end.corner.width, box.width) <= image.place.row_pitch &&
                add_sizes(end.corner.height, box.height) <= image.size[1] &&
                add_sizes(end.corner.depth, box.depth) <= image.size[2],
            "The copy goes outside the array.");
    Placement place = image.place;
    place.address = number_of(place.row(end.corner.height, end.corner.depth) + end.corner.width);
    return place;
}

Placement place_of(const End& end, const Box& box) {
    if (end.type == CU_MEMORYTYPE_ARRAY) {
        return place_in_array(end, box);
    }
    require(end.type == CU_MEMORYTYPE_HOST || end.type == CU_MEMORYTYPE_DEVICE ||
                end.type == CU_MEMORYTYPE_UNIFIED,
            "The memory type is invalid.");
    require((box.height == 1 && box.depth == 1) ||
                add_sizes(end.corner.width, box.width) <= end.pitch,
            "The pitch is less than a row's width.");
    require(box.depth == 1 || add_sizes(end.corner.height, box.height) <= end.height,
            "The height is less than the copy's rows.");
    Placement place{0, end.pitch, multiply_sizes(end.pitch, end.height)};
    const u64 start =
        place.span_of({0, add_sizes(end.corner.height, 1), add_sizes(end.corner.depth, 1)});
    place.address = add_sizes(end.type == CU_MEMORYTYPE_HOST ? number_of(end.host) : end.device,
                              add_sizes(start, end.corner.width));
    return end.type == CU_MEMORYTYPE_DEVICE ? place.on_device(box) : place.on_host(box);
}

} // namespace copies
} // namespace

Copy make_copy(const CUDA_MEMCPY3D& r) {
    const Box box{r.WidthInBytes, r.Height, r.Depth};
    require(!box.empty(), "The copy is empty.");
    return {copies::place_of({r.dstMemoryType,
                              r.dstHost,
                              r.dstDevice,
                              r.dstArray,
                              {r.dstXInBytes, r.dstY, r.dstZ},
                              r.dstPitch,
                              r.dstHeight},
                             box),
            copies::place_of({r.srcMemoryType,
                              r.srcHost,
                              r.srcDevice,
                              r.srcArray,
                              {r.srcXInBytes, r.srcY, r.srcZ},
                              r.srcPitch,
                              r.srcHeight},
                             box),
            box};
}

void add_copy_entries(driver::Api& api) {
    using namespace copies;
    api.MemcpyHtoDAsync = entry<copy_bytes<device, host, CUdeviceptr, const void*>>;
    api.MemcpyDtoHAsync = entry<copy_bytes<host, device, void*, CUdeviceptr>>;
    api.MemcpyDtoDAsync = entry<copy_bytes<device, device, CUdeviceptr, CUdeviceptr>>;
    api.MemcpyPeerAsync = entry<copy_between_peers>;
    api.Memcpy3DAsync = entry<copy_box>;
    api.MemsetD8Async = entry<fill<u8>>;
    api.MemsetD16Async = entry<fill<u16>>;
    api.MemsetD32Async = entry<fill<u32>>;
}

} // namespace gx::cpu
