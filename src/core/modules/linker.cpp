#include "core/modules/linker.hpp"

#include "core/modules/jit_log.hpp"
#include "core/modules/newer_code.hpp"
#include "core/modules/program.hpp"

namespace gx::core {
namespace {

using compiler::CompiledCode;
using compiler::ImageKind;
using compiler::LinkItem;

CUjitInputType input_type(ImageKind kind) {
    switch (kind) {
    case ImageKind::ptx: return CU_JIT_INPUT_PTX;
    case ImageKind::cubin: return CU_JIT_INPUT_CUBIN;
    case ImageKind::fatbin: return CU_JIT_INPUT_FATBINARY;
    case ImageKind::object: return CU_JIT_INPUT_OBJECT;
    default: return CU_JIT_INPUT_LIBRARY;
    }
}

compiler::Image run_linker(const Context& context, std::span<const LinkItem> items,
                           const std::string& name) {
    const driver::Api& api = context.api();
    const driver::Current current(context.driver());
    JitLog log;
    const auto check = [&](CUresult result, const std::string& subject) {
        if (result != CUDA_SUCCESS) {
            log.raise(context.driver(), result, "link " + subject);
        }
    };

    CUlinkState state = nullptr;
    check(api.LinkCreate(log.count(), log.options(), log.values(), &state), name);
    const driver::Owned<CUlinkState, &driver::Api::LinkDestroy> owned(context.driver(), state);
    for (const auto& [item_name, image] : items) {
        const std::size_t terminator = image.kind == ImageKind::ptx ? 1 : 0;
        check(api.LinkAddData(state, input_type(image.kind), const_cast<char*>(image.bytes.c_str()),
                              image.bytes.size() + terminator, item_name.c_str(), 0, nullptr,
                              nullptr),
              item_name);
    }
    void* linked = nullptr;
    std::size_t size = 0;
    check(api.LinkComplete(state, &linked, &size), name);

    const auto* const bytes = static_cast<const char*>(linked);
    const int architecture = context.target().architecture;
    if (api.runs_machine_code) {
        return {ImageKind::cubin, architecture, std::string(bytes, size)};
    }
    return {ImageKind::ptx, architecture, std::string(bytes)};
}

compiler::Image link_items(const Context& context, std::span<const LinkItem> items,
                           const std::string& name) {
    try {
        return run_linker(context, items, name);
    } catch (const Failure& failure) {
        if (failure.status() != Status::compile) {
            throw;
        }
        if (std::optional<compiler::Image> linked = link_newer_code(items, context.target())) {
            return std::move(*linked);
        }
        throw Failure(Status::compile, failure.what() + newer_code_advice(items, context.target()),
                      failure.driver_code());
    }
}

} // namespace

CompiledCode link_programs(const Context& context, std::vector<CompiledCode> parts,
                           const compiler::CacheSettings& cache) {
    std::vector<std::string_view> names;
    names.reserve(parts.size());
    for (const CompiledCode& part : parts) {
        names.push_back(part.name);
    }
    const std::string name = join(names, " + ");
    const compiler::Target target = context.target();
    if (target.runs_machine_code &&
        std::ranges::any_of(parts, &CompiledCode::needs_device_runtime)) {
        parts.push_back(read_program_file(compiler::find_device_runtime(target)));
        parts.back().is_from_cache = true;
    }

    const std::string linker =
        concat("link ", context.api().family, ' ', target.architecture, ' ', target.driver_version);
    std::vector<LinkItem> items;
    std::vector<std::string_view> key = {linker};
    for (const CompiledCode& part : parts) {
        items.push_back({part.name, compiler::choose_image(part, target)});
        key.push_back(items.back().image.bytes);
    }
    CompiledCode linked = compiler::cached(cache, key, [&] {
        CompiledCode made{.name = name};
        made.images.push_back(link_items(context, items, name));
        return made;
    });

    linked.name = name;
    for (CompiledCode& part : parts) {
        reflect::merge(linked.signatures, std::move(part.signatures));
        linked.log += part.log;
        std::ranges::move(part.symbol_finders, std::back_inserter(linked.symbol_finders));
        linked.is_from_cache = linked.is_from_cache && part.is_from_cache;
    }
    return linked;
}

} // namespace gx::core
