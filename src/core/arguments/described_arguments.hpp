#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/modules/kernel.hpp"

// The CPU device's checks name arguments, and hold a kernel to the size of each array. The driver's
// own calls carry neither.

namespace gx::core {

/// While it lives, this thread's launches have their arguments described to the device.
class DescribedArguments {
public:
    DescribedArguments(const Kernel& kernel, void* const* parameters,
                       const ArgumentChecker& checker) {
        if (checker.wants_arrays()) [[unlikely]] {
            describe(kernel, parameters, checker.image());
        }
    }

    ~DescribedArguments() {
        if (api_ != nullptr) [[unlikely]] {
            api_->describe_arguments({});
        }
    }

    DescribedArguments(const DescribedArguments&) = delete;
    DescribedArguments& operator=(const DescribedArguments&) = delete;

private:
    void describe(const Kernel& kernel, void* const* parameters, transfer::PackedImage* image);

    const driver::Api* api_ = nullptr;
    std::vector<driver::ArgumentArray> arrays_;
};

/// Tells the device which arrays a bound image's allocation consists of, if they were labelled.
void describe_parts(const Context& context, transfer::PackedImage& image, const Memory& memory);

} // namespace gx::core
