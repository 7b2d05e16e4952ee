#pragma once

#include "compiler/reader/declarations.hpp"

namespace gx::compiler {

struct Parameter {
    TokenRange tokens;               ///< Without its default value.
    std::optional<std::size_t> name; ///< The place of its name.
    bool has_default = false;
};

std::vector<Parameter> parameters_of(const Code& code, const Declaration& function);

/// Text that is the same for two declarations of one function, if they spell its types alike.
std::string identity_of(const Code& code, const Declaration& function);

} // namespace gx::compiler
