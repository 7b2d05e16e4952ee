#pragma once

#include "core/buffers/buffer.hpp"
#include "core/streams/stream.hpp"

#include <span>

// With a null stream these are plain calls, which return once host memory may be reused or read.

namespace gx::core {

void copy_buffer(const Buffer& to, const Buffer& from, const Stream* stream);

void convert_buffer(const Buffer& to, const Buffer& from, double scale, double offset,
                    const Stream* stream);

/// `value` is one element.
void fill_buffer(const Buffer& buffer, std::span<const std::byte> value, const Stream* stream);

} // namespace gx::core
