#pragma once

#include "base/text.hpp"
#include "transfer/packing/layout_match.hpp"
#include "transfer/packing/packed_image.hpp"
#include "transfer/packing/value_warnings.hpp"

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

/// What the checks of one module's values remember.
struct CheckRecords {
    explicit CheckRecords(bool is_strict) : warnings(is_strict) {}

    LayoutMatches matches;
    ValueWarnings warnings;
};

/// Lays the caller's values out as a kernel's types say, or warns of them or refuses them by
/// path. Numbers, buffers and structs of the kernel's own layout need no heap.
class Packer {
public:
    struct Rules {
        bool is_checked = true;
        bool takes_host_data = false;
        bool ignores_const = false; ///< For a mirror, which other kernels may write.

        /// The image holds the device's data already, and the values are only where it is to go.
        bool only_reads = false;

        bool labels_arrays = false;

        /// All of a launch's, among which a padded buffer's pitch should be.
        std::span<const gx_value> arguments;
    };

    Packer(Receiver receiver, Rules rules, CheckRecords& records, ReferenceChecker& references,
           PackedImage& image) noexcept
        : receiver_(receiver), rules_(rules), records_(records), references_(references),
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
    void place_bit_field(const Item& item, const reflect::Member& member, Location location);
    void require_readable(const Item& item, Number type, const void* number) const;
    void place_bits(const Item& item, const Type& type, Location location);
    void place_opaque(const Item& item, const Type& type, Location location);
    void place_sampled(const Item& item, const Type& type, Location location);
    void place_handle(const Item& item, const Type& type, Location location);
    void place_bytes(const Item& item, const Type& type, Location location);
    const Match& match_of(const gx_value& value, const Type& type);
    void warn_of_doubt(const Item& item, const Match& match, const Type& type);

    // packer_pointers.cpp
    void place_pointer(const Item& item, const Type& type, Location location);
    void place_buffer(const Item& item, const Type& type, Location location);
    void place_address(const Item& item, const Type& type, Location location, std::uint64_t address,
                       std::uint64_t bytes);
    void label(const Item& item, const Type& type, Location location, std::uint64_t bytes);
    void check_pointers_in(const Item& item, const Type& type, const std::byte* bytes);
    void place_host_data(const Item& item, const Type& type, Location location);
    void borrow_array(const Item& item, const Type* element, Location location, bool is_returned);
    Location build_pointee(const Item& item, const Type& element, bool is_returned);
    bool admit_elements(const Item& item, const Type& pointer, bool can_rearrange);
    [[noreturn]] void refuse_elements(const Item& item, const Type& element) const;

    // packer_records.cpp
    void place_record(const Item& item, const Type& type, Location location);
    void place_plain_struct(const Item& item, const Type& type, Location location);
    void place_fields(const Item& item, std::span<const gx_value> fields, const Type& type,
                      Location location);
    void place_by_position(const Item& item, std::span<const gx_value> fields, const Type& type,
                           Location location);
    void place_pairs(const Item& item, std::span<const gx_value> fields, const Pairing& pairing,
                     const Type& type, Location location);
    void check_unions(const Item& item, std::span<const gx_value> fields, const Pairing& pairing,
                      const Type& type);

    // packer_arrays.cpp
    void place_sequence_as_struct(const Item& item, const Type& type, Location location);
    void place_span(const Item& item, const Type& type, Location location);
    void place_inline_array(const Item& item, const Type& type, Location location);
    void place_elements(const Item& item, const Type& element, Location location);

    /// Whether what the kernel leaves at `location` is to be copied to the item.
    static bool is_wanted_back(const Item& item, Location location) {
        return location.is_returned && !item.is_read_only && item.value.data != nullptr;
    }

    template <class... Parts>
    [[noreturn]] void refuse(const Item& item, const Parts&... problem) const {
        refuse_argument(receiver_, item.argument(), item.path(), concat(problem...));
    }

    [[noreturn]] void refuse_kind(const Item& item, const Type& type, std::string_view cure) const;

    /// `problem` is called only for a warning that is due.
    void warn(const Item& item, Worry worry, FunctionRef<std::string()> problem);

    Receiver receiver_;
    Rules rules_;
    CheckRecords& records_;
    ReferenceChecker& references_;
    PackedImage& image_;
    std::multimap<const void*, Pointee> pointees_;
};

} // namespace gx::transfer
