#include "core/modules/module.hpp"

#include "core/modules/jit_log.hpp"
#include "core/modules/linker.hpp"
#include "core/modules/newer_code.hpp"
#include "core/modules/program.hpp"
#include "reflect/from_ptx.hpp"

#include <unordered_set>

namespace gx::core {
namespace {

bool needs_linking(const compiler::CompiledCode& program, compiler::Target target) {
    if (is_too_new_to_compile(compiler::choose_image(program, target), target)) {
        return true;
    }
    return program.is_relocatable || std::ranges::any_of(program.images, [](const auto& image) {
               return image.kind == compiler::ImageKind::object ||
                      image.kind == compiler::ImageKind::library;
           });
}

bool is_bare_machine_code(const compiler::CompiledCode& program) {
    return program.signatures.kernels.empty() &&
           std::ranges::count(program.images, compiler::ImageKind::ptx, &compiler::Image::kind) ==
               0;
}

/// Null if there is none that the device could compile.
const compiler::Image* find_ptx(const compiler::CompiledCode& program, compiler::Target target) {
    const auto found = std::ranges::find_if(program.images, [&](const compiler::Image& image) {
        return image.kind == compiler::ImageKind::ptx && image.architecture <= target.architecture;
    });
    return found != program.images.end() ? &*found : nullptr;
}

driver::OwnedModule load_image(const Context& context, const compiler::CompiledCode& program,
                               const compiler::Image& image) {
    const driver::Current current(context.driver());
    JitLog log;
    CUmodule module = nullptr;
    const CUresult result = context.api().ModuleLoadDataEx(
        &module, image.bytes.c_str(), log.count(), log.options(), log.values());
    // Not every GPU takes the cubins of an earlier one of its major version.
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU && image.kind == compiler::ImageKind::cubin) {
        if (const compiler::Image* const ptx = find_ptx(program, context.target())) {
            return load_image(context, program, *ptx);
        }
    }
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_OUT_OF_MEMORY) {
        const compiler::LinkItem item{program.name, image};
        if (const auto advice = newer_code_advice({&item, 1}, context.target()); !advice.empty()) {
            context.driver().raise(result, "load " + program.name, advice);
        }
    }
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU) {
        context.driver().raise(
            result, "load " + program.name,
            concat(" Build it for sm_", context.target().architecture, ", or with PTX."));
    }
    if (result != CUDA_SUCCESS) {
        log.raise(context.driver(), result, "load " + program.name);
    }
    return {context.driver(), module};
}

bool can_list_kernels(const driver::Api& api) {
    return api.ModuleGetFunctionCount && api.ModuleEnumerateFunctions && api.FuncGetName &&
           api.FuncGetParamInfo;
}

void add_sized_kernel(reflect::Signatures& signatures, const driver::Api& api, CUfunction function,
                      const char* symbol) {
    reflect::Signature kernel{
        .symbol = symbol, .name = reflect::plain_name(symbol), .level = reflect::Level::sizes};
    std::size_t offset = 0;
    std::size_t size = 0;
    // The driver gives no count: asking for one parameter too many is how the list ends.
    while (api.FuncGetParamInfo(function, kernel.parameters.size(), &offset, &size) ==
           CUDA_SUCCESS) {
        kernel.parameters.push_back({"", offset, &signatures.add(reflect::opaque_type(size, 1))});
    }
    signatures.kernels.push_back(std::move(kernel));
}

void add_unlisted_kernels(reflect::Signatures& signatures, const Context& context,
                          CUmodule module) {
    const driver::Api& api = context.api();
    const driver::Current current(context.driver());
    const auto check = [&](CUresult result) { context.driver().check(result, "list the kernels"); };
    unsigned count = 0;
    check(api.ModuleGetFunctionCount(&count, module));
    std::vector<CUfunction> functions(count);
    if (count != 0) {
        check(api.ModuleEnumerateFunctions(functions.data(), count, module));
    }
    std::unordered_set<std::string> listed;
    for (const reflect::Signature& kernel : signatures.kernels) {
        listed.insert(kernel.symbol);
    }
    for (CUfunction function : functions) {
        const char* symbol = nullptr;
        check(api.FuncGetName(&symbol, function));
        if (!listed.contains(symbol)) {
            // Under lazy loading, this is what loads it.
            check(api.ModuleGetFunction(&function, module, symbol));
            add_sized_kernel(signatures, api, function, symbol);
        }
    }
}

} // namespace

std::shared_ptr<Module> Module::load(std::shared_ptr<Context> context,
                                     std::vector<compiler::CompiledCode> parts,
                                     const compiler::CacheSettings& cache) {
    const bool has_unlisted_kernels = std::ranges::any_of(parts, is_bare_machine_code);
    compiler::CompiledCode program =
        parts.size() == 1 && !needs_linking(parts.front(), context->target())
            ? std::move(parts.front())
            : link_programs(*context, std::move(parts), cache);
    return std::make_shared<Module>(std::move(context), std::move(program), has_unlisted_kernels);
}

Module::Module(std::shared_ptr<Context> context, compiler::CompiledCode program,
               bool has_unlisted_kernels)
    : context_(std::move(context)),
      native_(load_image(*context_, program, compiler::choose_image(program, context_->target()))),
      log_(std::move(program.log)), is_from_cache_(program.is_from_cache),
      has_unlisted_parts_(has_unlisted_kernels) {
    if (has_unlisted_kernels && can_list_kernels(context_->api())) {
        add_unlisted_kernels(program.signatures, *context_, native_.get());
    } else {
        hides_kernels_ = has_unlisted_kernels;
    }
    catalog_ =
        std::make_shared<Catalog>(std::move(program.signatures), std::move(program.symbol_finders));
}

Module::~Module() {
    context_->device().addresses().erase_all(this);
    context_->device().releases().release(std::move(native_));
}

gx_module_info Module::info() const {
    return describe_code(*catalog_, log_, is_from_cache_);
}

Module::Variable Module::variable(const std::string& name) {
    const driver::Api& api = context_->api();
    const driver::Current current(context_->driver());
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    CUresult result = api.ModuleGetGlobal(&address, &bytes, native(), name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) {
        const std::string& symbol = reflect::find_variable(catalog_->signatures(), name).symbol;
        result = api.ModuleGetGlobal(&address, &bytes, native(), symbol.c_str());
    }
    context_->driver().check(result, "find the variable '", name, "'");
    context_->device().addresses().insert(
        {address, bytes, AddressMap::Kind::variable, shared_from_this()}, this);
    return {address, bytes};
}

} // namespace gx::core
