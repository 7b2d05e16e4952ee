#include "transfer/packing/packer.hpp"

#include "base/arithmetic.hpp"
#include "transfer/packing/host_types.hpp"
#include "transfer/packing/pitch.hpp"

#include <cstring>

namespace gx::transfer {
namespace {

/// Looking up every address of a long array would take longer than copying it.
constexpr std::uint64_t most_checked_elements = 256;

/// What a pointer leads to, or null where that is void or unknown.
const Type* known_element(const Type& pointer) {
    const bool is_known =
        pointer.kind == Kind::pointer && pointer.element != nullptr && pointer.element->size != 0;
    return is_known ? pointer.element : nullptr;
}

bool holds_address(const Item& item, const Type& pointer, Receiver receiver) {
    const gx_type type = item.value.type;
    // As an argument, an integer is far more often a count in the wrong place.
    const bool may_be_integer =
        item.parent != nullptr || receiver.is_variable() || is_function_pointer(pointer);
    return type == GX_TYPE_POINTER ||
           (may_be_integer && (type == GX_TYPE_UINT64 || type == GX_TYPE_INT64));
}

/// Pascal's nil is an array of some type that has no elements.
bool is_nothing(const gx_value& value) {
    return value.kind == GX_VALUE_NULL ||
           (value.kind == GX_VALUE_ARRAY && value.count == 0 && value.data == nullptr);
}

} // namespace

std::string admit_pointer(ReferenceChecker& references, const Type& pointer, std::uint64_t address,
                          std::uint64_t bytes, bool is_checked) {
    // No allocation holds a function, so its address cannot be looked up.
    if (bytes == 0 && (address == 0 || is_function_pointer(pointer))) {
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
    if (value.kind == GX_VALUE_PLAIN && holds_address(item, type, receiver_)) {
        if (rules_.only_reads) {
            return place_bytes(item, type, location);
        }
        std::uint64_t address = 0;
        std::memcpy(&address, bytes_of(value), sizeof address);
        return place_address(item, type, location, address, 0);
    }
    if (is_nothing(value)) {
        return;
    }
    if (value.kind == GX_VALUE_DEVICE) {
        return place_buffer(item, type, location);
    }
    const bool is_variable = (value.flags & GX_VALUE_VARIABLE) != 0 && rules_.takes_host_data;
    if (value.kind == GX_VALUE_PLAIN &&
        (value.data == nullptr || (value.type < GX_TYPE_POINTER && !is_variable))) {
        refuse_kind(item, type, "Pass a buffer, and check the order of the arguments.");
    }
    if (!rules_.takes_host_data) {
        refuse(item, "is ", value_text(value),
               receiver_.is_variable()
                   ? ", in host memory, and the variable holds only an address. Use a buffer."
                   : ", in host memory, and a launch copies nothing. Upload or mirror it first, or "
                     "use Run (gx_run), which copies it there and back.");
    }
    place_host_data(item, type, location);
}

void Packer::place_buffer(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    if (rules_.is_checked) {
        admit_elements(item, type, false);
    }
    place_address(item, type, location, value.bits, size_of(value));
    label(item, type, location, size_of(value));
    if (pitch_of(value) == 0 || rules_.arguments.empty()) {
        return;
    }
    const Type* const element = known_element(type);
    const std::uint64_t size = element != nullptr ? element->size : 1;
    const bool has_neighbours =
        item.parent != nullptr && item.parent->value.kind == GX_VALUE_RECORD;
    if (!(has_neighbours && holds_pitch(item.parent->parts(), value, size)) &&
        !holds_pitch(rules_.arguments, value, size)) {
        warn(item, Worry::pitch, [&] {
            return concat("has gaps between its rows, which start ", pitch_of(value),
                          " bytes apart, and no argument tells the kernel so. Pass the pitch too, "
                          "or use a buffer with no gaps, as UploadDense makes.");
        });
    }
}

void Packer::place_address(const Item& item, const Type& type, Location location,
                           std::uint64_t address, std::uint64_t bytes) {
    std::string problem = admit_pointer(references_, type, address, bytes, rules_.is_checked);
    if (!problem.empty() && item.is_unsure) {
        warn(item, Worry::address, [&] { return problem; });
    } else if (!problem.empty()) {
        refuse(item, problem);
    }
    std::memcpy(image_.at(location), &address, sizeof address);
}

void Packer::label(const Item& item, const Type& type, Location location, std::uint64_t bytes) {
    // A bare pointer comes as a buffer of no elements.
    if (rules_.labels_arrays && bytes != 0) [[unlikely]] {
        image_.labels().push_back({location, item.argument(), item.path(), bytes, &type,
                                   item.value.kind != GX_VALUE_DEVICE});
    }
}

void Packer::check_pointers_in(const Item& item, const Type& type, const std::byte* bytes) {
    for_each_pointer(type, [&](const Type& pointer, std::uint64_t offset, bool is_unsure) {
        std::uint64_t address = 0;
        std::memcpy(&address, bytes + offset, sizeof address);
        const auto problem = admit_pointer(references_, pointer, address, 0, rules_.is_checked);
        if (problem.empty()) {
            return;
        }
        const std::string path = item.path() + path_within(type, offset);
        if (!is_unsure && !item.is_unsure) {
            refuse_argument(receiver_, item.argument(), path, problem);
        }
        records_.warnings.report(receiver_, item.child(item.value, path_within(type, offset), 0),
                                 Worry::address,
                                 [&] { return receiver_.message(item.argument(), path, problem); });
    });
}

void Packer::place_host_data(const Item& item, const Type& type, Location location) {
    const gx_value& value = item.value;
    const Type* const element = known_element(type);
    const bool is_returned = !item.is_read_only && (rules_.ignores_const || !type.element_is_const);
    const bool is_sequence = value.kind == GX_VALUE_ARRAY || value.kind == GX_VALUE_LIST;
    const bool is_empty = is_sequence && value.count == 0;

    if (item.is_read_only && element != nullptr && !type.element_is_const &&
        !rules_.ignores_const && !is_empty) {
        warn(item, Worry::read_only, [&] {
            return concat("is read-only, so what the kernel writes through its ", type.name,
                          " is lost. Pass data that can change, or make that a pointer to const.");
        });
    }
    const bool is_like_array =
        value.kind == GX_VALUE_ARRAY ||
        (value.kind == GX_VALUE_PLAIN && (element == nullptr || value.type < GX_TYPE_POINTER));
    if (is_like_array && admit_elements(item, type, true)) {
        label(item, type, location, size_of(value));
        return borrow_array(item, element, location, is_returned);
    }
    if (is_sequence && value.count == 0) {
        return;
    }
    if (element == nullptr) {
        refuse(item, "is ", value_text(value),
               ", but the layout of what the kernel points to is not known. Give the pointer a "
               "complete type, and load the kernel from source or a .gxm file.");
    }
    image_.link(location, build_pointee(item, *element, is_returned));
    label(item, type, location, (is_sequence ? value.count : 1) * element->size);
}

void Packer::borrow_array(const Item& item, const Type* element, Location location,
                          bool is_returned) {
    const std::span array(static_cast<std::byte*>(item.value.data), size_of(item.value));
    if (array.empty()) {
        return;
    }
    image_.borrow(location, array, element != nullptr ? element->alignment : 1, is_returned);
    if (element == nullptr || !rules_.is_checked || innermost(*element).kind == Kind::number) {
        return;
    }
    const std::uint64_t count = std::min(array.size() / element->size, most_checked_elements);
    for (std::uint64_t index = 0; index < count; ++index) {
        Item one = item.child(item.value, {}, index);
        one.is_unsure = true;
        check_pointers_in(one, *element, array.data() + index * element->size);
    }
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

/// Returns false for structs that must be rearranged, and throws if nothing would help.
bool Packer::admit_elements(const Item& item, const Type& pointer, bool can_rearrange) {
    const gx_value& value = item.value;
    const Type* element = known_element(pointer);
    if (element == nullptr || value.type == GX_TYPE_UNKNOWN) {
        return true;
    }
    const Match* match = &match_of(value, *element);
    if (!match->is_accepted && element->kind == Kind::array &&
        match_of(value, innermost(*element)).is_accepted) {
        element = &innermost(*element);
        match = &match_of(value, *element);
        can_rearrange = false;
    }
    if (can_rearrange ? match->is_best_as_bytes() : match->is_accepted) {
        warn_of_doubt(item, *match, *element);
        return true;
    }
    const Type& given = host_type(value.type).layout;
    if (!match->is_accepted && are_regrouped(given, *element)) {
        if (size_of(value) % element->size != 0) {
            refuse(item, "is ", value_text(value), " with ", ByteSize{size_of(value)},
                   ", which is not a whole number of the kernel's ", element->name, ", of ",
                   ByteSize{element->size}, ". Pad it, or pass a part.");
        }
        return true;
    }
    // Structs can be rearranged, but numbers of another type are a mistake.
    if (!can_rearrange || !(match->is_accepted || (is_struct(given) && is_struct(*element)))) {
        refuse_elements(item, *element);
    }
    return false;
}

void Packer::refuse_elements(const Item& item, const Type& element) const {
    const gx_value& value = item.value;
    const Type& given = host_type(value.type).layout;
    if (is_struct(given) && is_struct(element)) {
        refuse(item, "is ", value_text(value), ", but the kernel reads ",
               given.name == element.name ? "another " : "", element.name, ": ",
               difference_text(given, element), ". Give both the same fields, order and padding.",
               both_layouts(given, element));
    }
    const bool is_bytes = given.kind == Kind::number && given.size == 1;
    std::string cure = "Use elements of that type";
    if (is_bytes || is_struct(given) || is_struct(element)) {
        cure += value.kind == GX_VALUE_DEVICE
                    ? ". If the bytes are such elements already, pass a view"
                    : ". If the bytes are such elements already, upload them and pass a view";
        cure += ": As<T>() in C#, as<T>() in C++, TGxView in Pascal, or gx_buffer_view.";
    } else {
        cure += "; a converting copy can make them from other numbers.";
    }
    refuse(item, "is ", value_text(value), ", but the kernel reads ", element.name, ". ", cure);
}

} // namespace gx::transfer
