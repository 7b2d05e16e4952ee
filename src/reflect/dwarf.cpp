#include "reflect/dwarf.hpp"

#include "reflect/byte_reader.hpp"

#include <algorithm>
#include <unordered_map>

namespace gx::reflect::dwarf {
namespace {

constexpr std::size_t most_attributes = 64;
constexpr std::uint8_t op_plus_uconst = 0x23;

enum class Attribute : std::uint64_t {
    name = 0x03,
    byte_size = 0x0B,
    bit_offset = 0x0C,
    bit_size = 0x0D,
    const_value = 0x1C,
    upper_bound = 0x2F,
    count = 0x37,
    data_member_location = 0x38,
    encoding = 0x3E,
    type = 0x49,
    linkage_name = 0x6E,
    mips_linkage_name = 0x2007,
};

enum class Form : std::uint64_t {
    addr = 0x01,
    block2 = 0x03,
    block4 = 0x04,
    data2 = 0x05,
    data4 = 0x06,
    data8 = 0x07,
    string = 0x08,
    block = 0x09,
    block1 = 0x0A,
    data1 = 0x0B,
    flag = 0x0C,
    sdata = 0x0D,
    udata = 0x0F,
    ref4 = 0x13,
    sec_offset = 0x17,
    exprloc = 0x18,
    flag_present = 0x19,
};

struct Abbreviation {
    Tag tag{};
    bool has_children = false;
    std::vector<std::pair<Attribute, Form>> attributes;
};

using Abbreviations = std::unordered_map<std::uint64_t, Abbreviation>;

struct Value {
    std::uint64_t number = 0;
    std::string_view bytes; ///< A string or a block.
};

std::uint64_t read_leb128(ByteReader& reader, bool is_signed = false) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const std::uint8_t byte = reader.u8();
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) {
            const bool is_negative = is_signed && byte >= 0x40 && shift + 7 < 64;
            return is_negative ? value | ~std::uint64_t{0} << (shift + 7) : value;
        }
    }
    fail(Status::compile, "a DWARF number is longer than 64 bits");
}

Abbreviations read_abbreviations(ByteReader reader) {
    Abbreviations table;
    while (const std::uint64_t code = read_leb128(reader)) {
        Abbreviation& abbreviation = table[code];
        abbreviation.tag = Tag{read_leb128(reader)};
        abbreviation.has_children = reader.u8() != 0;
        while (const std::uint64_t attribute = read_leb128(reader)) {
            abbreviation.attributes.emplace_back(Attribute{attribute}, Form{read_leb128(reader)});
        }
        read_leb128(reader);
        if (abbreviation.attributes.size() > most_attributes) {
            fail(Status::compile, "a DWARF entry has more than ", most_attributes, " attributes");
        }
    }
    return table;
}

Value read_value(ByteReader& reader, Form form) {
    switch (form) {
    case Form::flag_present: return {1};
    case Form::flag:
    case Form::data1: return {reader.u8()};
    case Form::data2: return {reader.u16()};
    case Form::ref4:
    case Form::sec_offset:
    case Form::data4: return {reader.u32()};
    case Form::addr:
    case Form::data8: return {reader.u64()};
    case Form::sdata: return {read_leb128(reader, true)};
    case Form::udata: return {read_leb128(reader)};
    case Form::string: return {.bytes = reader.c_string()};
    case Form::block1: return {.bytes = reader.take(reader.u8())};
    case Form::block2: return {.bytes = reader.take(reader.u16())};
    case Form::block4: return {.bytes = reader.take(reader.u32())};
    case Form::exprloc:
    case Form::block: return {.bytes = reader.take(read_leb128(reader))};
    }
    fail(Status::compile, "the DWARF form ", static_cast<std::uint64_t>(form), " is not known");
}

std::uint64_t member_offset(const Value& location) {
    if (location.bytes.empty()) {
        return location.number;
    }
    ByteReader expression(location.bytes);
    if (expression.u8() != op_plus_uconst) {
        fail(Status::compile, "a DWARF member has no constant offset");
    }
    return read_leb128(expression);
}

void set_attribute(Entry& entry, Attribute attribute, const Value& value) {
    switch (attribute) {
    case Attribute::name: entry.name = value.bytes; break;
    case Attribute::mips_linkage_name:
    case Attribute::linkage_name: entry.linkage_name = value.bytes; break;
    case Attribute::byte_size: entry.size = value.number; break;
    case Attribute::bit_offset: entry.bits_above = value.number; break;
    case Attribute::bit_size: entry.bit_count = value.number; break;
    case Attribute::const_value: entry.value = static_cast<std::int64_t>(value.number); break;
    case Attribute::upper_bound: entry.count = value.number + 1; break;
    case Attribute::count: entry.count = value.number; break;
    case Attribute::data_member_location: entry.offset = member_offset(value); break;
    case Attribute::encoding: entry.encoding = value.number; break;
    default: break;
    }
}

/// Reads the one compilation unit that a PTX module has.
class UnitReader {
public:
    UnitReader(std::string_view abbreviations, std::string_view info)
        : reader_(info.substr(0, std::uint64_t{4} + ByteReader(info).u32()), 4) {
        const std::uint16_t version = reader_.u16();
        table_ = read_abbreviations(ByteReader(abbreviations, reader_.u32()));
        if (version < 2 || version > 4 || reader_.u8() != 8) {
            fail(Status::compile, "it is not 64-bit code with DWARF 2 to 4");
        }
    }

    std::vector<Entry> read() {
        while (!reader_.at_end()) {
            const std::uint64_t position = reader_.position();
            if (const std::uint64_t code = read_leb128(reader_)) {
                read_entry(position, code);
            } else if (!open_.empty()) {
                open_.pop_back();
            }
        }
        link();
        return std::move(entries_);
    }

private:
    void read_entry(std::uint64_t position, std::uint64_t code) {
        const auto abbreviation = table_.find(code);
        if (abbreviation == table_.end()) {
            fail(Status::compile, "the DWARF abbreviation ", code, " is not defined");
        }
        const std::size_t index = entries_.size();
        entries_.push_back({.position = position, .tag = abbreviation->second.tag});
        for (const auto& [attribute, form] : abbreviation->second.attributes) {
            const Value value = read_value(reader_, form);
            set_attribute(entries_.back(), attribute, value);
            if (attribute == Attribute::type) {
                type_positions_.emplace_back(index, value.number);
            }
        }
        if (!open_.empty()) {
            parents_.emplace_back(index, open_.back());
        }
        if (abbreviation->second.has_children) {
            open_.push_back(index);
        }
    }

    /// Pointers are made last, once the entries have stopped moving.
    void link() {
        for (const auto& [index, parent] : parents_) {
            entries_[parent].children.push_back(&entries_[index]);
        }
        for (const auto& [index, position] : type_positions_) {
            const auto type = std::ranges::lower_bound(entries_, position, {}, &Entry::position);
            if (type == entries_.end() || type->position != position) {
                fail(Status::compile, "no DWARF entry starts at offset ", position);
            }
            entries_[index].type = &*type;
        }
    }

    ByteReader reader_;
    Abbreviations table_;
    std::vector<Entry> entries_;
    std::vector<std::size_t> open_;
    std::vector<std::pair<std::size_t, std::size_t>> parents_;
    std::vector<std::pair<std::size_t, std::uint64_t>> type_positions_;
};

} // namespace

std::vector<Entry> read_entries(std::string_view abbreviations, std::string_view info) {
    return UnitReader(abbreviations, info).read();
}

} // namespace gx::reflect::dwarf
