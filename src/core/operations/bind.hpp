#pragma once

#include "core/images/texture.hpp"
#include "core/modules/module.hpp"

namespace gx::core {

/// Binds a texture or a surface to the module's reference of that name. Kernels that are queued
/// still get what was bound before, so this waits for them.
void bind_reference(Module& module, const std::string& name,
                    const std::shared_ptr<const SampledObject>& object);

} // namespace gx::core
