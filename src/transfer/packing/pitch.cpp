#include "transfer/packing/pitch.hpp"

#include "transfer/packing/host_types.hpp"
#include "transfer/packing/item.hpp"
#include "transfer/packing/numbers.hpp"

#include <algorithm>
#include <array>

namespace gx::transfer {
namespace {

class PitchSearch {
public:
    PitchSearch(std::uint64_t pitch, std::array<std::uint64_t, 3> units)
        : pitch_(pitch), units_(units) {}

    bool finds_in(std::span<const gx_value> values) {
        return std::ranges::any_of(values, [&](const gx_value& value) { return finds_in(value); });
    }

private:
    bool finds_in(const gx_value& value) {
        if (value.kind == GX_VALUE_PLAIN) {
            const reflect::Type& type = host_type(value.type).layout;
            return (value.data != nullptr || type.size <= sizeof value.bits) &&
                   finds_in(type, static_cast<const std::byte*>(bytes_of(value)));
        }
        if (value.data == nullptr || !take_step()) {
            return false;
        }
        if (value.kind == GX_VALUE_ARRAY) {
            return finds_in(host_type(value.type).layout, static_cast<const std::byte*>(value.data),
                            value.count);
        }
        const bool has_parts = value.kind == GX_VALUE_RECORD || value.kind == GX_VALUE_LIST;
        return has_parts && finds_in({static_cast<const gx_value*>(value.data),
                                      std::min(value.count, most_items)});
    }

    bool finds_in(const reflect::Type& element, const std::byte* first, std::uint64_t count) const {
        for (std::uint64_t index = 0; index < std::min(count, most_items); ++index) {
            if (finds_in(element, first + index * element.size)) {
                return true;
            }
        }
        return false;
    }

    bool finds_in(const reflect::Type& type, const std::byte* bytes) const {
        if (type.kind == reflect::Kind::array) {
            return finds_in(*type.element, bytes, type.length);
        }
        std::uint64_t number = 0;
        if (is_integer(type.number) &&
            convert_number(Number::uint64, &number, type.number, bytes)) {
            return std::ranges::any_of(units_, [&](std::uint64_t unit) {
                return number <= pitch_ && number * unit == pitch_;
            });
        }
        return std::ranges::any_of(members_of(type), [&](const reflect::Member& field) {
            return finds_in(*field.type, bytes + field.offset);
        });
    }

    /// The values have not all been checked yet, and may lead round in a circle.
    bool take_step() { return ++steps_ <= most_items; }

    static constexpr std::uint64_t most_items = 64;

    std::uint64_t pitch_;
    std::array<std::uint64_t, 3> units_;
    std::uint64_t steps_ = 0;
};

} // namespace

bool holds_pitch(std::span<const gx_value> values, const gx_value& buffer,
                 std::uint64_t element_size) {
    return PitchSearch(pitch_of(buffer), {1, host_type(buffer.type).layout.size, element_size})
        .finds_in(values);
}

} // namespace gx::transfer
