#pragma once

#include "base/small_buffer.hpp"
#include "core/arguments/described_arguments.hpp"
#include "core/arguments/handle_argument.hpp"
#include "core/modules/kernel.hpp"

namespace gx::core {

/// Checks the count of a plain `void**` array, and admits each pointer in it.
void admit_parameters(const Kernel& kernel, std::span<void*> parameters, ArgumentChecker& checker);

/// The usual launch, of numbers and buffers of numbers, at a fraction of the packer's cost.
class SimpleArguments {
public:
    /// Returns false for anything else, and for anything wrong: the packer then words the error.
    bool admit(const Kernel& kernel, std::span<const gx_value> values, ArgumentChecker& checker);

    void** parameters() noexcept { return pointers_.data(); }

private:
    static constexpr std::size_t capacity = 32;

    std::array<std::uint64_t, capacity> words_;
    std::array<void*, capacity> pointers_;
};

/// Typed values, checked and laid out as the driver's `void**` array.
class PackedArguments {
public:
    PackedArguments(const Kernel& kernel, std::span<const gx_value> values,
                    ArgumentChecker& checker, bool takes_host_data);

    PackedArguments(const PackedArguments&) = delete;
    PackedArguments& operator=(const PackedArguments&) = delete;

    void** parameters() noexcept { return pointers_.items().data(); }

    /// The host data that the arguments lead to.
    transfer::PackedImage& image() noexcept { return image_; }

private:
    reflect::Signatures guessed_; ///< Used where the kernel's own is unknown.
    const reflect::Signature& signature_;
    SmallBuffer<std::byte, 512> block_;
    SmallBuffer<void*, 32> pointers_;
    transfer::PackedImage image_;
};

} // namespace gx::core
