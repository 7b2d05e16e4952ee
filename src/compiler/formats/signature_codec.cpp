#include "compiler/formats/signature_codec.hpp"

#include "compiler/formats/byte_writer.hpp"
#include "reflect/byte_reader.hpp"
#include "reflect/validate.hpp"

#include <unordered_map>

namespace gx::compiler {
namespace {

constexpr std::uint32_t no_type = 0xFFFFFFFF;
constexpr std::uint64_t least_type_bytes = 39;

class SignatureEncoder {
public:
    std::string encode(const reflect::Signatures& signatures) {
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
        ByteWriter types;
        for (std::size_t written = 0; written < types_.size(); ++written) {
            write_type(types, *types_[written]);
        }
        ByteWriter count;
        count.u32(types_.size());
        return count.bytes + types.bytes + entities.bytes;
    }

private:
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

    reflect::Signatures decode() {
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
        reflect::validate(result_);
        return std::move(result_);
    }

private:
    std::string_view read_text() { return reader_.take(reader_.u32()); }

    const reflect::Type* read_reference() {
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

std::string encode_signatures(const reflect::Signatures& signatures) {
    return SignatureEncoder().encode(signatures);
}

reflect::Signatures decode_signatures(std::string_view bytes) {
    return SignatureDecoder(bytes).decode();
}

} // namespace gx::compiler
