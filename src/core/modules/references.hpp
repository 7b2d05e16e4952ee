#pragma once

#include "base/function_ref.hpp"
#include "core/order/resource.hpp"
#include "reflect/signature.hpp"

#include <map>
#include <mutex>

namespace gx::core {

/// What a module's texture and surface references are bound to, which it keeps alive.
class References {
public:
    using Used = std::vector<const reflect::ImageReference*>;

    static Used used_by(const reflect::Signature& kernel, const reflect::Signatures& all);

    /// `write` gives the device the new object, and is told whether another was bound before.
    void bind(const reflect::ImageReference& reference, std::shared_ptr<const Resource> object,
              FunctionRef<void(bool)> write);

    /// Throws Status::state unless each is bound to something that can be used.
    void require_bound(const Used& used, const reflect::Signature& kernel) const;

private:
    std::mutex binding_mutex_; ///< Held while the device is written, which launches need not await.
    mutable std::mutex mutex_;
    std::map<const reflect::ImageReference*, std::shared_ptr<const Resource>> bound_;
};

/// "the texture reference 'image'"
std::string describe_reference(const reflect::ImageReference& reference);

} // namespace gx::core
