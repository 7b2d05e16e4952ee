#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/images/array.hpp"

namespace gx::core {

/// What textures and surfaces share: a 64-bit object over memory that it keeps alive.
class SampledObject : public HandleArgument {
public:
    const Context& context() const noexcept override { return *context_; }
    bool is_usable() const noexcept override { return source_.are_usable(); }
    std::string write(const reflect::Type& type, std::byte* to, KeepAlive& keep_alive) override;

    std::uint64_t native() const noexcept { return native_; }
    reflect::Kind kind() const noexcept { return kind_; }
    const gx_texel_shape& shape() const noexcept { return shape_; }

    /// Whether integers are read as floats.
    bool is_normalized() const noexcept { return is_normalized_; }

protected:
    SampledObject(std::shared_ptr<Context> context, reflect::Kind kind)
        : context_(std::move(context)), kind_(kind) {}

    /// Holds the array, and describes it for the driver.
    CUDA_RESOURCE_DESC rest_on(std::shared_ptr<Array> array);

    std::shared_ptr<Context> context_;
    reflect::Kind kind_;
    gx_texel_shape shape_{};
    bool is_normalized_ = false;
    KeepAlive source_;
    unsigned long long native_ = 0;
};

class Texture final : public SampledObject {
public:
    Texture(const std::shared_ptr<Array>& array, const gx_sampler& sampler);
    Texture(std::shared_ptr<Context> context, CUdeviceptr address, std::uint64_t pitch,
            const gx_texel_shape& shape, const gx_sampler& sampler);
    ~Texture() override { context_->device().releases().release(std::move(owned_)); }

private:
    void create(const CUDA_RESOURCE_DESC& source, const gx_texel_shape& shape,
                const gx_sampler& sampler);

    driver::Owned<CUtexObject, &driver::Api::TexObjectDestroy> owned_;
};

class Surface final : public SampledObject {
public:
    explicit Surface(const std::shared_ptr<Array>& array);
    ~Surface() override { context_->device().releases().release(std::move(owned_)); }

private:
    driver::Owned<CUsurfObject, &driver::Api::SurfObjectDestroy> owned_;
};

} // namespace gx::core
