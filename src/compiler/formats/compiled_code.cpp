#include "compiler/formats/compiled_code.hpp"

#include "base/error.hpp"
#include "compiler/formats/containers.hpp"
#include "compiler/formats/cubin.hpp"
#include "compiler/formats/module_file.hpp"
#include "compiler/formats/ptx_program.hpp"
#include "compiler/source/decode.hpp"
#include "ptx/parse.hpp"
#include "reflect/validate.hpp"

namespace gx::compiler {
namespace {

CompiledCode read_link_input(ImageKind kind, std::string_view bytes) {
    if (kind == ImageKind::library) {
        check_archive(bytes);
    } else {
        check_object(bytes);
    }
    CompiledCode program;
    program.is_relocatable = true;
    program.images.push_back({kind, 0, std::string(bytes)});
    return program;
}

CompiledCode read_elf_program(std::string_view bytes) {
    const elf::File file = elf::read(bytes);
    if (file.machine != elf::machine_cuda) {
        return read_link_input(ImageKind::object, bytes);
    }
    CompiledCode program;
    describe_cubin(file, program);
    program.images.push_back({ImageKind::cubin, cubin_architecture(file), std::string(bytes)});
    return program;
}

CompiledCode read_fatbin_program(std::string_view bytes) {
    CompiledCode program;
    if (const auto cubins = read_fatbin(bytes); !cubins.empty()) {
        describe_cubin(elf::read(cubins.front()), program);
    }
    program.images.push_back({ImageKind::fatbin, 0, std::string(bytes)});
    return program;
}

CompiledCode read_binary_program(std::string_view bytes) {
    if (bytes.starts_with(module_file_magic.substr(0, 4))) {
        return read_module_file(bytes);
    }
    if (bytes.starts_with(elf::magic)) {
        return read_elf_program(bytes);
    }
    if (bytes.starts_with(fatbin_magic)) {
        return read_fatbin_program(bytes);
    }
    const bool is_library = bytes.starts_with(archive_magic);
    return read_link_input(is_library ? ImageKind::library : ImageKind::object, bytes);
}

bool is_binary_program(std::string_view bytes) {
    return bytes.starts_with(module_file_magic.substr(0, 4)) || bytes.starts_with(elf::magic) ||
           bytes.starts_with(fatbin_magic) || bytes.starts_with(archive_magic) ||
           bytes.starts_with(coff_magic);
}

/// The text of a PTX file. Anything else gets a message that says what can be loaded.
std::string require_ptx(std::string_view bytes, const std::string& name) {
    std::string text;
    try {
        text = decode_text(bytes, name);
    } catch (const Failure&) {
        if (bytes.substr(0, bytes.find('\0')).find(".version") != bytes.npos) {
            throw;
        }
    }
    if (text.find(".version") == text.npos || text.find(".target") == text.npos) {
        const bool is_source = text.find("__global__") != text.npos;
        fail(Status::compile, "Cannot load ", name, ": ",
             bytes.empty() ? "it is empty. It must be" : "it is not",
             " PTX, a cubin, a fatbin, an object file, a static library or a .gxm file.",
             is_source ? " It looks like CUDA C++, which is compiled rather than loaded." : "");
    }
    return text;
}

/// Higher is better, and 0 means that `target` cannot use the image.
int suitability(const Image& image, Target target) {
    constexpr int tier = 1 << 20;
    const bool is_old_enough = image.architecture <= target.architecture;
    if (image.kind == ImageKind::ptx) {
        return is_old_enough ? tier + image.architecture : 0;
    }
    if (!target.runs_machine_code) {
        return 0;
    }
    if (image.kind != ImageKind::cubin) {
        return 2 * tier;
    }
    const bool is_same_family = image.architecture / 10 == target.architecture / 10;
    return is_same_family && is_old_enough ? 3 * tier + image.architecture : 0;
}

std::string describe_image(const Image& image) {
    switch (image.kind) {
    case ImageKind::ptx: return concat("PTX for compute_", image.architecture);
    case ImageKind::cubin: return concat("a cubin for sm_", image.architecture);
    case ImageKind::fatbin: return "a fatbin";
    case ImageKind::object: return "an object file";
    default: return "a static library";
    }
}

[[noreturn]] void fail_without_image(const CompiledCode& program, Target target) {
    std::vector<std::string> held;
    bool has_ptx = false;
    for (const Image& image : program.images) {
        held.push_back(describe_image(image));
        has_ptx = has_ptx || image.kind == ImageKind::ptx;
    }
    if (!target.runs_machine_code && !has_ptx) {
        fail(Status::unsupported, "Cannot load ", program.name, ": it holds ", join(held, " and "),
             ", and this device runs only PTX. Load PTX or a .gxm file, or compile the source.");
    }
    fail(Status::compile, "Cannot load ", program.name, ": it holds ", join(held, " and "),
         ", and the device is sm_", target.architecture, ". Build it for sm_", target.architecture,
         ", or with PTX for compute_", target.architecture, " or lower.");
}

} // namespace

CompiledCode read_program(std::string_view bytes, std::string_view name) {
    const std::string label = to_valid_utf8(name);
    const bool is_binary = is_binary_program(bytes);
    if (!is_binary && bytes.size() > ptx::max_text_bytes) {
        fail(Status::compile, "Cannot load ", label, ": PTX may have at most ",
             ByteSize{ptx::max_text_bytes}, ".");
    }
    std::string text = is_binary ? "" : require_ptx(bytes, label);
    try {
        CompiledCode program =
            is_binary ? read_binary_program(bytes) : program_from_ptx(std::move(text));
        reflect::validate(program.signatures);
        program.name = program.name.empty() ? label : program.name;
        return program;
    } catch (const Failure& failure) {
        fail(Status::compile, "Cannot load ", label, ": ", to_valid_utf8(failure.what()),
             is_binary ? ". Build the file again, or copy it again as binary data." : "");
    }
}

const Image& choose_image(const CompiledCode& program, Target target) {
    const Image* best = nullptr;
    for (const Image& image : program.images) {
        if (suitability(image, target) > (best == nullptr ? 0 : suitability(*best, target))) {
            best = &image;
        }
    }
    if (best == nullptr) {
        fail_without_image(program, target);
    }
    return *best;
}

} // namespace gx::compiler
