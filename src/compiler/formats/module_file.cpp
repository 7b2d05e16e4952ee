#include "compiler/formats/module_file.hpp"

#include "compiler/formats/byte_writer.hpp"
#include "compiler/formats/containers.hpp"
#include "compiler/formats/elf.hpp"
#include "compiler/formats/hash.hpp"
#include "compiler/formats/reference_codec.hpp"
#include "compiler/formats/signature_codec.hpp"
#include "reflect/byte_reader.hpp"

namespace gx::compiler {
namespace {

constexpr std::uint32_t module_file_version = 1;
constexpr std::uint32_t flag_relocatable = 1;
constexpr std::uint32_t flag_device_runtime = 2;
constexpr std::uint8_t use_of_stack = 1;
constexpr std::uint8_t use_of_heap = 2;
constexpr std::uint8_t use_of_printf = 4;

void write_section(ByteWriter& writer, std::string_view tag, std::string_view content) {
    writer.bytes += tag;
    writer.u64(content.size());
    writer.bytes += content;
}

std::string encode_information(const CompiledCode& program) {
    ByteWriter writer;
    writer.u32((program.is_relocatable ? flag_relocatable : 0) |
               (program.needs_device_runtime ? flag_device_runtime : 0));
    writer.text(program.name);
    writer.text(program.log);
    return std::move(writer.bytes);
}

void decode_information(reflect::ByteReader reader, CompiledCode& program) {
    const std::uint32_t flags = reader.u32();
    program.is_relocatable = (flags & flag_relocatable) != 0;
    program.needs_device_runtime = (flags & flag_device_runtime) != 0;
    program.name = to_valid_utf8(reader.take(reader.u32()));
    program.log = to_valid_utf8(reader.take(reader.u32()));
}

std::string encode_limit_use(const std::vector<reflect::Signature>& kernels) {
    ByteWriter writer;
    for (const reflect::Signature& kernel : kernels) {
        const reflect::LimitUse use = kernel.limit_use;
        writer.u8((use.grows_stack ? use_of_stack : 0) | (use.allocates ? use_of_heap : 0) |
                  (use.prints_in_each_thread ? use_of_printf : 0));
    }
    return std::move(writer.bytes);
}

void decode_limit_use(reflect::ByteReader reader, std::vector<reflect::Signature>& kernels) {
    for (reflect::Signature& kernel : kernels) {
        const std::uint8_t flags = reader.u8();
        kernel.limit_use = {.grows_stack = (flags & use_of_stack) != 0,
                            .allocates = (flags & use_of_heap) != 0,
                            .prints_in_each_thread = (flags & use_of_printf) != 0};
    }
}

std::string encode_image(const Image& image) {
    ByteWriter writer;
    writer.u32(static_cast<std::uint32_t>(image.kind));
    writer.u32(static_cast<std::uint32_t>(image.architecture));
    return writer.bytes + image.bytes;
}

void check_image(ImageKind kind, std::string_view bytes) {
    switch (kind) {
    case ImageKind::ptx:
        if (bytes.find('\0') != bytes.npos || !is_valid_utf8(bytes)) {
            fail(Status::compile, "its PTX is not UTF-8 text");
        }
        break;
    case ImageKind::cubin: elf::read(bytes); break;
    case ImageKind::fatbin: read_fatbin(bytes); break;
    case ImageKind::object: check_object(bytes); break;
    case ImageKind::library: check_archive(bytes); break;
    }
}

/// An image of a kind that a later version added is passed over, like an unknown section.
void decode_image(reflect::ByteReader reader, CompiledCode& program) {
    const std::uint32_t kind = reader.u32();
    const std::uint32_t architecture = reader.u32();
    if (architecture > largest_architecture) {
        fail(Status::compile, "it has code for the impossible architecture ", architecture);
    }
    if (kind <= static_cast<std::uint32_t>(ImageKind::library)) {
        const std::string_view bytes = reader.take(reader.remaining());
        check_image(static_cast<ImageKind>(kind), bytes);
        program.images.push_back(
            {static_cast<ImageKind>(kind), static_cast<int>(architecture), std::string(bytes)});
    }
}

std::string_view unseal(std::string_view bytes) {
    reflect::ByteReader reader(bytes);
    if (reader.take(module_file_magic.size()) != module_file_magic) {
        fail(Status::compile, "it does not start as a module file does");
    }
    if (const std::uint64_t version = reader.u64(); version != module_file_version) {
        fail(Status::compile, "it has format version ", version, ", and this gx reads version ",
             module_file_version);
    }
    const std::uint64_t length = reader.u64();
    const std::uint64_t expected = reader.u64();
    const std::string_view sections = reader.take(length);
    if (checksum(sections) != expected) {
        fail(Status::compile, "its checksum does not match its contents");
    }
    return sections;
}

} // namespace

std::string seal_module_file(std::string_view sections) {
    ByteWriter writer{std::string(module_file_magic)};
    writer.u64(module_file_version);
    writer.u64(sections.size());
    writer.u64(checksum(sections));
    writer.bytes += sections;
    return std::move(writer.bytes);
}

std::string write_module_file(const CompiledCode& program) {
    ByteWriter sections;
    write_section(sections, "INFO", encode_information(program));
    const auto [signatures, details] = encode_signatures(program.signatures);
    if (!details.empty()) {
        write_section(sections, "TYPS", details);
    }
    write_section(sections, "SIGS", signatures);
    if (const std::string uses = encode_limit_use(program.signatures.kernels);
        uses.find_first_not_of('\0') != uses.npos) {
        write_section(sections, "USES", uses);
    }
    if (!program.signatures.references.empty()) {
        write_section(sections, "REFS", encode_references(program.signatures.references));
    }
    for (const Image& image : program.images) {
        write_section(sections, "CODE", encode_image(image));
    }
    return seal_module_file(sections.bytes);
}

CompiledCode read_module_file(std::string_view bytes) {
    CompiledCode program;
    std::string_view details;
    for (reflect::ByteReader reader(unseal(bytes)); !reader.at_end();) {
        const std::string_view tag = reader.take(4);
        const std::string_view content = reader.take(reader.u64());
        if (tag == "INFO") {
            decode_information(reflect::ByteReader(content), program);
        } else if (tag == "TYPS") {
            details = content;
        } else if (tag == "SIGS") {
            program.signatures = decode_signatures({content, details});
        } else if (tag == "USES") {
            decode_limit_use(reflect::ByteReader(content), program.signatures.kernels);
        } else if (tag == "REFS") {
            program.signatures.references = decode_references(content);
        } else if (tag == "CODE") {
            decode_image(reflect::ByteReader(content), program);
        }
    }
    if (program.images.empty()) {
        fail(Status::compile, "it holds no code");
    }
    return program;
}

} // namespace gx::compiler
