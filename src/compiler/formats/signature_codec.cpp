#include "compiler/formats/signature_codec.hpp"

#include "compiler/formats/byte_writer.hpp"
#include "reflect/byte_reader.hpp"
#include "reflect/validate.hpp"

#include <algorithm>
#include <unordered_map>

namespace gx::compiler {
namespace {

constexpr std::uint32_t no_type = 0xFFFFFFFF;
constexpr std::uint64_t least_type_bytes = 39;

class SignatureEncoder {
public:
    SignatureSections<std::string> encode(const reflect::Signatures& signatures) {
        // Types are numbered as they are met, so they are written last and placed first.
        ByteWriter entities;
        entities.u32(signatures.kernels.size());
        for (const reflect::Signature& kernel : signatures.kernels) {
            write_kernel(entities, kernel);
        }
        entities.u32(signatures.variables.size());
        for (const reflect::Variable& variable : signatures.variables) {
            entities.text(variable.symbol);
            entities.text(variable.name);
        }
        const std::string variable_types = encode_variable_types(signatures.variables);
        ByteWriter types;
        ByteWriter details;
        std::size_t detailed = 0;
        for (std::size_t written = 0; written < types_.size(); ++written) {
            const reflect::Type& type = *types_[written];
            write_type(types, type);
            if (type.is_enum || !type.parts.empty()) {
                write_details(details, type);
                ++detailed;
            }
        }
        const bool has_details =
            detailed != 0 || std::ranges::any_of(signatures.variables, &reflect::Variable::type);
        return {list_of(types_.size(), types) + entities.bytes,
                has_details ? list_of(detailed, details) + variable_types : ""};
    }

private:
    static std::string list_of(std::size_t count, const ByteWriter& items) {
        ByteWriter writer;
        writer.u32(count);
        return writer.bytes + items.bytes;
    }

    std::size_t index_of(const reflect::Type* type) {
        if (type == nullptr) {
            return no_type;
        }
        const auto [entry, is_new] = indices_.try_emplace(type, types_.size());
        if (is_new) {
            types_.push_back(type);
        }
        return entry->second;
    }

    void write_members(ByteWriter& writer, const std::vector<reflect::Member>& members) {
        writer.u32(members.size());
        for (const reflect::Member& member : members) {
            writer.text(member.name);
            writer.u64(member.offset);
            writer.u32(index_of(member.type));
        }
    }

    void write_type(ByteWriter& writer, const reflect::Type& type) {
        writer.u8(static_cast<std::uint8_t>(type.kind));
        writer.u8(static_cast<std::uint8_t>(type.number));
        writer.u8(type.element_is_const ? 1 : 0);
        writer.text(type.name);
        writer.u64(type.size);
        writer.u64(type.alignment);
        writer.u64(type.length);
        writer.u32(index_of(type.element));
        write_members(writer, type.fields);
    }

    void write_details(ByteWriter& writer, const reflect::Type& type) {
        writer.u32(index_of(&type));
        writer.u8(type.is_enum ? 1 : 0);
        writer.u32(type.enumerators.size());
        for (const reflect::Enumerator& enumerator : type.enumerators) {
            writer.text(enumerator.name);
            writer.u64(static_cast<std::uint64_t>(enumerator.value));
        }
        write_members(writer, type.parts);
        for (const reflect::Member& part : type.parts) {
            writer.u8(part.first_bit);
            writer.u8(part.bit_count);
        }
    }

    std::string encode_variable_types(const std::vector<reflect::Variable>& variables) {
        ByteWriter writer;
        for (const reflect::Variable& variable : variables) {
            writer.u32(index_of(variable.type));
            writer.u8(variable.is_const ? 1 : 0);
        }
        return std::move(writer.bytes);
    }

    void write_kernel(ByteWriter& writer, const reflect::Signature& kernel) {
        writer.text(kernel.symbol);
        writer.text(kernel.name);
        writer.u8(static_cast<std::uint8_t>(kernel.level));
        writer.u32(kernel.aliases.size());
        for (const std::string& alias : kernel.aliases) {
            writer.text(alias);
        }
        write_members(writer, kernel.parameters);
    }

