#pragma once

#include "reflect/image_reference.hpp"

namespace gx::compiler {

std::string encode_references(const std::vector<reflect::ImageReference>& references);

/// Throws Status::compile if the bytes end too soon.
std::vector<reflect::ImageReference> decode_references(std::string_view bytes);

} // namespace gx::compiler
