#include "info.hpp"

#include "json.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace gx::command {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

/// Empty for 0, which stands for something missing.
std::string version_text(std::uint32_t version) {
    return version == 0
               ? ""
               : std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::vector<std::uint32_t> architectures_of(const gx_installation& found) {
    return {found.architectures, found.architectures + found.architecture_count};
}

void print_indented(const std::string& text, std::ostream& out) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        out << "  " << line << '\n';
    }
}

void print_component(const char* name, std::uint32_t version, const char* path, const char* problem,
                     std::ostream& out) {
    out << '\n' << name << ": " << (version == 0 ? "missing" : version_text(version)) << '\n';
    print_indented(path, out);
    print_indented(problem, out);
}

void print_device(const gx_device_info& device, std::ostream& out) {
    out << "  " << std::left << std::setw(8) << device.id << device.name << ", sm_"
        << device.architecture << ", " << device.multiprocessors << " multiprocessors, "
        << device.total_bytes / mebibyte << " MiB\n";
}

void print_compiler(const gx_installation& found, std::ostream& out) {
    print_component("NVRTC", found.compiler_version, found.compiler_path, found.compiler_problem,
                    out);
    if (found.compiler_version == 0) {
        return;
    }
    out << "  Architectures:";
    for (const std::uint32_t architecture : architectures_of(found)) {
        out << ' ' << architecture;
    }
    out << "\n  Toolkit headers: "
        << (*found.include_folder != '\0'
                ? found.include_folder
                : "missing. To include cuda_fp16.h, CUB and the like, install the CUDA toolkit.")
        << '\n';
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json component_json(std::uint32_t version, const char* path, const char* problem) {
    return {{"version", text_or_null(version_text(version))},
            {"path", text_or_null(path)},
            {"problem", text_or_null(problem)}};
}

Json device_json(const gx_device_info& device) {
    return {{"id", device.id},
            {"name", device.name},
            {"is_gpu", device.is_gpu != 0},
            {"architecture", device.architecture},
            {"total_bytes", device.total_bytes},
            {"multiprocessors", device.multiprocessors},
            {"warp_size", device.warp_size},
            {"max_threads_per_block", device.max_threads_per_block},
            {"max_block", device.max_block},
            {"max_grid", device.max_grid},
            {"max_shared_bytes", device.max_shared_bytes}};
}

} // namespace

void print_info(const gx_installation& found, std::span<const gx_device_info> devices,
                std::ostream& out) {
    out << "gx " << gx_version() << ", ABI " << gx_abi_version() << "\n\nDevices:\n";
    for (const gx_device_info& device : devices) {
        print_device(device, out);
    }
    if (devices.empty()) {
        out << "  There is no GPU, and this build of gx has no CPU device.\n";
    } else if (std::ranges::none_of(devices, &gx_device_info::is_gpu)) {
        out << "  There is no GPU. To run kernels on the CPU device, set GX_DEVICE=cpu.\n";
    }
    print_component("Driver", found.driver_version, found.driver_path, found.driver_problem, out);
    if (found.driver_version == 0) {
        out << "  To use a GPU, install NVIDIA's driver for CUDA 12 or later.\n";
    }
    print_compiler(found, out);
    if (*found.cache_folder == '\0') {
        out << "\nCache: off\n  To use one, set GX_CACHE_DIR and leave GX_CACHE unset.\n";
    } else {
        out << "\nCache: up to " << found.cache_limit_bytes / mebibyte << " MiB\n  "
            << found.cache_folder << '\n';
    }
}

void print_info_json(const gx_installation& found, std::span<const gx_device_info> devices,
                     std::ostream& out) {
    Json document = {
        {"version", gx_version()},
        {"abi_version", gx_abi_version()},
        {"devices", Json::array()},
        {"driver", component_json(found.driver_version, found.driver_path, found.driver_problem)},
        {"nvrtc",
         component_json(found.compiler_version, found.compiler_path, found.compiler_problem)},
        {"cache",
         {{"folder", text_or_null(found.cache_folder)}, {"limit_bytes", found.cache_limit_bytes}}}};
    for (const gx_device_info& device : devices) {
        document["devices"].push_back(device_json(device));
    }
    document["nvrtc"]["architectures"] = architectures_of(found);
    document["nvrtc"]["include_folder"] = text_or_null(found.include_folder);
    print_json(document, out);
}

} // namespace gx::command
