#include "compiler/formats/reference_codec.hpp"

#include "compiler/formats/byte_writer.hpp"
#include "reflect/byte_reader.hpp"

namespace gx::compiler {

std::string encode_references(const std::vector<reflect::ImageReference>& references) {
    ByteWriter writer;
    writer.u32(references.size());
    for (const reflect::ImageReference& reference : references) {
        writer.text(reference.symbol);
        writer.text(reference.name);
        writer.u8(reference.is_surface ? 1 : 0);
        writer.u8(static_cast<std::uint8_t>(reference.shape));
        writer.u8(static_cast<std::uint8_t>(reference.number));
        writer.u8(reference.channels);
        writer.u8(reference.is_normalized ? 1 : 0);
        writer.u32(reference.kernels.size());
        for (const std::string& kernel : reference.kernels) {
            writer.text(kernel);
        }
    }
    return std::move(writer.bytes);
}

std::vector<reflect::ImageReference> decode_references(std::string_view bytes) {
    reflect::ByteReader reader(bytes);
    const auto read_text = [&] { return to_valid_utf8(reader.take(reader.u32())); };
    std::vector<reflect::ImageReference> references;
    for (std::uint32_t left = reader.u32(); left != 0; --left) {
        reflect::ImageReference& reference = references.emplace_back();
        reference.symbol = read_text();
        reference.name = read_text();
        reference.is_surface = reader.u8() != 0;
        reference.shape = reflect::ImageShape{reader.u8()};
        reference.number = reflect::Number{reader.u8()};
        reference.channels = reader.u8();
        reference.is_normalized = reader.u8() != 0;
        for (std::uint32_t kernels = reader.u32(); kernels != 0; --kernels) {
            reference.kernels.push_back(read_text());
        }
    }
    return references;
}

} // namespace gx::compiler
