#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/modules/module.hpp"

namespace gx::core {

/// One use of a module's variable. Values go through the packer, as a launch's arguments do.
class VariableAccess {
public:
    VariableAccess(Module& module, const std::string& name);

    void write(Values value) const;
    void read(Values value) const;

    /// These throw unless the variable has exactly `bytes`.
    void write_bytes(const void* from, std::uint64_t bytes) const;
    void read_bytes(void* to, std::uint64_t bytes) const;

    /// Its memory, with a warning if that is not made of `type`.
    Module::Variable elements(gx_type type) const;

private:
    gx_value adapted(const gx_value& value) const;
    bool needs_no_packing(const gx_value& value) const;
    bool packs(const gx_value& value, Values::Resolver resolve, transfer::PackedImage& image,
               transfer::Location root, bool only_reads) const;
    void require_size(std::uint64_t bytes) const;
    void warn(transfer::Worry worry, gx_type given, const std::string& message) const;

    Module& module_;
    Context& context_;
    Module::Variable place_;
    reflect::Variable declared_;
};

} // namespace gx::core
