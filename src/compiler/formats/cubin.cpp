#include "compiler/formats/cubin.hpp"

#include "reflect/byte_reader.hpp"
#include "reflect/from_ptx.hpp"

#include <map>
#include <unordered_map>

namespace gx::compiler {
namespace {

constexpr std::uint8_t symbol_is_entry = 0x10;

/// The attributes in a kernel's .nv.info section that describe its parameters.
enum class InfoAttribute : std::uint8_t {
    parameter = 0x17,
    parameter_block_size = 0x19,
    large_parameter = 0x45,
};

struct ParameterPlace {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

struct ParameterBlock {
    std::map<std::uint16_t, ParameterPlace> places; ///< By position in the parameter list.
    std::uint64_t size = 0;

    /// NVIDIA does not document the attributes, so they are believed only if they add up.
    bool is_consistent() const {
        std::uint64_t end = 0;
        std::size_t expected = 0;
        for (const auto& [position, place] : places) {
            if (position != expected++ || place.offset < end || place.size == 0) {
                return false;
            }
            end = place.offset + place.size;
        }
        return end == size;
    }
};

ParameterBlock read_parameter_block(std::string_view info) {
    constexpr std::uint8_t format_with_data = 4;
    ParameterBlock block;
    for (reflect::ByteReader reader(info); !reader.at_end();) {
        const std::uint8_t format = reader.u8();
        const InfoAttribute attribute{reader.u8()};
        const std::uint16_t value = reader.u16();
        reflect::ByteReader data(reader.take(format == format_with_data ? value : 0));
        const bool is_large = attribute == InfoAttribute::large_parameter;
        if (attribute == InfoAttribute::parameter_block_size) {
            block.size = value;
        } else if (attribute == InfoAttribute::parameter || is_large) {
            data.skip(4);
            ParameterPlace& place = block.places[data.u16()];
            place.offset = data.u16();
            place.size = is_large ? data.u16() : data.u32() >> 18;
        }
    }
    return block;
}

void add_parameters(reflect::Signature& kernel, std::string_view info, reflect::Signatures& owner) {
    const ParameterBlock block = read_parameter_block(info);
    if (!block.is_consistent()) {
        return;
    }
    kernel.level = reflect::Level::sizes;
    for (const auto& [position, place] : block.places) {
        kernel.parameters.push_back(
            {.offset = place.offset, .type = &owner.add(reflect::opaque_type(place.size, 1))});
    }
}

bool is_variable_symbol(const elf::Symbol& symbol) {
    const std::string_view section = symbol.section->name;
    return !symbol.is_function && symbol.size != 0 && !symbol.name.starts_with('$') &&
           (section.starts_with(".nv.global") || section == ".nv.constant3");
}

} // namespace

int cubin_architecture(const elf::File& cubin) {
    return static_cast<int>((cubin.abi_version < 8 ? cubin.flags : cubin.flags >> 8) & 0xFF);
}

void describe_cubin(const elf::File& cubin, CompiledCode& program) {
    std::unordered_map<std::string_view, std::string_view> sections;
    for (const elf::Section& section : cubin.sections) {
        sections.emplace(section.name, section.bytes);
    }
    reflect::Signatures& signatures = program.signatures;
    program.is_relocatable = cubin.is_relocatable;
    for (const elf::Symbol& symbol : elf::read_symbols(cubin)) {
        const std::string name(symbol.name);
        if (symbol.section == nullptr) {
            program.needs_device_runtime |= cubin.is_relocatable && is_device_runtime_symbol(name);
        } else if (symbol.is_function && (symbol.other & symbol_is_entry) != 0) {
            signatures.kernels.push_back({.symbol = name, .name = reflect::plain_name(name)});
            if (const auto info = sections.extract(".nv.info." + name)) {
                add_parameters(signatures.kernels.back(), info.mapped(), signatures);
            }
        } else if (is_variable_symbol(symbol)) {
            signatures.variables.push_back({name, reflect::plain_name(name)});
        }
    }
}

bool is_device_runtime_symbol(std::string_view symbol) {
    const bool is_api_name =
        symbol.starts_with("cuda") && symbol.size() > 4 && symbol[4] >= 'A' && symbol[4] <= 'Z';
    return is_api_name || symbol.starts_with("__cudaCDP");
}

} // namespace gx::compiler
