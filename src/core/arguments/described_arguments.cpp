#include "core/arguments/described_arguments.hpp"

#include "transfer/packing/layouts.hpp"

#include <cstring>

namespace gx::core {
namespace {

driver::ArgumentArray array_for(const reflect::Type& pointer, const std::byte* value,
                                std::uint64_t argument, std::string_view path) {
    driver::ArgumentArray array{.name = concat("argument ", argument + 1)};
    if (!path.empty()) {
        array.name += concat(" '", path, "'");
    }
    std::memcpy(&array.address, value, sizeof array.address);
    // Bytes may be anything at all, structs included.
    const reflect::Type* const element =
        pointer.element != nullptr ? &transfer::innermost(*pointer.element) : nullptr;
    array.holds_numbers = element != nullptr && element->kind == reflect::Kind::number &&
                          (element->size > 1 || element->number == reflect::Number::boolean);
    return array;
}

/// Those in the image, or else those that lie outside it or that a parameter points to.
std::vector<driver::ArgumentArray> labelled_arrays(transfer::PackedImage& image, bool in_image) {
    std::vector<driver::ArgumentArray> arrays;
    for (const transfer::PackedImage::Label& label : image.labels()) {
        if (in_image ? !label.is_in_image : label.is_in_image && !label.pointer.is_parameter) {
            continue;
        }
        driver::ArgumentArray array =
            array_for(*label.pointer_type, image.at(label.pointer), label.argument, label.path);
        array.bytes = label.bytes;
        if (label.pointer.is_parameter) {
            array.parameter_offset = label.pointer.offset;
        }
        if (array.address != 0) {
            arrays.push_back(std::move(array));
        }
    }
    return arrays;
}

} // namespace

void DescribedArguments::describe(const Kernel& kernel, void* const* parameters,
                                  transfer::PackedImage* image) {
    if (image != nullptr) {
        arrays_ = labelled_arrays(*image, false);
    }
    for (const Kernel::Pointer& pointer : kernel.pointers()) {
        const reflect::Member& parameter = kernel.signature().parameters[pointer.parameter];
        const std::optional offset = parameter.offset + pointer.offset;
        if (std::ranges::count(arrays_, offset, &driver::ArgumentArray::parameter_offset) == 0) {
            arrays_.push_back(array_for(
                *pointer.type,
                static_cast<const std::byte*>(parameters[pointer.parameter]) + pointer.offset,
                pointer.parameter,
                parameter.name + transfer::path_within(*parameter.type, pointer.offset)));
        }
    }
    api_ = &kernel.context().api();
    api_->describe_arguments(arrays_);
}

void describe_parts(const Context& context, transfer::PackedImage& image, const Memory& memory) {
    if (!image.labels().empty() && memory.size() != 0) {
        context.driver().check(
            context.api().describe_parts(memory.address(), labelled_arrays(image, true)),
            "describe the arguments");
    }
}

} // namespace gx::core
