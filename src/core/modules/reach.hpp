#pragma once

#include "core/device/address_map.hpp"
#include "reflect/signature.hpp"

namespace gx::core {

/// Whether a launch can use memory besides what its pointer arguments lead to. If it cannot, it
/// does not delay the reuse of any other. Where the types leave a doubt, it can.
class Reach {
public:
    Reach() = default;

    /// `has_variables` is about the kernel's module: a variable may hold an address.
    Reach(const reflect::Signature& signature, bool has_variables);

    bool goes_beyond_arguments(void* const* parameters, const AddressMap& addresses) const {
        return is_unbounded_ ||
               (!wide_integers_.empty() && has_address_as_integer(parameters, addresses));
    }

private:
    bool has_address_as_integer(void* const* parameters, const AddressMap& addresses) const;

    bool is_unbounded_ = true;
    std::vector<std::uint32_t> wide_integers_; ///< Parameters that are large enough for an address.
};

} // namespace gx::core
