#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/modules/kernel.hpp"

namespace gx::core {

/// Host data that stays on the device between launches, laid out for one parameter's type.
class Mirror final : public HandleArgument {
public:
    Mirror(std::shared_ptr<Kernel> kernel, std::uint32_t parameter, Values value);

    void push(Values value);
    void pull(Values value);

    const Context& context() const noexcept override { return kernel_->context(); }
    bool is_mirror() const noexcept override { return true; }
    bool is_usable() const noexcept override;
    std::string write(const reflect::Type& type, std::byte* to, KeepAlive& keep_alive) override;

private:
    struct Packing;

    std::string write_by_value(const reflect::Type& type, std::byte* to);

    std::shared_ptr<Kernel> kernel_;
    std::uint32_t parameter_;
    const reflect::Type& declared_; ///< The parameter's type.
    reflect::Type pointer_;         ///< What the data is packed for, even if passed by value.

    mutable std::mutex mutex_;
    std::shared_ptr<const Memory> memory_;
    std::vector<transfer::PackedImage::Range> shape_;
    KeepAlive references_;
    CUdeviceptr root_ = 0;
    std::vector<std::byte> root_bytes_; ///< Empty unless there is one root, to pass by value.
    bool is_root_lent_ = false;         ///< A kernel may have written the root on the device.
};

} // namespace gx::core
