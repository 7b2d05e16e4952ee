#include "transfer/packing/host_types.hpp"

#include "base/arithmetic.hpp"
#include "base/immortal.hpp"
#include "transfer/packing/numbers.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace gx::transfer {
namespace {

using reflect::Kind;

constexpr gx_type first_defined_type = 64; // Leaves room for more built-in types.
constexpr std::size_t most_defined_types = 65536;
constexpr unsigned deepest_struct = 64;
constexpr std::uint64_t largest_struct = std::uint64_t{1} << 30;

struct BuiltInTypes {
    std::array<HostType, GX_TYPE_POINTER + 1> types;

    BuiltInTypes() {
        constexpr std::array names = {"bytes",        "bool",    "char",           "int8_t",
                                      "uint8_t",      "short",   "unsigned short", "int",
                                      "unsigned int", "int64_t", "uint64_t",       "half",
                                      "bfloat16",     "float",   "double",         "pointer"};
        types[GX_TYPE_UNKNOWN].layout = {.name = names.front(), .size = 1};
        types[GX_TYPE_POINTER].layout = {.kind = Kind::pointer, .name = names.back(), .size = 8};
        for (gx_type type = GX_TYPE_BOOL; type <= GX_TYPE_FLOAT64; ++type) {
            const auto number = static_cast<Number>(type);
            types[type].layout = {Kind::number, number, names[type], size_of(number)};
        }
    }
};

constinit std::array<std::atomic<const HostType*>, most_defined_types> defined_types{};

struct TypesByDescription {
    std::mutex mutex;
    std::map<std::string, gx_type> types;
};

void add_field(HostType& owner, const gx_field& field) {
    const HostType& element = host_type(field.type);
    const reflect::Type* layout = &element.layout;
    if (field.length != 0) {
        layout = &owner.arrays.emplace_back(
            reflect::Type{.kind = Kind::array,
                          .name = concat(layout->name, '[', field.length, ']'),
                          .size = multiply_sizes(layout->size, field.length),
                          .element = layout,
                          .length = field.length});
    }
    const char* const name = field.name != nullptr ? field.name : "";
    if (add_sizes(field.offset, layout->size) > owner.layout.size) {
        fail(Status::argument, "The field '", name, "' of ", owner.layout.name, ", at offset ",
             field.offset, ", ends past the struct's ", ByteSize{owner.layout.size}, ".");
    }
    owner.layout.fields.push_back({name, field.offset, layout});
    owner.fields.push_back(field);
    owner.depth = std::max(owner.depth, element.depth + 1);
}

std::unique_ptr<HostType> make_host_type(std::string_view name, std::uint64_t size,
                                         std::span<const gx_field> fields) {
    if (size == 0 || size > largest_struct) {
        fail(Status::argument, "The struct ", name, " is given ", ByteSize{size},
             ", but a struct has from 1 byte to ", ByteSize{largest_struct}, ".");
    }
    auto type = std::make_unique<HostType>();
    type->layout = {.kind = fields.empty() ? Kind::opaque : Kind::record,
                    .name = std::string(name),
                    .size = size};
    for (const gx_field& field : fields) {
        add_field(*type, field);
    }
    if (type->depth > deepest_struct) {
        fail(Status::argument, "The struct ", name, " nests more than ", deepest_struct, " deep.");
    }
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::string& kept = type->layout.fields[i].name;
        type->fields[i].name = kept.empty() ? nullptr : kept.c_str();
    }
    // Like a kernel's, a union with names is opaque but for its parts.
    const auto has_name = [](const gx_field& field) { return field.name != nullptr; };
    if (mark_overlaid(type->layout.fields) && std::ranges::all_of(type->fields, has_name)) {
        type->layout.kind = Kind::opaque;
        type->layout.parts.swap(type->layout.fields);
    }
    return type;
}

std::string description_key(const HostType& type) {
    std::string key = concat(type.layout.name, '\0', type.layout.size);
    for (const gx_field& field : type.fields) {
        key += concat('\0', field.name != nullptr ? field.name : "", '\0', field.offset, ' ',
                      field.type, ' ', field.length);
    }
    return key;
}

} // namespace

const HostType& host_type(gx_type type) {
    if (type <= GX_TYPE_POINTER) {
        return immortal<BuiltInTypes>().types[type];
    }
    if (const gx_type index = type - first_defined_type; index < most_defined_types) {
        if (const HostType* found = defined_types[index].load(std::memory_order_acquire)) {
            return *found;
        }
    }
    fail(Status::argument, "The type ", type,
         " is neither a GX_TYPE_ value nor one that gx_type_define gave.");
}

gx_type define_host_type(std::string_view name, std::uint64_t size,
                         std::span<const gx_field> fields) {
    std::unique_ptr<HostType> type = make_host_type(name, size, fields);
    std::string key = description_key(*type);

    auto& known = immortal<TypesByDescription>();
    const std::scoped_lock lock(known.mutex);
    if (const auto found = known.types.find(key); found != known.types.end()) {
        return found->second;
    }
    const std::size_t index = known.types.size();
    if (index == most_defined_types) {
        fail(Status::out_of_memory, "A process can define at most ", most_defined_types, " types.");
    }
    const auto id = static_cast<gx_type>(first_defined_type + index);
    known.types.emplace(std::move(key), id);
    defined_types[index].store(type.release(), std::memory_order_release);
    return id;
}

} // namespace gx::transfer
