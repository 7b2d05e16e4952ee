#include "compile_options.hpp"
#include "handles.hpp"
#include "parameters.hpp"

#include "core/modules/program.hpp"

using namespace gx;
using namespace gx::capi;

gx_status gx_program_build(const char* path, const gx_compile_options* options,
                           const uint32_t* architectures, uint32_t count, gx_program* out) {
    return create(out, [&] {
        const CompileRequest request(options, compiler::CacheSettings::from_environment());
        const auto wanted = items(architectures, count, "architectures");
        return std::make_shared<core::Program>(core::Program::build(
            compiler::read_source(read_path(path)), request.options, wanted, request.cache));
    });
}

gx_status gx_program_open(const char* path, gx_program* out) {
    return create(out, [&] {
        return std::make_shared<core::Program>(core::read_program_file(read_path(path)));
    });
}

gx_status gx_program_get_info(gx_program program, gx_module_info* out) {
    return answer_struct(out, [&] { return object(program)->info(); });
}

gx_status gx_program_get_image(gx_program program, const void** image, uint64_t* bytes) {
    return guarded([&] {
        const void*& start = output(image, "image");
        uint64_t& size = output(bytes, "bytes");
        const auto found = object(program);
        start = found->image().data();
        size = found->image().size();
    });
}

gx_status gx_program_release(gx_program program) {
    return release(program);
}
