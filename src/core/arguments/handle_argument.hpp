#pragma once

#include "core/device/context.hpp"
#include "core/modules/reach.hpp"
#include "transfer/packing/packer.hpp"

namespace gx::core {

/// An object that is passed to kernels by handle: a texture, a surface or a mirror.
class HandleArgument : public Resource {
public:
    virtual const Context& context() const noexcept = 0;
    virtual bool is_mirror() const noexcept { return false; }

    /// Writes itself at `to` as a `type`, or returns the problem as the rest of a sentence.
    /// Adds to `keep_alive` whatever it might otherwise let go of while still alive itself.
    virtual std::string write(const reflect::Type& type, std::byte* to, KeepAlive& keep_alive) = 0;
};

/// A caller's typed arguments, and the way from a handle in them to its object.
struct Values {
    /// Gives null for a handle that is not a live HandleArgument.
    using Resolver = std::shared_ptr<HandleArgument> (*)(std::uint64_t handle);

    std::span<const gx_value> items;
    Resolver resolve;
};

/// Checks what a launch's arguments refer to, and holds it.
class ArgumentChecker final : public transfer::ReferenceChecker {
public:
    enum class Addresses : std::uint8_t { trusted, held, checked };

    ArgumentChecker(Device& device, Addresses addresses,
                    Values::Resolver resolve = nullptr) noexcept
        : device_(device), addresses_(addresses), resolve_(resolve) {}

    /// The quick case of admit_address: whether it needs no check, or lies in gx's own memory.
    bool admit_own(std::uint64_t address, std::uint64_t bytes) {
        return addresses_ == Addresses::trusted ||
               device_.addresses().hold(address, bytes, keep_alive_);
    }

    std::string admit_address(std::uint64_t address, std::uint64_t bytes) override;
    std::string admit_handle(std::uint64_t handle, const reflect::Type& type,
                             std::byte* to) override;

    /// Mirrors that held one another could do so in a circle, and never be freed.
    void refuse_mirrors() noexcept { takes_mirrors_ = false; }

    bool is_checked() const noexcept { return addresses_ == Addresses::checked; }
    bool wants_arrays() const noexcept { return device_.wants_arrays(); }

    /// Where the arguments were packed, if they were. See DescribedArguments.
    transfer::PackedImage* image() const noexcept { return image_; }
    void set_image(transfer::PackedImage& image) noexcept { image_ = &image; }

    KeepAlive& keep_alive() noexcept { return keep_alive_; }

    /// All that a launch with the arguments admitted here may use.
    KeepAlive& uses_of(const Reach& reach, void* const* parameters) {
        if (!is_checked() || reach.goes_beyond_arguments(parameters, device_.addresses())) {
            keep_alive_.add_unseen();
        }
        return keep_alive_;
    }

private:
    Device& device_;
    Addresses addresses_;
    Values::Resolver resolve_;
    bool takes_mirrors_ = true;
    transfer::PackedImage* image_ = nullptr;
    KeepAlive keep_alive_;
};

/// How addresses are treated. What is `kept` for later must be held even with the checks off.
constexpr ArgumentChecker::Addresses address_policy(bool is_checked, bool is_kept) {
    if (is_checked) {
        return ArgumentChecker::Addresses::checked;
    }
    return is_kept ? ArgumentChecker::Addresses::held : ArgumentChecker::Addresses::trusted;
}

} // namespace gx::core
