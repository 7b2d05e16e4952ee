#include "transfer/packing/packed_image.hpp"

#include "base/arithmetic.hpp"
#include "transfer/staging/host_copy.hpp"

#include <algorithm>
#include <cstring>

namespace gx::transfer {
namespace {

std::uintptr_t begin_of(std::span<const std::byte> memory) {
    return reinterpret_cast<std::uintptr_t>(memory.data());
}

std::uintptr_t end_of(std::span<const std::byte> memory) {
    return begin_of(memory) + memory.size();
}

/// Extends `memory` over `more`, which starts no earlier, if the two overlap.
bool absorb(std::span<std::byte>& memory, std::span<std::byte> more) {
    if (begin_of(more) >= end_of(memory)) {
        return false;
    }
    memory = {memory.data(), std::max(end_of(memory), end_of(more)) - begin_of(memory)};
    return true;
}

/// Kernels read arrays by vectors, and large ones fastest from the start of a memory segment.
std::uint64_t natural_alignment(std::uint64_t size) {
    return size >= 4096 ? 256 : 16;
}

} // namespace

/// Arrays that overlap in host memory, and so share their place.
struct PackedImage::Cluster {
    std::span<std::byte> host;
    std::span<Array*> arrays; ///< By address.
    const Array* first_seen;
    bool is_returned;
};

Location PackedImage::build(std::uint64_t size, std::uint64_t alignment, bool is_returned) {
    alignment = std::max(alignment, natural_alignment(size));
    built_alignment_ = std::max(built_alignment_, alignment);
    const std::uint64_t offset = align_up(built_.size(), alignment);
    built_.resize(add_sizes(offset, size));
    built_parts_.push_back({offset, size});
    return {.is_returned = is_returned, .offset = offset};
}

void PackedImage::link(Location pointer, Location target) {
    links_.push_back({pointer, target.offset});
}

void PackedImage::borrow(Location pointer, std::span<std::byte> array, std::uint64_t alignment,
                         bool is_returned) {
    arrays_.push_back({pointer, array, alignment, is_returned});
}

void PackedImage::expect_back(Location location, std::span<std::byte> host, Number host_type,
                              Number device_type) {
    expected_.push_back({location.offset, host, host_type, device_type});
}

void PackedImage::expect_back(Location location, BitField bits, std::span<std::byte> host,
                              Number host_type) {
    expected_.push_back({location.offset, host, host_type, bits.number(), bits});
}

std::uint64_t PackedImage::seal(bool returned_last) {
    std::vector<Array*> by_address;
    by_address.reserve(arrays_.size());
    for (Array& array : arrays_) {
        by_address.push_back(&array);
    }
    std::ranges::sort(by_address, {}, [](const Array* array) { return begin_of(array->host); });

    // Host addresses change between a push and a pull, so they must not decide the order.
    std::vector<Cluster> clusters = find_clusters(by_address);
    std::ranges::sort(clusters, {}, &Cluster::first_seen);
    const auto goes_last = [&](const Cluster& cluster) {
        return returned_last && cluster.is_returned;
    };
    for (const Cluster& cluster : clusters) {
        if (!goes_last(cluster)) {
            append(cluster);
        }
    }
    append_built();
    for (const Cluster& cluster : clusters) {
        if (goes_last(cluster)) {
            append(cluster);
        }
    }
    return size_;
}

std::vector<PackedImage::Cluster> PackedImage::find_clusters(std::span<Array*> by_address) const {
    std::vector<Cluster> clusters;
    for (std::size_t i = 0; i < by_address.size(); ++i) {
        const Array* array = by_address[i];
        if (clusters.empty() || !absorb(clusters.back().host, array->host)) {
            clusters.push_back({array->host, by_address.subspan(i, 1), array, array->is_returned});
            continue;
        }
        Cluster& cluster = clusters.back();
        cluster.arrays = {cluster.arrays.data(), cluster.arrays.size() + 1};
        cluster.first_seen = std::min(cluster.first_seen, array);
        cluster.is_returned = cluster.is_returned || array->is_returned;
    }
    return clusters;
}

std::uint64_t PackedImage::append(std::span<std::byte> host, std::uint64_t alignment) {
    const std::uint64_t place = align_up(size_, alignment);
    size_ = add_sizes(place, host.size());
    outgoing_.push_back({host, place});
    return place;
}

void PackedImage::append(const Cluster& cluster) {
    std::uint64_t alignment = natural_alignment(cluster.host.size());
    for (const Array* array : cluster.arrays) {
        alignment = std::max(alignment, array->alignment);
    }
    const std::uint64_t place = append(cluster.host, alignment);

    const std::size_t incoming_before = incoming_.size();
    for (Array* array : cluster.arrays) {
        array->place = place + (begin_of(array->host) - begin_of(cluster.host));
        if (array->place % array->alignment != 0) {
            fail(Status::mismatch,
                 "Two arrays overlap in host memory, and one of them would not "
                 "be aligned to its ",
                 array->alignment, " bytes on the device. Pass a copy of it.");
        }
        const bool has_neighbour = incoming_.size() > incoming_before;
        if (array->is_returned && !(has_neighbour && absorb(incoming_.back().host, array->host))) {
            incoming_.push_back({array->host, array->place});
        }
    }
}

void PackedImage::append_built() {
    if (built_.empty()) {
        return;
    }
    built_place_ = append(built_, built_alignment_);
    if (!expected_.empty()) {
        built_after_ = built_; // So that what is not brought back counts as unchanged.
        incoming_.push_back({built_after_, built_place_});
    }
}

std::vector<PackedImage::Range> PackedImage::shape() const {
    std::vector<Range> ranges = {{built_place_, built_.size()}};
    for (const Array& array : arrays_) {
        ranges.push_back({array.place, array.host.size()});
    }
    for (const Link& link : links_) {
        ranges.push_back({link.pointer.offset, link.target});
    }
    return ranges;
}

void PackedImage::bind(std::uint64_t address) {
    const auto point = [&](Location pointer, std::uint64_t place) {
        const std::uint64_t target = address + place;
        std::memcpy(at(pointer), &target, sizeof target);
    };
    for (const Link& link : links_) {
        point(link.pointer, built_place_ + link.target);
    }
    for (const Array& array : arrays_) {
        point(array.pointer, array.place);
    }
}

template <class Copy>
void PackedImage::for_each_overlap(std::span<const Segment> segments, Range range, Copy copy) {
    const std::uint64_t end = range.offset + range.size;
    auto segment = std::ranges::partition_point(segments, [&](const Segment& candidate) {
        return candidate.place + candidate.host.size() <= range.offset;
    });
    for (; segment != segments.end() && segment->place < end; ++segment) {
        const std::uint64_t from = std::max(segment->place, range.offset);
        const std::uint64_t to =
            std::min<std::uint64_t>(segment->place + segment->host.size(), end);
        copy(segment->host.subspan(from - segment->place, to - from), from - range.offset);
    }
}

void PackedImage::gather(std::span<std::byte> piece, std::uint64_t offset) const {
    for_each_overlap(outgoing_, {offset, piece.size()},
                     [&](std::span<std::byte> host, std::uint64_t at) {
                         copy_streaming(piece.data() + at, host.data(), host.size());
                     });
}

void PackedImage::scatter(std::span<const std::byte> piece, std::uint64_t offset) const {
    for_each_overlap(incoming_, {offset, piece.size()},
                     [&](std::span<std::byte> host, std::uint64_t at) {
                         copy_streaming(host.data(), piece.data() + at, host.size());
                     });
}

PackedImage::Range PackedImage::returning() const noexcept {
    if (incoming_.empty()) {
        return {};
    }
    const std::uint64_t first = incoming_.front().place;
    return {first, incoming_.back().place + incoming_.back().host.size() - first};
}

bool PackedImage::Expected::has_changed(const std::byte* before, const std::byte* after) const {
    if (bits.count != 0) {
        return bits.load(before + offset) != bits.load(after + offset);
    }
    const std::size_t size = device_type != Number::none ? size_of(device_type) : host.size();
    return std::memcmp(before + offset, after + offset, size) != 0;
}

std::string PackedImage::Expected::copy_from(const std::byte* built) const {
    if (device_type == Number::none) {
        std::memcpy(host.data(), built + offset, host.size());
        return "";
    }
    const std::uint64_t loaded = bits.count != 0 ? bits.load(built + offset) : 0;
    const void* const number = bits.count != 0 ? static_cast<const void*>(&loaded) : built + offset;
    return convert_number(host_type, host.data(), device_type, number)
               ? ""
               : number_text(device_type, number);
}

void PackedImage::deliver_as_built() {
    for (const Expected& expected : expected_) {
        expected.copy_from(built_.data());
    }
}

void PackedImage::deliver() {
    std::string unfit;
    for (const Expected& expected : expected_) {
        // An untouched double that was sent as a float must not come back rounded.
        if (expected.has_changed(built_.data(), built_after_.data())) {
            const std::string number = expected.copy_from(built_after_.data());
            unfit = number.empty() ? unfit : number;
        }
    }
    if (!unfit.empty()) {
        fail(Status::mismatch, "The kernel wrote ", unfit,
             " to a field whose host type cannot hold it. All else was copied back. Give the "
             "field the kernel's type.");
    }
}

} // namespace gx::transfer
