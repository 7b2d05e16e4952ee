#include "algorithms/kernel_cache.hpp"

#include "algorithms/embedded.hpp"
#include "core/modules/jit_log.hpp"

namespace gx::algorithms {
namespace {

constexpr int precompiled_architecture = 75;

std::string text_named(std::span<const EmbeddedPart> parts, std::string_view name) {
    std::string text;
    for (const EmbeddedPart& part : parts) {
        if (part.name == name) {
            text += part.text;
        }
    }
    return text;
}

std::string compile_image(const core::Context& context, const compiler::Source& source) {
    compiler::Options options{.flags = {"-std=c++17"}, .defines = {"NDEBUG"}, .is_own_code = true};
    for (const EmbeddedPart& part : kernel_sources()) {
        const bool is_new = options.headers.empty() || options.headers.back().name != part.name;
        if (is_new && !part.name.empty()) {
            options.headers.push_back(
                {std::string(part.name), text_named(kernel_sources(), part.name), {}});
        }
    }
    const compiler::Target target = context.target();
    const compiler::CompiledCode code =
        compiler::compile(source, options, {&target, 1}, context.cache());
    return compiler::choose_image(code, target).bytes;
}

} // namespace

CUfunction KernelCache::built_in(const core::Context& context, const std::string& name) {
    return find(name, name.c_str(), [&] {
        const std::string kernel = text_named(precompiled_kernels(), name);
        if (kernel.empty() || context.target().architecture < precompiled_architecture) {
            return compile_image(context, {"gx's algorithms", "#include \"built_in.cu\"\n", {}});
        }
        return text_named(precompiled_preamble(), "") + kernel;
    });
}

CUfunction KernelCache::compiled(const core::Context& context, const std::string& source) {
    return find(source, "run",
                [&] { return compile_image(context, {"the expression", source, {}}); });
}

CUfunction KernelCache::find(const std::string& key, const char* name,
                             FunctionRef<std::string()> make_image) {
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    lock.unlock();

    const std::scoped_lock loading(entry.mutex);
    if (entry.function != nullptr) {
        return entry.function;
    }
    const std::string image = make_image();
    const driver::PrimaryContext& driver = device_.driver();
    const driver::Current current(driver);
    core::JitLog log;
    CUmodule module = nullptr;
    const CUresult result = driver.api().ModuleLoadDataEx(&module, image.c_str(), log.count(),
                                                          log.options(), log.values());
    if (result != CUDA_SUCCESS) {
        log.raise(driver, result, "load an algorithm's kernel");
    }
    entry.module = {driver, module};
    driver.check(driver.api().ModuleGetFunction(&entry.function, module, name),
                 "load an algorithm's kernel");
    return entry.function;
}

} // namespace gx::algorithms
