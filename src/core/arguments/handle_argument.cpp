#include "core/arguments/handle_argument.hpp"

#include "core/device/address_check.hpp"

namespace gx::core {

std::string ArgumentChecker::admit_address(std::uint64_t address, std::uint64_t bytes) {
    if (is_checked()) {
        std::string problem = admit_range(device_, address, bytes, keep_alive_);
        // A buffer was known to the driver when it was made, so only a bare address gets the doubt.
        const bool is_excused =
            !problem.empty() && bytes == 0 && may_be_from_malloc(device_, address);
        return is_excused ? "" : problem;
    }
    admit_own(address, 0);
    return "";
}

std::string ArgumentChecker::admit_handle(std::uint64_t handle, const reflect::Type& type,
                                          std::byte* to) {
    std::shared_ptr<HandleArgument> argument = resolve_(handle);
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
    std::string problem = argument->write(type, to, keep_alive_);
    keep_alive_.add(std::move(argument));
    return problem;
}

} // namespace gx::core
