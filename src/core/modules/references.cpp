#include "core/modules/references.hpp"

#include "base/error.hpp"

namespace gx::core {

References::Used References::used_by(const reflect::Signature& kernel,
                                     const reflect::Signatures& all) {
    Used used;
    for (const reflect::ImageReference& reference : all.references) {
        if (std::ranges::count(reference.kernels, kernel.symbol) != 0) {
            used.push_back(&reference);
        }
    }
    return used;
}

void References::bind(const reflect::ImageReference& reference,
                      std::shared_ptr<const Resource> object, FunctionRef<void(bool)> write) {
    const std::lock_guard binding(binding_mutex_);
    std::unique_lock lock(mutex_);
    std::shared_ptr<const Resource>& slot = bound_[&reference];
    if (slot != object) {
        lock.unlock();
        write(slot != nullptr);
        lock.lock();
        slot.swap(object);
    }
}

void References::require_bound(const Used& used, const reflect::Signature& kernel) const {
    const std::lock_guard lock(mutex_);
    for (const reflect::ImageReference* reference : used) {
        const auto found = bound_.find(reference);
        if (found == bound_.end() || !found->second) {
            fail(Status::state, "The kernel '", kernel.name, "' uses ",
                 describe_reference(*reference), ", which is not bound. Bind a ",
                 reference->is_surface ? "surface" : "texture", " to that name in its module.");
        }
        if (!found->second->is_usable()) {
            fail(Status::state, "The kernel '", kernel.name, "' uses ",
                 describe_reference(*reference),
                 ", whose memory has been unmapped or released. Bind another.");
        }
    }
}

std::string describe_reference(const reflect::ImageReference& reference) {
    return concat(reference.is_surface ? "the surface" : "the texture", " reference '",
                  reference.name, "'");
}

} // namespace gx::core
