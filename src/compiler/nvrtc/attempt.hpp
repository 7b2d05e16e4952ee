#pragma once

#include "compiler/nvrtc/passes.hpp"
#include "compiler/nvrtc/unit.hpp"

namespace gx::compiler {

/// All that one compile works from.
struct Recipe {
    std::string name;
    Flags flags;
    Unit unit;
    std::vector<std::string> instantiations;
    std::vector<Target> targets;
};

/// What NVRTC is given to read.
struct Translation {
    MemoryFile source;
    std::vector<MemoryFile> headers;
    std::vector<std::string> instantiations;
    std::vector<std::string> flags; ///< Beside the user's.
};

/// Tries to build a recipe as it stands at the time.
class Attempt {
public:
    struct Refusal {
        std::size_t pass = 0;
        std::string log;
    };

    Attempt(const Nvrtc& nvrtc, const Toolkit& toolkit, const Recipe& recipe);

    std::span<const Pass> passes() const { return passes_; }
    bool has_toolkit_headers() const { return !toolkit_.include_folder.empty(); }

    /// Where NVRTC finds the headers that it reads itself.
    std::vector<platform::Path> toolkit_folders() const;

    /// Runs NVRTC for the code of each pass and, side by side, for the signatures. There is one
    /// translation for each pass, or one for all. Returns nothing if it does not compile.
    std::optional<CompiledCode> run(std::span<const Translation> translations,
                                    Refusal& refusal) const;

    /// Runs NVRTC for its log or its lowered names, whatever the user's options for warnings are.
    NvrtcOutput ask(const Translation& translation, std::size_t pass) const;

private:
    bool may_be_aligned() const;
    NvrtcJob common_job(const Translation& translation) const;
    NvrtcJob code_job(const Translation& translation, const Pass& pass) const;
    NvrtcJob debug_job(const Translation& translation) const;
    void add_output(CompiledCode& program, const Pass& pass, NvrtcOutput& output) const;
    void require_same_layouts(reflect::Signatures& known, const reflect::Signatures& added,
                              const Pass& pass) const;

    const Nvrtc& nvrtc_;
    const Toolkit& toolkit_;
    const Recipe& recipe_;
    std::vector<Pass> passes_;
};

/// Gives each kernel the name expressions whose lowered name is its symbol.
void add_aliases(reflect::Signatures& signatures, std::span<const std::string> expressions,
                 std::span<const std::string> lowered_names);

/// Removes the name expressions that a failed build's log finds fault with, and returns them.
std::vector<std::string> remove_refused(std::vector<std::string>& expressions,
                                        std::string_view log);

} // namespace gx::compiler
