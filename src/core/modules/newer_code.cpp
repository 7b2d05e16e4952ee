#include "core/modules/newer_code.hpp"

#include "base/text.hpp"
#include "compiler/formats/release.hpp"
#include "platform/toolkit_layout.hpp"

#include <algorithm>

namespace gx::core {
namespace {

int newest_release(std::span<const compiler::LinkItem> items) {
    int newest = 0;
    for (const compiler::LinkItem& item : items) {
        newest = std::max(newest, compiler::release_of(item.image));
    }
    return newest;
}

bool is_newer(int release, compiler::Target target) {
    return target.runs_machine_code && target.driver_version != 0 &&
           release > target.driver_version;
}

bool is_newer_in_minor_version(int release, compiler::Target target) {
    return is_newer(release, target) && release / 1000 == target.driver_version / 1000;
}

} // namespace

bool is_too_new_to_compile(const compiler::Image& image, compiler::Target target) {
    return target.runs_machine_code && image.kind == compiler::ImageKind::ptx &&
           is_newer_in_minor_version(compiler::release_of(image), target);
}

std::string newer_code_advice(std::span<const compiler::LinkItem> items, compiler::Target target) {
    const int release = newest_release(items);
    if (!is_newer(release, target)) {
        return "";
    }
    const std::string code = compiler::release_name(release);
    const std::string driver = compiler::release_name(target.driver_version);
    std::string advice =
        concat("\nThe code is from the compiler of CUDA ", code, ", and the driver is for CUDA ",
               driver, ". Update the driver, or compile with the NVRTC of CUDA ", driver,
               " or earlier, which GX_NVRTC chooses.");
    if (is_newer_in_minor_version(release, target)) {
        advice += concat(" Or put CUDA ", code, "'s ", platform::jit_link_file_name(release / 1000),
                         " beside NVRTC or the program, and gx will link with that.");
    }
    return advice;
}

std::optional<compiler::Image> link_newer_code(std::span<const compiler::LinkItem> items,
                                               compiler::Target target) {
    const int release = newest_release(items);
    if (!is_newer_in_minor_version(release, target)) {
        return std::nullopt;
    }
    return compiler::link_with_toolkit(items, target.architecture, release);
}

} // namespace gx::core
