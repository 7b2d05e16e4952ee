#pragma once

#include "core/modules/module.hpp"
#include "core/modules/reach.hpp"

namespace gx::core {

class Kernel {
public:
    /// A pointer that lies in a parameter: the whole of it, or a field of a struct.
    struct Pointer {
        std::uint32_t parameter;
        std::uint64_t offset;
        const reflect::Type* type;
        bool is_unsure; ///< See transfer::PointerVisitor.
    };

    Kernel(std::shared_ptr<Module> module, const std::string& name);

    const std::shared_ptr<Module>& module() const noexcept { return module_; }
    Context& context() const noexcept { return context_; }
    CUfunction native() const noexcept { return native_; }
    const reflect::Signature& signature() const noexcept { return *signature_; }
    const gx_kernel_info& info() const noexcept { return info_; }
    std::span<const Pointer> pointers() const noexcept { return pointers_; }
    const Reach& reach() const noexcept { return reach_; }

    /// Throws unless each texture or surface reference that it uses is bound.
    void require_references() const {
        if (!references_.empty()) [[unlikely]] {
            module_->references().require_bound(references_, *signature_);
        }
    }

    /// With `most_threads` 0, any size that the kernel allows.
    std::uint32_t suggest_block(std::uint32_t shared_bytes, int most_threads = 0);

    /// The block size of a launch that leaves it to gx: a power of two.
    std::uint32_t default_block(std::uint32_t shared_bytes);

    std::uint32_t occupancy(std::uint32_t threads, std::uint32_t shared_bytes);

    /// Checks the amount, and makes the opt-in that the driver wants for a large one.
    void allow_shared(std::uint32_t bytes) {
        if (bytes > allowed_shared_bytes_.load(std::memory_order_acquire)) {
            raise_shared_limit(bytes);
        }
    }

    /// Its __cluster_dims__, or zeros.
    const std::array<std::uint32_t, 3>& cluster() const noexcept { return cluster_; }

    /// Checks that the device has clusters, and makes the opt-in that large ones need.
    void allow_clusters(std::uint64_t blocks);

    /// Warns, once, if lines that the threads print will be lost.
    void check_printing(const std::array<std::uint32_t, 3>& grid, std::uint64_t block_size) {
        if (may_lose_lines_.load(std::memory_order_relaxed)) [[unlikely]] {
            count_lines(grid, block_size);
        }
    }

private:
    void find(const std::string& name);
    std::uint32_t attribute(CUfunction_attribute which) const;
    void raise_shared_limit(std::uint32_t bytes);
    void count_lines(const std::array<std::uint32_t, 3>& grid, std::uint64_t block_size);

    std::shared_ptr<Module> module_;
    Context& context_;
    std::shared_ptr<const Catalog> catalog_;
    const reflect::Signature* signature_ = nullptr;
    CUfunction native_ = nullptr;
    gx_kernel_info info_{};
    std::vector<Pointer> pointers_;
    References::Used references_;
    std::array<std::uint32_t, 3> cluster_{};
    bool has_clusters_ = false;
    std::atomic<bool> allows_large_clusters_ = false;
    std::atomic<bool> may_lose_lines_ = false;
    Reach reach_;
    std::atomic<std::uint32_t> allowed_shared_bytes_ = 0;
    std::atomic<std::uint64_t> last_default_block_ = 0; ///< Shared bytes << 32 | threads.
};

} // namespace gx::core
