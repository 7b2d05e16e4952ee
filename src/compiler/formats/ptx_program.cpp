#include "compiler/formats/ptx_program.hpp"

#include "base/error.hpp"
#include "compiler/formats/cubin.hpp"
#include "ptx/parse.hpp"
#include "reflect/from_ptx.hpp"
#include "reflect/limit_use.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace gx::compiler {
namespace {

/// What the driver itself supplies to a module.
constexpr std::array<std::string_view, 4> system_calls{"vprintf", "malloc", "free", "__assertfail"};

/// The functions and variables that another unit must define.
std::unordered_set<std::string_view> undefined_symbols(const ptx::Module& module) {
    std::unordered_set<std::string_view> symbols;
    for (const ptx::Function& function : module.functions) {
        if (function.linkage == ptx::Linkage::external && !function.is_defined) {
            symbols.insert(function.name);
        }
    }
    for (const ptx::Variable& variable : module.variables) {
        if (variable.linkage == ptx::Linkage::external && variable.space != ptx::Space::shared) {
            symbols.insert(variable.name);
        }
    }
    for (const ptx::Function& function : module.functions) {
        if (function.is_defined) {
            symbols.erase(function.name);
        }
    }
    for (const std::string_view name : system_calls) {
        symbols.erase(name);
    }
    return symbols;
}

} // namespace

CompiledCode program_from_ptx(std::string text) {
    const ptx::Module module = ptx::parse(text, ptx::Bodies::skip);
    if (module.architecture > largest_architecture) {
        fail(Status::compile, "its target, ", module.target, ", is not an architecture");
    }
    const std::unordered_set<std::string_view> undefined = undefined_symbols(module);
    CompiledCode program;
    program.signatures = reflect::signatures_from_ptx(module);
    reflect::find_limit_use(text, program.signatures.kernels);
    program.signatures.references = reflect::find_image_references(module, text);
    program.is_relocatable = !undefined.empty();
    program.needs_device_runtime = std::ranges::any_of(undefined, is_device_runtime_symbol);
    program.images.push_back(
        {ImageKind::ptx, static_cast<int>(module.architecture), std::move(text)});
    return program;
}

} // namespace gx::compiler
