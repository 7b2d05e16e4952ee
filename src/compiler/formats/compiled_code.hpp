#pragma once

#include "reflect/signature.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace gx::compiler {

enum class ImageKind : std::uint8_t { ptx, cubin, fatbin, object, library };

constexpr std::uint32_t largest_architecture = 100000;

/// Code for the driver to load or link. Every offset inside it lies within `bytes`, and PTX is
/// UTF-8 with no NUL, so `bytes.c_str()` is safe to hand over.
struct Image {
    ImageKind kind = ImageKind::ptx;
    int architecture = 0; ///< 90 for sm_90 or compute_90; 0 where there are several.
    std::string bytes;
};

/// Asks the compiler for the symbol of the kernel that a name expression means. Gives nothing if
/// the source knows no such kernel.
using SymbolFinder = std::function<std::string(const std::string& expression)>;

/// One translation unit, compiled but not loaded: what a .gxm file and a cache entry hold.
struct CompiledCode {
    std::string name;          ///< The source's, for messages.
    std::vector<Image> images; ///< The same code, for different devices.
    reflect::Signatures signatures;
    std::string log;
    bool is_relocatable = false;       ///< It must be linked before it is loaded.
    bool needs_device_runtime = false; ///< It launches child kernels.
    bool is_from_cache = false;
    std::vector<SymbolFinder> symbol_finders; ///< One for each source. They are not saved.
    std::vector<std::string> header_paths;    ///< Where headers were looked for. Nor are these.
};

/// Reads PTX in any common encoding, a cubin, a fatbin, an object file, a static library or a .gxm
/// file. Throws Status::compile for anything else, or anything damaged.
CompiledCode read_program(std::string_view bytes, std::string_view name);

/// The bytes of a .gxm file.
std::string write_module_file(const CompiledCode& program);

/// What code is compiled or chosen for.
struct Target {
    int architecture = 0;
    bool runs_machine_code = false;
    int driver_version = 0; ///< 13000 for a driver that supports CUDA 13.0; 0 if unknown.
};

/// The best image for `target`: a cubin that it runs, else PTX that it can compile. Throws
/// Status::compile, naming both architectures, or Status::unsupported for machine code alone on a
/// device that runs none.
const Image& choose_image(const CompiledCode& program, Target target);

} // namespace gx::compiler
