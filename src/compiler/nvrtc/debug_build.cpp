#include "compiler/nvrtc/debug_build.hpp"

#include "base/error.hpp"
#include "ptx/parse.hpp"
#include "reflect/from_ptx.hpp"
#include "reflect/probes.hpp"

namespace gx::compiler {
namespace {

/// A chain of unused structs takes a build for each link.
constexpr int most_probe_builds = 16;

std::string_view section_bytes(const ptx::Module& module, std::string_view name) {
    const auto section = module.sections.find(name);
    if (section == module.sections.end()) {
        fail(Status::compile, "the debug build has no ", name, " section");
    }
    const std::vector<std::uint8_t>& bytes = section->second.bytes;
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

reflect::Reflection reflect_build(const ptx::Module& release, const NvrtcOutput& debug) {
    if (!debug.has_succeeded) {
        fail(Status::compile, "the debug build failed:\n", debug.log);
    }
    const ptx::Module module = ptx::parse(debug.ptx, ptx::Bodies::skip);
    return reflect::add_debug_types(reflect::signatures_from_ptx(release),
                                    section_bytes(module, ".debug_abbrev"),
                                    section_bytes(module, ".debug_info"));
}

reflect::Signatures settle_doubts(const Nvrtc& nvrtc, NvrtcJob job, const ptx::Module& release,
                                  reflect::Reflection reflection, reflect::Probes probes) {
    const std::string source = job.source.text;
    bool has_questions = probes.plan(reflection);
    for (int round = 0; has_questions && round < most_probe_builds; ++round) {
        job.source.text = source + probes.source();
        const NvrtcOutput output = nvrtc.compile(job);
        if (output.has_succeeded) {
            reflection = reflect_build(release, output);
            has_questions = probes.plan(reflection);
        } else {
            has_questions = probes.drop_refused(output.log);
            probes.plan(reflection);
        }
    }
    return std::move(reflection.signatures);
}

} // namespace

void DebugBuild::raise_signatures(std::string_view ptx, bool may_be_aligned,
                                  CompiledCode& program) {
    const ptx::Module release = ptx::parse(ptx, ptx::Bodies::skip);
    try {
        program.signatures = settle_doubts(nvrtc_, job_, release, reflect_build(release, output_),
                                           reflect::Probes(may_be_aligned));
    } catch (const Failure& failure) {
        if (failure.status() == Status::out_of_memory) {
            throw;
        }
        program.log += concat("gx: arguments are checked only as far as PTX describes them, since ",
                              to_valid_utf8(failure.what()), '\n');
    }
}

} // namespace gx::compiler
