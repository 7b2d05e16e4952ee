#pragma once

#include "gx/gx.h"

#include <string>

// The arithmetic of typed buffers, which needs no device. Lengths, bounds and overflow are checked
// here for every language.

namespace gx::core {

struct Shape {
    std::uint64_t width = 0;
    std::uint64_t height = 1;
    std::uint64_t depth = 1;

    bool operator==(const Shape&) const = default;

    /// Throws if it overflows.
    std::uint64_t count() const;

    /// "5 x 3 x 1"
    std::string text() const;
};

/// A gx_buffer whose fields agree, with the defaults filled in. No size that follows from it
/// overflows.
class View {
public:
    explicit View(const gx_buffer& given);

    /// These lie nowhere yet.
    static View of(gx_type type, std::uint64_t length);
    static View of(gx_type type, Shape shape, std::uint64_t row_pitch);

    const gx_buffer& raw() const noexcept { return raw_; }
    gx_type type() const noexcept { return raw_.type; }
    const std::string& type_name() const;
    std::uint64_t element_size() const noexcept { return element_size_; }
    std::uint64_t length() const noexcept { return raw_.length; }

    /// With no shape of its own, it is one row.
    bool has_shape() const noexcept { return raw_.rank > 1; }
    Shape shape() const noexcept { return {raw_.shape[0], raw_.shape[1], raw_.shape[2]}; }
    std::uint64_t row_bytes() const noexcept { return raw_.shape[0] * element_size_; }

    /// From the first element to the end of the last.
    std::uint64_t bytes() const noexcept { return bytes_; }

    /// Whether its elements lie side by side in memory.
    bool is_dense() const noexcept {
        return raw_.array == nullptr && bytes_ == length() * element_size_;
    }

    View at(gx_context context, gx_device_ptr address) const;
    View slice(std::uint64_t start, std::uint64_t length) const;
    View region(const gx_box& box) const;
    View reshaped(Shape shape, std::uint64_t row_stride = 0) const;
    View as(gx_type type) const;

    /// `action` completes "Cannot ... a buffer".
    void require_dense(std::string_view action) const;

private:
    /// The same place, `bytes` further on, with no length or shape.
    gx_buffer advanced(std::uint64_t bytes) const;

    gx_buffer raw_;
    std::uint64_t element_size_;
    std::uint64_t bytes_ = 0;
};

/// The shape of a copy between the two. Throws unless they match.
Shape common_shape(const View& to, const View& from);

} // namespace gx::core
