#include "core/arguments/arguments.hpp"

#include "base/arithmetic.hpp"
#include "transfer/packing/pitch.hpp"

#include <cstring>

namespace gx::core {
namespace {

void require_count(const reflect::Signature& signature, std::size_t given) {
    const std::size_t wanted = signature.parameters.size();
    if (signature.level != reflect::Level::none && given != wanted) {
        fail(Status::mismatch, reflect::to_string(signature), ": the kernel takes ", wanted,
             wanted == 1 ? " argument" : " arguments", ", but ", given,
             given == 1 ? " was" : " were", " given.");
    }
}

/// With nothing to go by, each value is passed as it is.
const reflect::Signature& signature_for(const Kernel& kernel, std::span<const gx_value> values,
                                        reflect::Signatures& guessed) {
    require_count(kernel.signature(), values.size());
    if (kernel.signature().level != reflect::Level::none) [[likely]] {
        return kernel.signature();
    }
    reflect::Signature& signature = guessed.kernels.emplace_back(kernel.signature());
    std::uint64_t offset = 0;
    for (const gx_value& value : values) {
        const std::uint64_t size =
            value.kind == GX_VALUE_PLAIN ? transfer::size_of(value) : sizeof(CUdeviceptr);
        signature.parameters.push_back({"", offset, &guessed.add({.size = size})});
        offset = add_sizes(offset, size);
    }
    return signature;
}

std::uint64_t block_size_of(const reflect::Signature& signature) {
    std::uint64_t size = 0;
    for (const reflect::Member& parameter : signature.parameters) {
        size = std::max(size, parameter.offset + parameter.type->size);
    }
    return size;
}

bool is_simple_number(const gx_value& value, const reflect::Type& type, std::uint64_t& word) {
    return type.kind == reflect::Kind::number &&
           transfer::convert_number(type.number, &word, static_cast<reflect::Number>(value.type),
                                    transfer::bytes_of(value));
}

bool is_simple_buffer(const gx_value& value, const reflect::Type& type, ArgumentChecker& checker) {
    const reflect::Type* const element =
        type.kind == reflect::Kind::pointer ? type.element : nullptr;
    return element != nullptr && static_cast<gx_type>(element->number) == value.type &&
           value.count < beyond_any_memory && (value.bits & (element->size - 1)) == 0 &&
           checker.admit_own(value.bits, value.count * element->size);
}

bool is_simple_address(CUdeviceptr address, const reflect::Type& type, ArgumentChecker& checker) {
    const reflect::Type* const element = type.element;
    return element != nullptr && element->size != 0 && (address & (element->alignment - 1)) == 0 &&
           checker.admit_own(address, 0);
}

void report_pointer(const Kernel& kernel, const Kernel::Pointer& pointer,
                    const std::string& problem) {
    const transfer::Receiver receiver(kernel.signature());
    const reflect::Member& parameter = kernel.signature().parameters[pointer.parameter];
    const std::string path =
        parameter.name + transfer::path_within(*parameter.type, pointer.offset);
    if (!pointer.is_unsure) {
        transfer::refuse_argument(receiver, pointer.parameter, path, problem);
    }
    const gx_value none{};
    kernel.module()->check_records().warnings.report(
        receiver, {.value = none, .field = path, .index = pointer.parameter},
        transfer::Worry::address,
        [&] { return receiver.message(pointer.parameter, path, problem); });
}

} // namespace

bool SimpleArguments::admit(const Kernel& kernel, std::span<const gx_value> values,
                            ArgumentChecker& checker) {
    const std::vector<reflect::Member>& parameters = kernel.signature().parameters;
    if (values.size() != parameters.size() || values.size() > capacity || checker.wants_arrays()) {
        return false;
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
        const gx_value& value = values[index];
        const reflect::Type& type = *parameters[index].type;
        words_[index] = value.bits;
        pointers_[index] = &words_[index];
        const bool has_numbers =
            value.type != GX_TYPE_UNKNOWN && value.type <= GX_TYPE_FLOAT64 &&
            value.flags <= (GX_VALUE_READ_ONLY | GX_VALUE_VARIABLE | GX_VALUE_PADDED) &&
            value.reserved == 0;
        const bool is_simple =
            has_numbers &&
            ((value.kind == GX_VALUE_PLAIN && is_simple_number(value, type, words_[index])) ||
             (value.kind == GX_VALUE_DEVICE && is_simple_buffer(value, type, checker)));
        if (!is_simple) {
            return false;
        }
        if (transfer::pitch_of(value) != 0 && !transfer::holds_pitch(values, value, 1))
            [[unlikely]] {
            return false;
        }
    }
    return true;
}

void admit_parameters(const Kernel& kernel, std::span<void*> parameters, ArgumentChecker& checker) {
    const reflect::Signature& signature = kernel.signature();
    require_count(signature, parameters.size());
    if (const auto null = std::ranges::find(parameters, nullptr); null != parameters.end()) {
        const auto index = static_cast<std::size_t>(null - parameters.begin());
        transfer::refuse_argument(
            signature, index,
            index < signature.parameters.size() ? signature.parameters[index].name : "",
            "has a null entry in params. Each entry points to its argument's value: for a null "
            "pointer, to a gx_device_ptr that holds 0.");
    }
    for (const Kernel::Pointer& pointer : kernel.pointers()) {
        CUdeviceptr address = 0;
        std::memcpy(&address,
                    static_cast<std::byte*>(parameters[pointer.parameter]) + pointer.offset,
                    sizeof address);
        if (is_simple_address(address, *pointer.type, checker)) [[likely]] {
            continue;
        }
        const std::string problem =
            transfer::admit_pointer(checker, *pointer.type, address, 0, checker.is_checked());
        if (!problem.empty()) {
            report_pointer(kernel, pointer, problem);
        }
    }
}

PackedArguments::PackedArguments(const Kernel& kernel, std::span<const gx_value> values,
                                 ArgumentChecker& checker, bool takes_host_data)
    : signature_(signature_for(kernel, values, guessed_)), block_(block_size_of(signature_)),
      pointers_(values.size()), image_(block_.items()) {
    transfer::Packer packer(signature_,
                            {.is_checked = checker.is_checked(),
                             .takes_host_data = takes_host_data,
                             .labels_arrays = checker.wants_arrays(),
                             .arguments = values},
                            kernel.module()->check_records(), checker, image_);
    checker.set_image(image_);
    for (std::size_t index = 0; index < values.size(); ++index) {
        const reflect::Member& parameter = signature_.parameters[index];
        const transfer::Location location{.is_parameter = true, .offset = parameter.offset};
        packer.pack(index, values[index], *parameter.type, location);
        pointers_.items()[index] = image_.at(location);
    }
}

} // namespace gx::core
