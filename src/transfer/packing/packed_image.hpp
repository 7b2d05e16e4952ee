#pragma once

#include "transfer/packing/numbers.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gx::transfer {

/// A place in the launch's parameter block, or among the structs that an image builds.
struct Location {
    bool is_parameter = false;
    bool is_returned = false; ///< The kernel may write here, and the host wants what it writes.
    std::uint64_t offset = 0;

    Location operator+(std::uint64_t bytes) const {
        return {is_parameter, is_returned, offset + bytes};
    }
};

/// The contents of the one device allocation that a launch's host data goes into. Arrays are
/// borrowed, and go straight from the caller's memory to the stager; structs are built here.
///
/// Add everything, then seal(), bind(), gather(), and after the kernel scatter() and deliver().
class PackedImage {
public:
    struct Range {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;

        bool operator==(const Range&) const = default;
    };

    /// What one pointer leads to, for the CPU device's checks.
    struct Label {
        Location pointer;
        std::uint64_t argument;
        std::string path;
        std::uint64_t bytes;
        const reflect::Type* pointer_type;
        bool is_in_image; ///< If not, it is a buffer.
    };

    explicit PackedImage(std::span<std::byte> parameters) noexcept : parameters_(parameters) {}

    /// Valid until the next build().
    std::byte* at(Location location) noexcept {
        return (location.is_parameter ? parameters_.data() : built_.data()) + location.offset;
    }

    std::vector<Label>& labels() noexcept { return labels_; }

    /// Makes zeroed room.
    Location build(std::uint64_t size, std::uint64_t alignment, bool is_returned);

    /// Makes `pointer` lead to something built, or to a host array.
    void link(Location pointer, Location target);
    void borrow(Location pointer, std::span<std::byte> array, std::uint64_t alignment,
                bool is_returned);

    /// Has deliver() copy `location` into `host` if the kernel changed it, converting if types are
    /// given.
    void expect_back(Location location, std::span<std::byte> host, Number host_type = Number::none,
                     Number device_type = Number::none);

    /// The same for the bit-field that starts in the byte at `location`.
    void expect_back(Location location, BitField bits, std::span<std::byte> host, Number host_type);

    /// Gives everything its place, and returns the size. Arrays that overlap stay one array. With
    /// `returned_last`, what comes back is one range; without, places depend on sizes alone.
    std::uint64_t seal(bool returned_last);

    /// The place of every array and of what was built. Equal shapes can share a device allocation.
    std::vector<Range> shape() const;

    std::uint64_t place_of(Location built) const noexcept { return built_place_ + built.offset; }

    /// Writes the pointers, now that the allocation's address is known.
    void bind(std::uint64_t address);

    /// Both may be called from several threads at once, for different ranges.
    void gather(std::span<std::byte> piece, std::uint64_t offset) const;
    void scatter(std::span<const std::byte> piece, std::uint64_t offset) const;

    /// The range that scatter() needs.
    Range returning() const noexcept;

    /// The places of some built bytes, and of all that the pointers among them lead to.
    std::vector<Range> reachable_from(Location built, std::uint64_t size) const;

    void deliver();

    /// Gives the host all that is expected back, as it lies here. The image needs no sealing.
    void deliver_as_built();

private:
    struct Link {
        Location pointer;
        std::uint64_t target;
    };

    struct Array {
        Location pointer;
        std::span<std::byte> host;
        std::uint64_t alignment;
        bool is_returned;
        std::uint64_t place = 0;
    };

    struct Expected {
        std::uint64_t offset;
        std::span<std::byte> host;
        Number host_type;
        Number device_type;
        BitField bits;

        bool has_changed(const std::byte* before, const std::byte* after) const;

        /// Returns the number if the host's type cannot hold it.
        std::string copy_from(const std::byte* built) const;
    };

    /// Host memory and its place in the allocation.
    struct Segment {
        std::span<std::byte> host;
        std::uint64_t place;
    };

    struct Cluster;

    std::vector<Cluster> find_clusters(std::span<Array*> by_address) const;
    std::uint64_t append(std::span<std::byte> host, std::uint64_t alignment);
    void append(const Cluster& cluster);
    void append_built();

    template <class Copy>
    static void for_each_overlap(std::span<const Segment> segments, Range range, Copy copy);

    std::span<std::byte> parameters_;
    std::vector<std::byte> built_;
    std::vector<std::byte> built_after_;
    std::vector<Range> built_parts_; ///< In order, as offsets into `built_`.
    std::uint64_t built_alignment_ = 1;
    std::uint64_t built_place_ = 0;
    std::vector<Label> labels_;
    std::vector<Link> links_;
    std::vector<Array> arrays_;
    std::vector<Expected> expected_;
    std::vector<Segment> outgoing_; ///< Both are in order of place.
    std::vector<Segment> incoming_;
    std::uint64_t size_ = 0;
};

} // namespace gx::transfer
