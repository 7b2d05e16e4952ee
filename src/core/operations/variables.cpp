#include "core/operations/variables.hpp"

#include "core/operations/copy.hpp"
#include "transfer/packing/byte_roles.hpp"
#include "transfer/packing/host_types.hpp"

namespace gx::core {
namespace {

using reflect::Number;
using transfer::Worry;

reflect::Variable declaration_of(const Module& module, const std::string& name,
                                 std::uint64_t bytes) {
    try {
        reflect::Variable declared = reflect::find_variable(module.catalog()->signatures(), name);
        if (declared.type != nullptr && declared.type->size != bytes) {
            declared.type = nullptr;
        }
        return declared;
    } catch (const Failure&) {
        // The driver knows it, from machine code that lists no variables.
        return {name, name};
    }
}

bool is_plain_data(const gx_value& value) {
    return value.kind == GX_VALUE_PLAIN || value.kind == GX_VALUE_ARRAY;
}

Number number_in(const reflect::Type& type) {
    return transfer::innermost(type).number;
}

Number number_in(const gx_value& value) {
    return transfer::host_type(value.type).layout.number;
}

} // namespace

VariableAccess::VariableAccess(Module& module, const std::string& name)
    : module_(module), context_(*module.context()), place_(module.variable(name)),
      declared_(declaration_of(module, name, place_.bytes)) {}

void VariableAccess::write(Values values) const {
    const gx_value value = adapted(values.items.front());
    transfer::PackedImage image({});
    if (!needs_no_packing(value)) {
        const transfer::Location root = image.build(place_.bytes, 1, false);
        if (packs(value, values.resolve, image, root, false)) {
            return write_bytes(image.at(root), place_.bytes);
        }
    }
    write_bytes(transfer::bytes_of(value), transfer::size_of(value));
}

void VariableAccess::read(Values values) const {
    const gx_value value = adapted(values.items.front());
    const bool has_room = value.kind >= GX_VALUE_PLAIN && value.kind <= GX_VALUE_LIST &&
                          value.kind != GX_VALUE_DEVICE && (value.flags & GX_VALUE_READ_ONLY) == 0;
    if (!has_room || value.data == nullptr) {
        transfer::refuse_argument(
            declared_, 0, declared_.name,
            "is not host data that can change, so nothing can be read into it.");
    }
    if (!needs_no_packing(value)) {
        transfer::PackedImage image({});
        const transfer::Location root = image.build(place_.bytes, 1, true);
        read_bytes(image.at(root), place_.bytes);
        if (packs(value, values.resolve, image, root, true)) {
            return image.deliver_as_built();
        }
    }
    read_bytes(value.data, transfer::size_of(value));
}

void VariableAccess::write_bytes(const void* from, std::uint64_t bytes) const {
    require_size(bytes);
    if (declared_.is_const) {
        warn(Worry::constant, GX_TYPE_UNKNOWN,
             concat("The variable '", declared_.name,
                    "' is const, so kernels may use the value that it was compiled with, and not "
                    "the one written. Remove the const."));
    }
    upload(context_, place_.address, from, bytes);
}

void VariableAccess::read_bytes(void* to, std::uint64_t bytes) const {
    require_size(bytes);
    download(context_, to, place_.address, bytes);
}

Module::Variable VariableAccess::elements(gx_type type) const {
    const reflect::Type& given = transfer::host_type(type).layout;
    if (declared_.type == nullptr || given.size == 1) {
        return place_;
    }
    const reflect::Type& element = transfer::innermost(*declared_.type);
    const reflect::Type run{.kind = reflect::Kind::array, .size = element.size, .element = &given};
    const bool suits =
        given.size == element.size
            ? module_.check_records().matches.of(given, element).is_exact()
            : transfer::are_regrouped(given, element) ||
                  (element.size % given.size == 0 && transfer::have_same_parts(run, element));
    if (!suits) {
        warn(Worry::layout, type,
             concat("The variable '", declared_.name, "' is taken as elements of ", given.name,
                    ", but it is ", declared_.type->name, ". Use its own type.",
                    transfer::both_layouts(given, element)));
    }
    return place_;
}

/// An array of one element serves for a variable that is not an array.
gx_value VariableAccess::adapted(const gx_value& value) const {
    gx_value single = value;
    if (value.kind == GX_VALUE_ARRAY && value.count == 1 && value.data != nullptr &&
        declared_.type != nullptr && declared_.type->kind != reflect::Kind::array &&
        (declared_.type->kind != reflect::Kind::pointer ||
         transfer::size_of(value) == place_.bytes)) {
        single.kind = GX_VALUE_PLAIN;
    }
    return single;
}

bool VariableAccess::needs_no_packing(const gx_value& value) const {
    const bool is_readable =
        is_plain_data(value) &&
        (value.data != nullptr ||
         (value.kind == GX_VALUE_PLAIN && transfer::size_of(value) <= sizeof value.bits));
    if (declared_.type == nullptr) {
        return is_readable;
    }
    if (!is_readable || transfer::size_of(value) != place_.bytes) {
        return false;
    }
    // Where a language has no such number, programs hold its bits in an integer.
    const Number wanted = number_in(*declared_.type);
    if (number_in(value) == Number::uint16 &&
        (wanted == Number::float16 || wanted == Number::bfloat16)) {
        warn(Worry::bytes, value.type,
             transfer::Receiver(declared_).message(
                 0, declared_.name,
                 concat("is of 16-bit integers, which are taken as the bits of ",
                        declared_.type->name, ". Use that type, or floats.")));
        return true;
    }
    return value.kind == GX_VALUE_ARRAY && wanted != Number::none && number_in(value) == wanted;
}

/// Returns false, with a warning, if the value is refused as the variable's type but has its size.
bool VariableAccess::packs(const gx_value& value, Values::Resolver resolve,
                           transfer::PackedImage& image, transfer::Location root,
                           bool only_reads) const {
    const reflect::Type unknown{.name = concat(ByteSize{place_.bytes}), .size = place_.bytes};
    const reflect::Type& type = declared_.type != nullptr ? *declared_.type : unknown;
    ArgumentChecker checker(context_.device(), address_policy(context_.is_checked(), false),
                            resolve);
    transfer::Packer packer(declared_,
                            {.is_checked = checker.is_checked(), .only_reads = only_reads},
                            module_.check_records(), checker, image);
    try {
        packer.pack(0, value, type, root);
        return true;
    } catch (const Failure& refusal) {
        if (refusal.status() != Status::mismatch || !is_plain_data(value) ||
            value.data == nullptr) {
            throw;
        }
        if (const std::uint64_t bytes = transfer::size_of(value); bytes != place_.bytes) {
            if (type.kind != reflect::Kind::array) {
                throw;
            }
            fail(Status::mismatch, refusal.what(), "\nThe variable has ", place_.bytes,
                 " bytes, and ", bytes, " were given. For a part of it, copy to its address.");
        }
        // Programs could always pass bytes of the right size, and some are right to.
        const Number from = only_reads ? number_in(type) : number_in(value);
        const Number to = only_reads ? number_in(value) : number_in(type);
        if (transfer::is_float(from) && transfer::is_integer(to)) {
            throw;
        }
        const std::string_view reason = refusal.what();
        warn(Worry::bytes, value.type,
             concat(reason.substr(0, reason.find("\n  given:")),
                    "\nIt has the variable's size, so it is taken byte for byte.",
                    transfer::both_layouts(transfer::host_type(value.type).layout, type)));
        return false;
    }
}

void VariableAccess::require_size(std::uint64_t bytes) const {
    if (bytes != place_.bytes) {
        fail(Status::mismatch, "The variable '", declared_.name, "' has ", place_.bytes,
             " bytes, but ", bytes,
             " were given. Use the kernel's type, or copy to the variable's address for a part.");
    }
}

void VariableAccess::warn(Worry worry, gx_type given, const std::string& message) const {
    if (context_.is_checked()) {
        const gx_value value{.type = given};
        module_.check_records().warnings.report(
            declared_, {.value = value, .field = declared_.name}, worry, [&] { return message; });
    }
}

} // namespace gx::core
