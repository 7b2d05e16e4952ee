#pragma once

#include "compiler/nvrtc/toolkit.hpp"

#include <memory>

namespace gx::compiler {

/// A file that NVRTC reads from memory.
struct MemoryFile {
    std::string name;
    std::string text;
};

struct NvrtcJob {
    MemoryFile source;
    std::span<const MemoryFile> headers;
    std::span<const std::string> name_expressions;
    std::vector<std::string> flags;
};

struct NvrtcOutput {
    bool has_succeeded = false;
    std::string log; ///< Valid UTF-8.
    std::string ptx;
    std::string cubin;                      ///< Empty for a virtual architecture.
    std::vector<std::string> lowered_names; ///< One for each name expression.
};

/// A loaded NVRTC. Use it only on a platform::LargeStackThread.
class Nvrtc {
public:
    /// Loads each file once. Throws Status::unavailable, with the file and the reason.
    static const Nvrtc& load(const Toolkit& toolkit);

    explicit Nvrtc(const Toolkit& toolkit);
    ~Nvrtc();

    /// 13000 for 13.0.
    int version() const { return version_; }

    /// In rising order.
    const std::vector<int>& architectures() const { return architectures_; }

    /// The file's stamp when it was loaded. It may have been replaced since.
    const std::string& stamp() const { return stamp_; }

    /// Errors in the source are reported in the output, not thrown.
    NvrtcOutput compile(const NvrtcJob& job) const;

private:
    struct Functions;
    class Compilation;

    std::unique_ptr<Functions> functions_;
    std::string stamp_;
    int version_ = 0;
    std::vector<int> architectures_;
};

} // namespace gx::compiler
