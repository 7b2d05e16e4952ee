#pragma once

#include "base/text.hpp"
#include "transfer/item.hpp"
#include "transfer/layouts.hpp"
#include "transfer/parcel.hpp"

#include <map>

namespace gx::transfer {

/// Answers for what values refer to on the device. A problem is the rest of a sentence that starts
/// with the argument's name, and is empty if there is none.
class Referents {
public:
    virtual std::string admit_address(std::uint64_t address, std::uint64_t bytes) = 0;

    /// Writes the handle's object at `to`, as a `type`.
    virtual std::string admit_handle(std::uint64_t handle, const Type& type, std::byte* to) = 0;

protected:
    ~Referents() = default;
};

/// Checks that `pointer` may hold `address`, and returns the problem.
std::string admit_pointer(Referents& referents, const Type& pointer, std::uint64_t address,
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
           Referents& referents, Parcel& parcel) noexcept
        : signature_(signature), rules_(rules), matches_(matches), referents_(referents),
          parcel_(parcel) {}

    /// Writes argument `index`, as a `type`, at `spot`.
    void pack(std::size_t index, const gx_value& value, const Type& type, Spot spot);

private:
    /// Something built for a pointer to lead to, which other pointers may share.
    struct Pointee {
        const Type* element;
        std::uint64_t count;
        Spot spot;
    };

    // packer.cpp
    void place(const Item& item, const Type& type, Spot spot);
    void validate(const Item& item) const;
    void place_number(const Item& item, const Type& type, Spot spot);
    void place_bits(const Item& item, const Type& type, Spot spot);
    void place_opaque(const Item& item, const Type& type, Spot spot);
    void place_sampled(const Item& item, const Type& type, Spot spot);
    void place_handle(const Item& item, const Type& type, Spot spot);
    void place_bytes(const Item& item, const Type& type, Spot spot);

    // packer_pointers.cpp
    void place_pointer(const Item& item, const Type& type, Spot spot);
    void place_address(const Item& item, const Type& type, Spot spot, std::uint64_t address,
                       std::uint64_t bytes);
    void place_host_data(const Item& item, const Type& type, Spot spot);
    Spot build_pointee(const Item& item, const Type& element, bool is_returned);
    bool has_elements_of(const gx_value& value, const Type& pointer);
    [[noreturn]] void refuse_elements(const Item& item, const Type& pointer) const;

    // packer_records.cpp
    void place_record(const Item& item, const Type& type, Spot spot);
    void place_plain_struct(const Item& item, const Type& type, Spot spot);
    void place_span(const Item& item, const Type& type, Spot spot);
    void place_by_name(const Item& item, std::span<const gx_value> fields, const Type& type,
                       Spot spot);
    void place_by_position(const Item& item, std::span<const gx_value> fields, const Type& type,
                           Spot spot);
    void place_inline_array(const Item& item, const Type& type, Spot spot);
    void place_elements(const Item& item, const Type& element, Spot spot);

    template <class... Parts>
    [[noreturn]] void refuse(const Item& item, const Parts&... problem) const {
        refuse_argument(signature_, item.argument(), item.path(), concat(problem...));
    }

    [[noreturn]] void refuse_kind(const Item& item, const Type& type, std::string_view cure) const;

    const reflect::Signature& signature_;
    Rules rules_;
    LayoutMatches& matches_;
    Referents& referents_;
    Parcel& parcel_;
    std::multimap<const void*, Pointee> pointees_;
};

/// Where a plain value's bytes are.
inline const void* bytes_of(const gx_value& value) {
    return value.data != nullptr ? value.data : &value.bits;
}

/// The size of a plain value, a buffer or a host array.
std::uint64_t size_of(const gx_value& value);

} // namespace gx::transfer
