#pragma once

#include "core/device/context.hpp"

#include <unordered_map>

namespace gx::algorithms {

/// The algorithms' kernels on one device. Each is loaded on first need, and stays with the device.
class KernelCache {
public:
    explicit KernelCache(core::Device& device) : device_(device) {}

    /// A kernel of kernels/built_in.cu.
    CUfunction built_in(const core::Context& context, const std::string& name);

    /// The kernel `run` of a source, which may include the files of kernels/.
    CUfunction compiled(const core::Context& context, const std::string& source);

private:
    struct Entry {
        std::mutex mutex; ///< Held while it compiles, so that other kernels need not wait.
        driver::OwnedModule module;
        CUfunction function = nullptr;
    };

    CUfunction find(const std::string& key, const char* name,
                    FunctionRef<std::string()> make_image);

    core::Device& device_;
    std::mutex mutex_;
    std::unordered_map<std::string, Entry> entries_;
};

} // namespace gx::algorithms
