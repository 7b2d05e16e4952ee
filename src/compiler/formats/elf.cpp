#include "compiler/formats/elf.hpp"

#include "reflect/byte_reader.hpp"

namespace gx::compiler::elf {
namespace {

using reflect::ByteReader;

constexpr std::uint64_t section_header_bytes = 64;
constexpr std::uint64_t segment_header_bytes = 56;
constexpr std::uint32_t symbol_table = 2;
constexpr std::uint64_t section_is_allocated = 2;

/// Names may share bytes, so without a limit their total could be the square of the file's size.
constexpr std::uint64_t most_name_bytes = 256 << 20;

class NameTable {
public:
    explicit NameTable(std::string_view bytes) : bytes_(bytes) {}

    std::string_view at(std::uint32_t offset) {
        const std::string_view name = ByteReader(bytes_, offset).c_string();
        total_ += name.size();
        if (total_ > most_name_bytes) {
            fail(Status::compile, "its names take more than ", ByteSize{most_name_bytes});
        }
        return name;
    }

private:
    std::string_view bytes_;
    std::uint64_t total_ = 0;
};

struct Table {
    std::uint64_t offset = 0;
    std::uint16_t entry_bytes = 0;
    std::uint16_t count = 0;

    ByteReader open(std::string_view file, std::uint64_t expected_entry_bytes) const {
        if (count != 0 && entry_bytes != expected_entry_bytes) {
            fail(Status::compile, "an ELF table has entries of ", ByteSize{entry_bytes});
        }
        return ByteReader(ByteReader(file, offset).take(count * expected_entry_bytes));
    }
};

/// Besides ELF's NOBITS, an unlinked cubin has its own types for global, local and shared memory.
bool takes_no_room(std::uint32_t type, std::uint64_t flags) {
    const bool is_cuda_memory =
        type == 0x70000007 || type == 0x70000009 || type == 0x7000000A || type == 0x70000015;
    return type == 0 || type == 8 || (is_cuda_memory && (flags & section_is_allocated) != 0);
}

const Section& section_at(const std::vector<Section>& sections, std::uint64_t index) {
    if (index >= sections.size()) {
        fail(Status::compile, "it refers to section ", index, " of ", sections.size());
    }
    return sections[index];
}

std::vector<Section> read_sections(std::string_view file, ByteReader table,
                                   std::uint16_t names_index) {
    std::vector<Section> sections;
    std::vector<std::uint32_t> name_offsets;
    while (!table.at_end()) {
        ByteReader header(table.take(section_header_bytes));
        name_offsets.push_back(header.u32());
        Section& section = sections.emplace_back(Section{.type = header.u32()});
        const std::uint64_t flags = header.u64();
        header.skip(8);
        const std::uint64_t offset = header.u64();
        const std::uint64_t size = header.u64();
        section.link = header.u32();
        if (!takes_no_room(section.type, flags)) {
            section.bytes = ByteReader(file, offset).take(size);
        }
    }
    NameTable names(section_at(sections, names_index).bytes);
    for (std::size_t index = 0; index < sections.size(); ++index) {
        sections[index].name = names.at(name_offsets[index]);
        section_at(sections, sections[index].link);
    }
    return sections;
}

void check_segments(std::string_view file, ByteReader table) {
    while (!table.at_end()) {
        ByteReader header(table.take(segment_header_bytes), 8);
        const std::uint64_t offset = header.u64();
        header.skip(16);
        ByteReader(file, offset).skip(header.u64());
    }
}

} // namespace

File read(std::string_view bytes) {
    ByteReader header(bytes, magic.size());
    if (!bytes.starts_with(magic) || header.u8() != 2 || header.u8() != 1) {
        fail(Status::compile, "it is not a 64-bit little-endian ELF file");
    }
    File file;
    header.skip(2);
    file.abi_version = header.u8();
    header.skip(7);
    file.is_relocatable = header.u16() == 1;
    file.machine = header.u16();
    header.skip(12);
    Table segments{.offset = header.u64()};
    Table sections{.offset = header.u64()};
    file.flags = header.u32();
    header.skip(2);
    for (Table* table : {&segments, &sections}) {
        table->entry_bytes = header.u16();
        table->count = header.u16();
    }
    check_segments(bytes, segments.open(bytes, segment_header_bytes));
    file.sections = read_sections(bytes, sections.open(bytes, section_header_bytes), header.u16());
    return file;
}

std::vector<Symbol> read_symbols(const File& file) {
    constexpr std::uint8_t function_type = 2;
    std::vector<Symbol> symbols;
    for (const Section& section : file.sections) {
        if (section.type != symbol_table || !symbols.empty()) {
            continue;
        }
        NameTable names(file.sections[section.link].bytes);
        for (ByteReader table(section.bytes); !table.at_end();) {
            Symbol& symbol = symbols.emplace_back(Symbol{.name = names.at(table.u32())});
            symbol.is_function = (table.u8() & 0xF) == function_type;
            symbol.other = table.u8();
            const std::uint16_t index = table.u16();
            symbol.section =
                index != 0 && index < file.sections.size() ? &file.sections[index] : nullptr;
            table.skip(8);
            symbol.size = table.u64();
        }
    }
    return symbols;
}

} // namespace gx::compiler::elf
