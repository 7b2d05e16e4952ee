#include "compile_options.hpp"
#include "handles.hpp"
#include "parameters.hpp"

#include "core/modules/kernel.hpp"
#include "core/modules/program.hpp"
#include "core/streams/owed_calls.hpp"
#include "platform/task_thread.hpp"

using namespace gx;
using namespace gx::capi;

namespace {

compiler::CompiledCode compile_for(const core::Context& context, const compiler::Source& source,
                                   const CompileRequest& request) {
    const compiler::Target target = context.target();
    return compiler::compile(source, request.options, {&target, 1}, request.cache);
}

std::shared_ptr<core::Module> load_alone(const std::shared_ptr<core::Context>& context,
                                         compiler::CompiledCode program,
                                         const compiler::CacheSettings& cache) {
    std::vector<compiler::CompiledCode> parts;
    parts.push_back(std::move(program));
    return core::Module::load(context, std::move(parts), cache);
}

std::string_view read_bytes(const void* data, uint64_t bytes, const char* name) {
    const auto text = items(static_cast<const char*>(required(data, name)), bytes, name);
    return {text.data(), text.size()};
}

/// An input that needs no compiling must not make a cached link look fresh.
compiler::CompiledCode precompiled(compiler::CompiledCode program) {
    program.is_from_cache = true;
    return program;
}

compiler::CompiledCode read_input(const core::Context& context, const gx_link_input& input,
                                  std::size_t index, const CompileRequest& request) {
    if (input.kind > GX_INPUT_IMAGE || input.reserved != 0) {
        misuse("input ", index, " has a kind that is not a GX_INPUT_ value.");
    }
    if (input.kind == GX_INPUT_FILE) {
        const platform::Path file = read_path(input.name, "inputs[].name");
        const bool is_source = file.extension() == ".cu" || file.extension() == ".CU";
        return is_source ? compile_for(context, compiler::read_source(file), request)
                         : precompiled(core::read_program_file(file));
    }
    const std::string_view bytes = read_bytes(input.data, input.bytes, "inputs[].data");
    const bool is_source = input.kind == GX_INPUT_SOURCE;
    const std::string name =
        input.name != nullptr ? input.name : concat("input", index, is_source ? ".cu" : "");
    return is_source ? compile_for(context, {name, std::string(bytes)}, request)
                     : precompiled(compiler::read_program(bytes, name));
}

/// A compile on a thread of its own, which reports as a C function's caller would see it.
struct CompileJob {
    std::shared_ptr<core::Context> context;
    CompileRequest request;
    std::function<compiler::Source()> read_source;
    std::unique_ptr<core::OwedCall> call;
    gx_module* out;

    void run() {
        gx_module module = nullptr;
        const gx_status status = create(&module, [&] {
            return load_alone(context, compile_for(*context, read_source(), request),
                              request.cache);
        });
        // The listener may release everything, and expect the device to be closed by then.
        context.reset();
        if (call->begin()) {
            *out = module;
            call->make(status, status != GX_OK ? last_error() : "");
        } else {
            release(module);
        }
    }
};

void start_compile(CompileJob job) {
    platform::start_service_thread(
        [shared = std::make_shared<CompileJob>(std::move(job))] { shared->run(); });
}

std::unique_ptr<core::OwedCall> owe(gx_done_callback callback, void* user_data) {
    return std::make_unique<core::OwedCall>(
        core::Listener{required(callback, "callback"), user_data});
}

} // namespace

gx_status gx_module_compile(gx_context context, const char* source,
                            const gx_compile_options* options, gx_module* out) {
    return create(out, [&] {
        const auto owner = object(context);
        const CompileRequest request(options, owner->cache());
        const compiler::Source text{request.source_name, required(source, "source")};
        return load_alone(owner, compile_for(*owner, text, request), request.cache);
    });
}

gx_status gx_module_compile_file(gx_context context, const char* path,
                                 const gx_compile_options* options, gx_module* out) {
    return create(out, [&] {
        const auto owner = object(context);
        const CompileRequest request(options, owner->cache());
        const compiler::Source file = compiler::read_source(read_path(path));
        return load_alone(owner, compile_for(*owner, file, request), request.cache);
    });
}

gx_status gx_module_compile_bytes(gx_context context, const void* data, uint64_t bytes,
                                  const gx_compile_options* options, gx_module* out) {
    return create(out, [&] {
        const auto owner = object(context);
        const CompileRequest request(options, owner->cache());
        const compiler::Source saved{request.source_name,
                                     std::string(read_bytes(data, bytes, "data"))};
        return load_alone(owner, compile_for(*owner, saved, request), request.cache);
    });
}

gx_status gx_module_compile_async(gx_context context, const void* data, uint64_t bytes,
                                  const gx_compile_options* options, gx_done_callback callback,
                                  void* user_data, gx_module* out) {
    return guarded([&] {
        output(out);
        const auto owner = object(context);
        const CompileRequest request(options, owner->cache());
        compiler::Source saved{request.source_name, std::string(read_bytes(data, bytes, "data"))};
        start_compile({owner, request, [saved = std::move(saved)] { return saved; },
                       owe(callback, user_data), out});
    });
}

gx_status gx_module_compile_file_async(gx_context context, const char* path,
                                       const gx_compile_options* options, gx_done_callback callback,
                                       void* user_data, gx_module* out) {
    return guarded([&] {
        output(out);
        const auto owner = object(context);
        start_compile({owner, CompileRequest(options, owner->cache()),
                       [file = read_path(path)] { return compiler::read_source(file); },
                       owe(callback, user_data), out});
    });
}

gx_status gx_module_load(gx_context context, const void* image, uint64_t bytes, gx_module* out) {
    return create(out, [&] {
        const auto owner = object(context);
        return load_alone(owner,
                          compiler::read_program(read_bytes(image, bytes, "image"), "the image"),
                          owner->cache());
    });
}

gx_status gx_module_load_file(gx_context context, const char* path, gx_module* out) {
    return create(out, [&] {
        const auto owner = object(context);
        return load_alone(owner, core::read_program_file(read_path(path)), owner->cache());
    });
}

gx_status gx_module_link(gx_context context, const gx_link_input* inputs, uint32_t count,
                         const gx_compile_options* options, gx_module* out) {
    return create(out, [&] {
        const auto owner = object(context);
        CompileRequest request(options, owner->cache());
        request.options.is_relocatable = true;
        if (count == 0) {
            misuse("there are no inputs.");
        }
        std::vector<compiler::CompiledCode> parts;
        for (const gx_link_input& input : items(inputs, count, "inputs")) {
            parts.push_back(read_input(*owner, input, parts.size(), request));
            parts.back().is_relocatable = true;
        }
        return core::Module::load(owner, std::move(parts), request.cache);
    });
}

gx_status gx_module_get_info(gx_module module, gx_module_info* out) {
    return answer_struct(out, [&] { return object(module)->info(); });
}

gx_status gx_module_get_kernel(gx_module module, const char* name, gx_kernel* out) {
    return create(out, [&] {
        auto owner = object(module);
        return std::make_shared<core::Kernel>(std::move(owner), required(name, "name"));
    });
}

gx_status gx_module_get_symbol(gx_module module, const char* name, gx_device_ptr* address,
                               uint64_t* bytes) {
    return guarded([&] {
        gx_device_ptr& start = output(address, "address");
        uint64_t& size = output(bytes, "bytes");
        const core::Module::Variable variable = object(module)->variable(required(name, "name"));
        start = variable.address;
        size = variable.bytes;
    });
}

gx_status gx_module_release(gx_module module) {
    return release(module);
}
