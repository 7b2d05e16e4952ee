#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "compiler/nvrtc/nvrtc.hpp"

namespace gx::compiler {

/// The second compile, whose DWARF gives the signatures. Its code is thrown away.
class DebugBuild {
public:
    DebugBuild(const Nvrtc& nvrtc, NvrtcJob job) : nvrtc_(nvrtc), job_(std::move(job)) {}

    void run() { output_ = nvrtc_.compile(job_); }

    /// Gives `program`, which was made from `ptx`, full signatures, compiling again for whatever is
    /// in doubt. If that fails, it keeps those of PTX, and its log says so.
    void raise_signatures(std::string_view ptx, bool may_be_aligned, CompiledCode& program);

private:
    const Nvrtc& nvrtc_;
    NvrtcJob job_;
    NvrtcOutput output_;
};

} // namespace gx::compiler
