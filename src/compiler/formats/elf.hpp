#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gx::compiler::elf {

constexpr std::string_view magic = "\177ELF";
constexpr std::uint16_t machine_cuda = 190;

struct Section {
    std::string_view name;
    std::uint32_t type = 0;
    std::uint32_t link = 0;
    std::string_view bytes;
};

struct Symbol {
    std::string_view name;
    bool is_function = false;
    std::uint8_t other = 0;
    const Section* section = nullptr; ///< Null if it is not defined here.
    std::uint64_t size = 0;
};

/// A 64-bit little-endian ELF file, whose views point into its bytes.
struct File {
    bool is_relocatable = false;
    std::uint8_t abi_version = 0;
    std::uint16_t machine = 0;
    std::uint32_t flags = 0;
    std::vector<Section> sections;
};

/// Throws Status::compile unless every table, section, segment and name lies within `bytes`.
File read(std::string_view bytes);

std::vector<Symbol> read_symbols(const File& file);

} // namespace gx::compiler::elf
