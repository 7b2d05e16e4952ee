#pragma once

#include "core/device/context.hpp"

namespace gx::core {

/// Checks the type and the channels.
CUarray_format texel_format(const gx_texel_shape& shape);
std::uint64_t texel_size(const gx_texel_shape& shape);

/// A CUDA array: texels in the layout that suits the texture units.
class Array final : public Resource {
public:
    Array(std::shared_ptr<Context> context, const gx_texel_shape& shape);

    /// One of OpenGL's, for as long as `lease` lasts.
    Array(std::shared_ptr<Context> context, CUarray mapped, std::shared_ptr<const Lease> lease);

    /// A level of `whole`. Use level_of.
    Array(std::shared_ptr<const Array> whole, std::uint32_t level);

    static std::shared_ptr<Array> level_of(std::shared_ptr<Array> whole, std::uint32_t level);

    ~Array() override;

    const std::shared_ptr<Context>& context() const noexcept { return context_; }
    const gx_texel_shape& shape() const noexcept { return shape_; }

    /// Level 0, if it is a mipmap.
    CUarray native() const noexcept { return native_; }

    /// Null unless it is a mipmap.
    CUmipmappedArray mipmap() const noexcept { return mipmap_.get(); }

    bool is_usable() const noexcept override { return !lease_ || lease_->is_usable(); }
    void require_usable() const;

private:
    CUresult allocate(const CUDA_ARRAY3D_DESCRIPTOR& descriptor);
    CUarray find_level(std::uint32_t level) const;

    std::shared_ptr<Context> context_;
    gx_texel_shape shape_{};
    CUarray native_ = nullptr;
    driver::Owned<CUarray, &driver::Api::ArrayDestroy> owned_;
    driver::Owned<CUmipmappedArray, &driver::Api::MipmappedArrayDestroy> mipmap_;
    std::shared_ptr<const Array> whole_;
    std::shared_ptr<const Lease> lease_;
};

} // namespace gx::core
