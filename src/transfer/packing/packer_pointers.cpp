#include "transfer/packing/packer.hpp"

#include "base/arithmetic.hpp"
#include "transfer/packing/host_types.hpp"

#include <cstring>

namespace gx::transfer {
namespace {

/// What a pointer leads to, or null where that is void or unknown.
const Type* known_element(const Type& pointer) {
    const bool is_known =
        pointer.kind == Kind::pointer && pointer.element != nullptr && pointer.element->size != 0;
    return is_known ? pointer.element : nullptr;
}

bool holds_address(const Item& item) {
    const gx_type type = item.value.type;
    // As an argument, an integer is far more often a count in the wrong place.
    const bool is_field = item.parent != nullptr;
    return type == GX_TYPE_POINTER ||
           (is_field && (type == GX_TYPE_UINT64 || type == GX_TYPE_INT64));
}

} // namespace

std::string admit_pointer(ReferenceChecker& references, const Type& pointer, std::uint64_t address,
                          std::uint64_t bytes, bool is_checked) {
    if (address == 0 && bytes == 0) {
        return "";
    }
    std::string problem = references.admit_address(address, bytes);
    const Type* const element = known_element(pointer);
    if (problem.empty() && is_checked && element != nullptr &&
        (address & (element->alignment - 1)) != 0) {
        return concat("is ", Hex{address}, ", but ", element->name, " must be aligned to ",
                      ByteSize{element->alignment}, ". Start at a whole element.");
    }
    return problem;
}

void Packer::place_pointer(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    if (value.kind == GX_VALUE_NULL) {
        return;
    }
    if (value.kind == GX_VALUE_DEVICE) {
        if (rules_.is_checked && !has_elements_of(value, type)) {
            refuse_elements(item, type);
        }
        return place_address(item, type, location, value.bits, size_of(value));
    }
    if (value.kind == GX_VALUE_PLAIN && holds_address(item)) {
        std::uint64_t address = 0;
        std::memcpy(&address, bytes_of(value), sizeof address);
        return place_address(item, type, location, address, 0);
    }
    if (value.kind == GX_VALUE_PLAIN && (value.type < GX_TYPE_POINTER || value.data == nullptr)) {
        refuse_kind(item, type, "Pass a buffer, and check the order of the arguments.");
    }
    if (!rules_.takes_host_data) {
        refuse(item, "is ", value_text(value),
               ", in host memory, and a launch copies nothing. Upload or mirror it first, or use "
               "Run (gx_run), which copies it there and back.");
    }
    place_host_data(item, type, location);
}

void Packer::place_address(const Item& item, const Type& type, Location location,
                           std::uint64_t address, std::uint64_t bytes) {
    const std::string problem = admit_pointer(references_, type, address, bytes, rules_.is_checked);
    if (!problem.empty()) {
        refuse(item, problem);
    }
    std::memcpy(image_.at(location), &address, sizeof address);
}

void Packer::place_host_data(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    const Type* const element = known_element(type);
    const bool is_returned = !item.is_read_only && (rules_.ignores_const || !type.element_is_const);

    if (value.kind == GX_VALUE_ARRAY || (value.kind == GX_VALUE_PLAIN && element == nullptr)) {
        if (has_elements_of(value, type)) {
            if (const std::uint64_t size = size_of(value); size != 0) {
                image_.borrow(location, {static_cast<std::byte*>(value.data), size},
                              element != nullptr ? element->alignment : 1, is_returned);
            }
            return;
        }
        // Structs can be rearranged, but numbers of another type are a mistake.
        if (host_type(value.type).layout.kind != Kind::record || element->kind != Kind::record) {
            refuse_elements(item, type);
        }
    }
    const bool is_sequence = value.kind == GX_VALUE_ARRAY || value.kind == GX_VALUE_LIST;
    if (is_sequence && value.count == 0) {
        return;
    }
    if (element == nullptr) {
        refuse(item, "is ", value_text(value),
               ", but the layout of what the kernel points to is not known. Give the pointer a "
               "complete type, and load the kernel from source or a .gxm file.");
    }
    image_.link(location, build_pointee(item, *element, is_returned));
}

Location Packer::build_pointee(const Item& item, const Type& element, bool is_returned) {
    const gx_value& value = item.value;
    const bool is_sequence = value.kind == GX_VALUE_ARRAY || value.kind == GX_VALUE_LIST;
    const std::uint64_t count = is_sequence ? value.count : 1;

    Pointee* pointee = nullptr;
    for (auto [at, end] = pointees_.equal_range(value.data); at != end; ++at) {
        if (at->second.count == count && is_same_device_type(*at->second.element, element)) {
            pointee = &at->second;
        }
    }
    if (pointee == nullptr) {
        const Location room =
            image_.build(multiply_sizes(count, element.size), element.alignment, is_returned);
        pointee = &pointees_.emplace(value.data, Pointee{&element, count, room})->second;
    } else if (is_returned && !pointee->location.is_returned) {
        // It was first reached through a pointer to const, so its fields are not expected back yet.
        pointee->location.is_returned = true;
    } else {
        return pointee->location;
    }

    const Location location = pointee->location;
    if (is_sequence) {
        place_elements(item, element, location);
    } else {
        place(item, element, location);
    }
    return location;
}

bool Packer::has_elements_of(const gx_value& value, const Type& pointer) {
    const Type* const element = known_element(pointer);
    if (element == nullptr || value.type == GX_TYPE_UNKNOWN) {
        return true;
    }
    const Type& given = host_type(value.type).layout;
    return matches_.are_same(given, *element) ||
           (element->kind == Kind::array && matches_.are_same(given, innermost(*element)));
}

void Packer::refuse_elements(const Item& item, const Type& pointer) const {
    const Type& given = host_type(item.value.type).layout;
    const Type& wanted = *pointer.element;
    if (given.kind == Kind::record && wanted.kind == Kind::record) {
        refuse(item, "is ", value_text(item.value), ", but the kernel reads ", wanted.name,
               ". Give both the same fields, order and padding.\n  given:  ", layout_text(given),
               "\n  kernel: ", layout_text(wanted));
    }
    refuse(item, "is ", value_text(item.value), ", but the kernel reads ", wanted.name,
           ". Use elements of that type; a converting copy can make them from other numbers.");
}

} // namespace gx::transfer
