#pragma once

#include "compiler/formats/compiled_code.hpp"
#include "platform/library.hpp"

#include <vector>

namespace gx::libraries {

/// One of NVIDIA's libraries, found at run time where NVRTC would be. gx builds without its header.
class OptionalLibrary {
public:
    struct Search {
        const char* title;
        const char* variable;                ///< It names the file or its folder.
        std::vector<std::string> file_names; ///< The best first.
    };

    /// Throws Status::unavailable, listing what was tried.
    OptionalLibrary(const Search& search, compiler::Target target);

    /// Throws Status::unavailable if this release lacks the function.
    template <class Function>
    void find(Function*& entry, const char* name) const {
        entry = reinterpret_cast<Function*>(address_of(name));
    }

private:
    void* address_of(const char* name) const;

    std::optional<platform::Library> library_;
    std::string file_;
};

/// The files of `stem` in CUDA 13 and 12, as far as the target can use them. A library's own
/// version is `lag` behind CUDA's.
std::vector<std::string> toolkit_file_names(const char* stem, int lag, compiler::Target target);

} // namespace gx::libraries
