#include "transfer/packing/item.hpp"

#include "base/arithmetic.hpp"
#include "transfer/packing/host_types.hpp"
#include "transfer/packing/numbers.hpp"

namespace gx::transfer {
namespace {

bool has_parts(const gx_value& value) {
    return (value.kind == GX_VALUE_RECORD || value.kind == GX_VALUE_LIST) && value.count != 0;
}

std::string plain_text(const gx_value& value) {
    const reflect::Type& type = host_type(value.type).layout;
    if (type.kind == reflect::Kind::number) {
        const void* const number = value.data != nullptr ? value.data : &value.bits;
        return concat(number_text(type.number, number), " (", type.name, ")");
    }
    if (value.type == GX_TYPE_UNKNOWN) {
        return concat("a value of ", ByteSize{value.count});
    }
    return value.type == GX_TYPE_POINTER ? "an address" : "a struct " + type.name;
}

} // namespace

bool Item::closes_cycle() const {
    for (const Item* above = parent; above != nullptr && has_parts(value); above = above->parent) {
        if (has_parts(above->value) && above->value.data == value.data) {
            return true;
        }
    }
    return false;
}

std::string Item::path() const {
    if (parent == nullptr) {
        return std::string(field);
    }
    return field.empty() ? concat(parent->path(), '[', index, ']')
                         : concat(parent->path(), '.', field);
}

const std::string& Receiver::symbol() const noexcept {
    return is_variable() ? variable_->symbol : kernel_->symbol;
}

const std::string& Receiver::name_of(std::uint64_t argument) const noexcept {
    return is_variable() ? variable_->name : kernel_->parameters[argument].name;
}

std::string Receiver::message(std::uint64_t argument, std::string_view path,
                              std::string_view problem) const {
    if (is_variable()) {
        return concat("The value for the variable '", path, "' ", problem);
    }
    const std::string name = path.empty() ? "" : concat(" '", path, "'");
    return concat(reflect::to_string(*kernel_), ": argument ", argument + 1, name, ' ', problem);
}

std::uint64_t size_of(const gx_value& value) {
    const std::uint64_t element = host_type(value.type).layout.size;
    const bool is_single = value.kind == GX_VALUE_PLAIN && value.type != GX_TYPE_UNKNOWN;
    return is_single ? element : multiply_sizes(element, value.count);
}

std::string value_text(const gx_value& value) {
    switch (value.kind) {
    case GX_VALUE_NULL: return "null";
    case GX_VALUE_PLAIN: return plain_text(value);
    case GX_VALUE_DEVICE: return "a buffer of " + host_type(value.type).layout.name;
    case GX_VALUE_ARRAY: return "a host array of " + host_type(value.type).layout.name;
    case GX_VALUE_RECORD: return "a record";
    case GX_VALUE_LIST: return concat("a list of ", value.count);
    case GX_VALUE_HANDLE: return "a texture, surface or mirror";
    default:
        return value.data != nullptr ? static_cast<const char*>(value.data) : "of a kind unknown";
    }
}

void refuse_argument(Receiver receiver, std::uint64_t argument, std::string_view path,
                     std::string_view problem) {
    fail(Status::mismatch, receiver.message(argument, path, problem));
}

} // namespace gx::transfer
