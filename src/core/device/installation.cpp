#include "core/device/installation.hpp"

#include "compiler/compile.hpp"
#include "driver/cuda_loader.hpp"
#include "driver/primary_context.hpp"

namespace gx::core {
namespace {

std::string displayed_path(const platform::Path& path) {
    return to_valid_utf8(platform::to_utf8(path));
}

} // namespace

gx_installation Installation::survey() {
    *this = {};
    const std::uint32_t driver_version = survey_driver();
    const std::uint32_t compiler_version = survey_compiler();
    const auto cache = compiler::CacheSettings::from_environment();
    cache_folder_ = displayed_path(cache.folder);
    return {.driver_version = driver_version,
            .compiler_version = compiler_version,
            .architecture_count = static_cast<std::uint32_t>(architectures_.size()),
            .architectures = architectures_.data(),
            .driver_path = driver_path_.c_str(),
            .driver_problem = driver_problem_.c_str(),
            .compiler_path = compiler_path_.c_str(),
            .compiler_problem = compiler_problem_.c_str(),
            .include_folder = include_folder_.c_str(),
            .cache_folder = cache_folder_.c_str(),
            .cache_limit_bytes = cache.most_bytes};
}

std::uint32_t Installation::survey_driver() {
    try {
        const driver::Api& api = driver::cuda_api();
        int version = 0;
        driver::check(api, api.DriverGetVersion(&version), "read the driver's version");
        driver_path_ = to_valid_utf8(api.origin);
        return static_cast<std::uint32_t>(version);
    } catch (const Failure& failure) {
        driver_problem_ = to_valid_utf8(failure.what());
        return 0;
    }
}

std::uint32_t Installation::survey_compiler() {
    try {
        const compiler::CompilerInfo info = compiler::describe_compiler();
        compiler_path_ = displayed_path(info.library);
        include_folder_ = displayed_path(info.include_folder);
        architectures_.assign(info.architectures.begin(), info.architectures.end());
        return static_cast<std::uint32_t>(info.version);
    } catch (const Failure& failure) {
        compiler_problem_ = to_valid_utf8(failure.what());
        return 0;
    }
}

} // namespace gx::core