    std::vector<const reflect::Type*> types_;
    std::unordered_map<const reflect::Type*, std::size_t> indices_;
};

class SignatureDecoder {
public:
    explicit SignatureDecoder(std::string_view bytes) : reader_(bytes) {}

    reflect::Signatures decode(std::string_view details) {
        const std::uint32_t type_count = reader_.u32();
        if (type_count > reader_.remaining() / least_type_bytes) {
            fail(Status::compile, "it has no room for the ", type_count, " types that it claims");
        }
        for (std::uint32_t index = 0; index < type_count; ++index) {
            result_.add({});
        }
        for (const auto& type : result_.types) {
            read_type(*type);
        }
        for (std::uint32_t left = reader_.u32(); left != 0; --left) {
            result_.kernels.push_back(read_kernel());
        }
        for (std::uint32_t left = reader_.u32(); left != 0; --left) {
            reflect::Variable& variable = result_.variables.emplace_back();
            variable.symbol = read_text();
            variable.name = read_text();
        }
        if (!details.empty()) {
            reader_ = reflect::ByteReader(details);
            read_details();
        }
        reflect::validate(result_);
        for (const auto& type : result_.types) {
            reflect::mark_overlaid(type->parts);
        }
        return std::move(result_);
    }

private:
    std::string_view read_text() { return reader_.take(reader_.u32()); }

    reflect::Type* read_reference() {
        const std::uint32_t index = reader_.u32();
        if (index != no_type && index >= result_.types.size()) {
            fail(Status::compile, "it refers to type ", index, " of ", result_.types.size());
        }
        return index == no_type ? nullptr : result_.types[index].get();
    }

    void read_members(std::vector<reflect::Member>& members) {
        for (std::uint32_t left = reader_.u32(); left != 0; --left) {
            reflect::Member& member = members.emplace_back();
            member.name = read_text();
            member.offset = reader_.u64();
            member.type = read_reference();
        }
    }

    void read_type(reflect::Type& type) {
        type.kind = reflect::Kind{reader_.u8()};
        type.number = reflect::Number{reader_.u8()};
        type.element_is_const = reader_.u8() != 0;
        type.name = read_text();
        type.size = reader_.u64();
        type.alignment = reader_.u64();
        type.length = reader_.u64();
        type.element = read_reference();
        read_members(type.fields);
    }

    void read_details() {
        for (std::uint32_t left = reader_.u32(); left != 0; --left) {
            reflect::Type* const type = read_reference();
            if (type == nullptr) {
                fail(Status::compile, "it has details of no type");
            }
            type->is_enum = reader_.u8() != 0;
            for (std::uint32_t names = reader_.u32(); names != 0; --names) {
                reflect::Enumerator& enumerator = type->enumerators.emplace_back();
                enumerator.name = read_text();
                enumerator.value = static_cast<std::int64_t>(reader_.u64());
            }
            read_members(type->parts);
            for (reflect::Member& part : type->parts) {
                part.first_bit = reader_.u8();
                part.bit_count = reader_.u8();
            }
        }
        for (reflect::Variable& variable : result_.variables) {
            variable.type = read_reference();
            variable.is_const = reader_.u8() != 0;
        }
    }

    reflect::Signature read_kernel() {
        reflect::Signature kernel;
        kernel.symbol = read_text();
        kernel.name = read_text();
        kernel.level = reflect::Level{reader_.u8()};
        for (std::uint32_t left = reader_.u32(); left != 0; --left) {
            kernel.aliases.emplace_back(read_text());
        }
        read_members(kernel.parameters);
        return kernel;
    }

    reflect::ByteReader reader_;
    reflect::Signatures result_;
};

} // namespace

SignatureSections<std::string> encode_signatures(const reflect::Signatures& signatures) {
    return SignatureEncoder().encode(signatures);
}

reflect::Signatures decode_signatures(SignatureSections<std::string_view> sections) {
    return SignatureDecoder(sections.signatures).decode(sections.details);
}

} // namespace gx::compiler
