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

    /// These take the whole value, and copy only the field at `path`, such as "mesh.points".
    void push_field(std::string_view path, Values value);
    void pull_field(std::string_view path, Values value);

    const Context& context() const noexcept override { return kernel_->context(); }
    bool is_mirror() const noexcept override { return true; }
    bool is_usable() const noexcept override;
    std::string write(const reflect::Type& type, std::byte* to, KeepAlive& keep_alive) override;

private:
    struct Packing;

    /// A field's place in the root.
    transfer::PackedImage::Range find_field(std::string_view path) const;

    // These need the lock.
    void require_same_shape(const Packing& packing, std::string_view consequence) const;
    void wait_for_users() const;
    void fetch_root_if_written();
    std::string write_by_value(const reflect::Type& type, std::byte* to, KeepAlive& keep_alive);

    std::shared_ptr<Kernel> kernel_;
    std::uint32_t parameter_;
    const reflect::Type& declared_; ///< The parameter's type.
    reflect::Type pointer_;         ///< What the data is packed for, even if passed by value.

    mutable std::mutex mutex_;
    std::shared_ptr<const Memory> memory_;
    std::vector<transfer::PackedImage::Range> shape_;
    CUdeviceptr root_ = 0;
    std::vector<std::byte> root_bytes_; ///< Empty unless there is one root, to pass by value.

    /// The buffers and textures that the data refers to, by the offset and size of the field that
    /// was pushed. That of the whole is under {0, 0}.
    std::map<std::pair<std::uint64_t, std::uint64_t>, KeepAlive> references_;

    // A recorded launch has the root's address in it, or a copy of its bytes.
    std::shared_ptr<Lease> address_lease_;
    std::shared_ptr<Lease> bytes_lease_;
    bool has_root_drifted_ = false; ///< From the bytes that the lease was given for.

    /// Its uses are the launches that may write the root.
    std::shared_ptr<Resource> root_writers_ = std::make_shared<Resource>();
    std::uint64_t root_writes_fetched_ = 0;
};

} // namespace gx::core
