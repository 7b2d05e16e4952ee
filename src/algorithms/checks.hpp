#pragma once

#include "algorithms/elements.hpp"

// What several algorithms demand of their arguments. An `action` follows "Cannot", and a `subject`
// starts a sentence.

namespace gx::algorithms {

Number require_number(const core::View& view, std::string_view action, std::string_view advice);

/// Refuses a struct of which only the size is known.
void require_fields(const core::View& view, std::string_view action);

void require_same_type(const core::View& result, const core::View& input);
void require_length(const core::View& view, std::uint64_t length, std::string_view subject);

/// Refuses anything but 64-bit integers.
void require_counts(const core::View& view, std::string_view subject);

/// Refuses a range that is empty or endless.
void require_bounds(double from, double to);

} // namespace gx::algorithms
