#pragma once

#include "base/text.hpp"
#include "transfer/packing/item.hpp"
#include "transfer/packing/layouts.hpp"
#include "transfer/packing/packed_image.hpp"

#include <map>

namespace gx::transfer {

/// Answers for what values refer to on the device. A problem is the rest of a sentence that starts
/// with the argument's name, and is empty if there is none.
class ReferenceChecker {
public:
    virtual std::string admit_address(std::uint64_t address, std::uint64_t bytes) = 0;

    /// Writes the handle's object at `to`, as a `type`.
    virtual std::string admit_handle(std::uint64_t handle, const Type& type, std::byte* to) = 0;

protected:
    ~ReferenceChecker() = default;
};

/// Checks that `pointer` may hold `address`, and returns the problem.
std::string admit_pointer(ReferenceChecker& references, const Type& pointer, std::uint64_t address,
                          std::uint64_t bytes, bool is_checked);

/// Lays the caller's values out as a kernel's types say, or refuses them by path. Numbers, buffers
/// and structs of the kernel's own layout need no heap.
class Packer {
public:
    struct Rules {
        bool is_checked = true;
        bool takes_host_data = false;
        bool ignores_const = false; ///< For a mirror, which other kernels may write.
    };

    Packer(const reflect::Signature& signature, Rules rules, LayoutMatches& matches,
           ReferenceChecker& references, PackedImage& image) noexcept
        : signature_(signature), rules_(rules), matches_(matches), references_(references),
          image_(image) {}

    /// Writes argument `index`, as a `type`, at `location`.
    void pack(std::size_t index, const gx_value& value, const Type& type, Location location);

private:
    /// Something built for a pointer to lead to, which other pointers may share.
    struct Pointee {
        const Type* element;
        std::uint64_t count;
        Location location;
    };

    // packer.cpp
    void place(const Item& item, const Type& type, Location location);
    void validate(const Item& item) const;
    void place_number(const Item& item, const Type& type, Location location);
    void place_bits(const Item& item, const Type& type, Location location);
    void place_opaque(const Item& item, const Type& type, Location location);
    void place_sampled(const Item& item, const Type& type, Location location);
    void place_handle(const Item& item, const Type& type, Location location);
    void place_bytes(const Item& item, const Type& type, Location location);

    // packer_pointers.cpp
    void place_pointer(const Item& item, const Type& type, Location location);
    void place_address(const Item& item, const Type& type, Location location, std::uint64_t address,
                       std::uint64_t bytes);
    void place_host_data(const Item& item, const Type& type, Location location);
    Location build_pointee(const Item& item, const Type& element, bool is_returned);
    bool has_elements_of(const gx_value& value, const Type& pointer);
    [[noreturn]] void refuse_elements(const Item& item, const Type& pointer) const;

    // packer_records.cpp
    void place_record(const Item& item, const Type& type, Location location);
    void place_plain_struct(const Item& item, const Type& type, Location location);
    void place_span(const Item& item, const Type& type, Location location);
    void place_by_name(const Item& item, std::span<const gx_value> fields, const Type& type,
                       Location location);
    void place_by_position(const Item& item, std::span<const gx_value> fields, const Type& type,
                           Location location);
    void place_inline_array(const Item& item, const Type& type, Location location);
    void place_elements(const Item& item, const Type& element, Location location);

    template <class... Parts>
    [[noreturn]] void refuse(const Item& item, const Parts&... problem) const {
        refuse_argument(signature_, item.argument(), item.path(), concat(problem...));
    }

    [[noreturn]] void refuse_kind(const Item& item, const Type& type, std::string_view cure) const;

    const reflect::Signature& signature_;
    Rules rules_;
    LayoutMatches& matches_;
    ReferenceChecker& references_;
    PackedImage& image_;
    std::multimap<const void*, Pointee> pointees_;
};

/// Where a plain value's bytes are.
inline const void* bytes_of(const gx_value& value) {
    return value.data != nullptr ? value.data : &value.bits;
}

/// The size of a plain value, a buffer or a host array.
std::uint64_t size_of(const gx_value& value);

} // namespace gx::transfer
