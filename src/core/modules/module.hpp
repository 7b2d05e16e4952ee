#pragma once

#include "core/device/context.hpp"
#include "core/modules/catalog.hpp"
#include "core/modules/references.hpp"
#include "transfer/packing/packer.hpp"

namespace gx::core {

/// Code that is loaded on a device.
class Module final : public Resource, public std::enable_shared_from_this<Module> {
public:
    struct Variable {
        CUdeviceptr address;
        std::uint64_t bytes;
    };

    /// Loads the programs as one module, linking them if need be.
    static std::shared_ptr<Module> load(std::shared_ptr<Context> context,
                                        std::vector<compiler::CompiledCode> parts,
                                        const compiler::CacheSettings& cache);

    /// With `has_unlisted_kernels`, the driver is asked for those that `program` does not know.
    Module(std::shared_ptr<Context> context, compiler::CompiledCode program,
           bool has_unlisted_kernels);
    ~Module() override;

    const std::shared_ptr<Context>& context() const noexcept { return context_; }
    CUmodule native() const noexcept { return native_.get(); }
    const std::shared_ptr<const Catalog>& catalog() const noexcept { return catalog_; }
    References& references() noexcept { return references_; }
    transfer::CheckRecords& check_records() noexcept { return check_records_; }

    /// Whether it may have kernels that the catalog lacks, because the driver cannot list them.
    bool hides_kernels() const noexcept { return hides_kernels_; }

    bool may_have_variables() const noexcept {
        return has_unlisted_parts_ || !catalog_->signatures().variables.empty();
    }

    gx_module_info info() const;

    Variable variable(const std::string& name);

private:
    std::shared_ptr<Context> context_;
    driver::OwnedModule native_;
    std::string log_;
    bool is_from_cache_;
    bool has_unlisted_parts_;
    bool hides_kernels_ = false;
    std::shared_ptr<const Catalog> catalog_;
    References references_;
    transfer::CheckRecords check_records_{context_->is_strict()};
};

} // namespace gx::core
