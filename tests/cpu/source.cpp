#include "cpu/source.hpp"

#include "compiler/compile.hpp"

#include <map>

namespace gx::testing_cpu {

const std::string& ptx_of(const std::string& file, const std::string& flag) {
    static std::map<std::pair<std::string, std::string>, std::string> known;
    std::string& ptx = known[{file, flag}];
    if (ptx.empty()) {
        compiler::Options options;
        if (flag == "-rdc") {
            options.is_relocatable = true;
        } else if (!flag.empty()) {
            options.flags = {flag};
        }
        const compiler::Target target{.architecture = 75};
        ptx = compiler::compile(compiler::read_source("tests/cpu/kernels/" + file), options,
                                {&target, 1}, compiler::CacheSettings::from_environment())
                  .images.at(0)
                  .bytes;
    }
    return ptx;
}

} // namespace gx::testing_cpu
