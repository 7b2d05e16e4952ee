#include "platform/path.hpp"

namespace gx::platform {

bool is_absolute(const Path& path) {
    return path.is_absolute();
}

Path absolute_path(const Path& path) {
    std::error_code error;
    return std::filesystem::absolute(path, error);
}

Path join_paths(const Path& folder, const Path& name) {
    return folder / name;
}

Path normal_path(const Path& path) {
    return path.lexically_normal();
}

} // namespace gx::platform
