#include "compiler/formats/containers.hpp"

#include "compiler/formats/elf.hpp"
#include "reflect/byte_reader.hpp"

#include <charconv>

namespace gx::compiler {
namespace {

void check_coff(std::string_view bytes) {
    constexpr std::uint64_t symbol_bytes = 18;
    constexpr std::uint64_t section_header_bytes = 40;
    reflect::ByteReader header(bytes, coff_magic.size());
    const std::uint16_t sections = header.u16();
    header.skip(4);
    reflect::ByteReader symbols(bytes, header.u32());
    symbols.skip(header.u32() * symbol_bytes);
    header.skip(std::uint64_t{2} + header.u16());
    for (unsigned index = 0; index < sections; ++index) {
        reflect::ByteReader section(header.take(section_header_bytes), 16);
        const std::uint32_t size = section.u32();
        if (const std::uint32_t offset = section.u32(); offset != 0) {
            reflect::ByteReader(bytes, offset).skip(size);
        }
    }
}

} // namespace

std::vector<std::string_view> read_fatbin(std::string_view bytes) {
    constexpr std::uint64_t least_header_bytes = 16;
    constexpr std::uint64_t least_entry_header_bytes = 64;
    reflect::ByteReader header(bytes, fatbin_magic.size() + 2);
    const std::uint16_t header_bytes = header.u16();
    reflect::ByteReader entries(reflect::ByteReader(bytes, header_bytes).take(header.u64()));
    if (!bytes.starts_with(fatbin_magic) || header_bytes < least_header_bytes || entries.at_end()) {
        fail(Status::compile, "the fatbin holds no code");
    }
    std::vector<std::string_view> cubins;
    while (!entries.at_end()) {
        reflect::ByteReader entry = entries;
        entry.skip(4);
        const std::uint32_t entry_header_bytes = entry.u32();
        const std::uint64_t payload_bytes = entry.u64();
        const std::uint32_t compressed_bytes = entry.u32();
        if (entry_header_bytes < least_entry_header_bytes || compressed_bytes > payload_bytes) {
            fail(Status::compile, "an entry of the fatbin has impossible sizes");
        }
        entries.skip(entry_header_bytes);
        const std::string_view payload = entries.take(payload_bytes);
        if (compressed_bytes == 0 && payload.starts_with(elf::magic)) {
            elf::read(payload);
            cubins.push_back(payload);
        }
    }
    return cubins;
}

void check_object(std::string_view bytes) {
    if (bytes.starts_with(coff_magic)) {
        check_coff(bytes);
    } else if (!elf::read(bytes).is_relocatable) {
        fail(Status::compile, "it is a program or a shared library for the host");
    }
}

void check_archive(std::string_view bytes) {
    constexpr std::uint64_t member_header_bytes = 60;
    reflect::ByteReader reader(bytes, archive_magic.size());
    while (!reader.at_end()) {
        const std::string_view digits = reader.take(member_header_bytes).substr(48, 10);
        std::uint64_t size = 0;
        if (std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc()) {
            fail(Status::compile, "a member of the library has no size");
        }
        if (const std::string_view member = reader.take(size); member.starts_with(elf::magic)) {
            elf::read(member);
        }
        reader.skip(reader.at_end() ? 0 : size % 2);
    }
}

} // namespace gx::compiler
