#include "core/argument.hpp"

#include "core/address_check.hpp"

namespace gx::core {

std::string Admission::admit_address(std::uint64_t address, std::uint64_t bytes) {
    if (is_checked()) {
        return admit_range(device_, address, bytes, holds_);
    }
    admit_own(address, 0);
    return "";
}

std::string Admission::admit_handle(std::uint64_t handle, const reflect::Type& type,
                                    std::byte* to) {
    std::shared_ptr<Argument> argument = resolve_(handle);
    if (!argument) {
        return "is not a live texture, surface or mirror. It may have been released.";
    }
    if (&argument->context().device() != &device_) {
        return concat("belongs to ", argument->context().driver().id(), ", but the kernel is on ",
                      device_.driver().id(), ". Make both from the same context.");
    }
    if (argument->is_mirror() && !takes_mirrors_) {
        return "is a mirror, which cannot be part of another. Mirror the whole, or use a buffer.";
    }
    if (!argument->is_usable()) {
        return "rests on memory that has been unmapped or unregistered. Make it anew.";
    }
    std::string problem = argument->write(type, to, holds_);
    holds_.add(std::move(argument));
    return problem;
}

} // namespace gx::core
