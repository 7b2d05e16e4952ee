#pragma once

#include "gx/gx.h"

#include <string>
#include <vector>

namespace gx::core {

/// What gx finds on this machine, with the text that gx_installation points to.
class Installation {
public:
    gx_installation survey();

private:
    std::uint32_t survey_driver();
    std::uint32_t survey_compiler();

    std::vector<std::uint32_t> architectures_;
    std::string driver_path_;
    std::string driver_problem_;
    std::string compiler_path_;
    std::string compiler_problem_;
    std::string include_folder_;
    std::string cache_folder_;
};

} // namespace gx::core
