#pragma once

#include "compiler/compile.hpp"
#include "gx/gx.h"

namespace gx::capi {

/// gx_compile_options, in the compiler's terms.
struct CompileRequest {
    CompileRequest(const gx_compile_options* given, const compiler::CacheSettings& usual_cache);

    compiler::Options options;
    compiler::CacheSettings cache;
    std::string source_name;
};

platform::Path read_path(const char* path, const char* name = "path");

} // namespace gx::capi
