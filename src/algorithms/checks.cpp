#include "algorithms/checks.hpp"

#include <cmath>

namespace gx::algorithms {

Number require_number(const core::View& view, std::string_view action, std::string_view advice) {
    const Number number = number_of(view.type());
    if (number == Number::none) {
        fail(Status::mismatch, "Cannot ", action, " elements of ", view.type_name(),
             ", which is not a number. ", advice);
    }
    return number;
}

void require_same_type(const core::View& result, const core::View& input) {
    if (result.type() != input.type()) {
        fail(Status::mismatch, "The result holds ", result.type_name(), ", but the input holds ",
             input.type_name(), ". They must be the same.");
    }
}

void require_fields(const core::View& view, std::string_view action) {
    if (leaves_of(view.type()).empty()) {
        fail(Status::mismatch, "Cannot ", action, " elements of ", view.type_name(),
             ", as not all its fields are known. Describe them, and use no unions.");
    }
}

void require_length(const core::View& view, std::uint64_t length, std::string_view subject) {
    if (view.length() != length) {
        fail(Cause::sizes_differ, subject, " has ", view.length(), " elements, but must have ",
             length, '.');
    }
}

void require_counts(const core::View& view, std::string_view subject) {
    if (view.type() != GX_TYPE_INT64 && view.type() != GX_TYPE_UINT64) {
        fail(Status::mismatch, subject, " holds ", view.type_name(),
             ", but must hold 64-bit integers.");
    }
}

void require_bounds(double from, double to) {
    if (!std::isfinite(to - from) || from >= to) {
        fail(Cause::out_of_range, "The range from ", from, " up to ", to,
             " is empty or endless. Give finite bounds, the lower one first.");
    }
}

} // namespace gx::algorithms
