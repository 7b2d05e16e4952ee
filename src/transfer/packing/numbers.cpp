#include "transfer/packing/numbers.hpp"

#include "base/half.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>
#include <variant>

namespace gx::transfer {
namespace {

/// Holds any number without loss.
using AnyNumber = std::variant<std::int64_t, std::uint64_t, double>;

template <class T>
T load_as(const void* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
bool store_as(void* to, T value) {
    std::memcpy(to, &value, sizeof value);
    return true;
}

AnyNumber read_number(Number type, const void* from) {
    switch (type) {
    case Number::boolean: return std::int64_t{load_as<std::uint8_t>(from) != 0 ? 1 : 0};
    case Number::character:
    case Number::int8: return std::int64_t{load_as<std::int8_t>(from)};
    case Number::uint8: return std::int64_t{load_as<std::uint8_t>(from)};
    case Number::int16: return std::int64_t{load_as<std::int16_t>(from)};
    case Number::uint16: return std::int64_t{load_as<std::uint16_t>(from)};
    case Number::int32: return std::int64_t{load_as<std::int32_t>(from)};
    case Number::uint32: return std::int64_t{load_as<std::uint32_t>(from)};
    case Number::int64: return load_as<std::int64_t>(from);
    case Number::uint64: return load_as<std::uint64_t>(from);
    case Number::float16: return load_as<Float16>(from).value();
    case Number::bfloat16:
        return double{std::bit_cast<float>(std::uint32_t{load_as<std::uint16_t>(from)} << 16)};
    case Number::float32: return double{load_as<float>(from)};
    default: return load_as<double>(from);
    }
}

template <class Integer>
std::optional<Integer> exactly(const AnyNumber& number) {
    using Limits = std::numeric_limits<Integer>;
    return std::visit(
        [](auto value) -> std::optional<Integer> {
            bool fits = false;
            if constexpr (std::is_floating_point_v<decltype(value)>) {
                fits = value >= static_cast<double>(Limits::min()) &&
                       value < std::ldexp(1.0, Limits::digits) && value == std::trunc(value);
            } else {
                fits = std::in_range<Integer>(value);
            }
            return fits ? std::optional(static_cast<Integer>(value)) : std::nullopt;
        },
        number);
}

template <class Integer>
bool store_integer(void* to, const AnyNumber& number) {
    const std::optional<Integer> value = exactly<Integer>(number);
    return value && store_as(to, *value);
}

template <class Float>
Float rounded(const AnyNumber& number) {
    return std::visit([](auto value) { return static_cast<Float>(value); }, number);
}

std::uint16_t to_bfloat16(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t to_even = 0x7FFF + (bits >> 16 & 1);
    return static_cast<std::uint16_t>(std::isnan(value) ? 0x7FFF : (bits + to_even) >> 16);
}

/// A finite number that would become infinite has lost more than rounding.
bool store_float(Number type, void* to, const AnyNumber& number) {
    const auto wide = rounded<double>(number);
    std::uint64_t stored = 0;
    switch (type) {
    case Number::float16: store_as(&stored, Float16::from(wide)); break;
    case Number::bfloat16: store_as(&stored, to_bfloat16(rounded<float>(number))); break;
    case Number::float32: store_as(&stored, rounded<float>(number)); break;
    default: store_as(&stored, wide); break;
    }
    if (std::isfinite(wide) && std::isinf(std::get<double>(read_number(type, &stored)))) {
        return false;
    }
    std::memcpy(to, &stored, size_of(type));
    return true;
}

} // namespace

bool is_same_number(Number host, Number device, bool is_enum) {
    const bool has_no_sign = is_enum || host == Number::character || device == Number::character;
    return host != Number::none &&
           (host == device || (has_no_sign && is_integer(host) && is_integer(device) &&
                               size_of(host) == size_of(device)));
}

bool convert_number(Number to_type, void* to, Number from_type, const void* from) {
    if (to_type == from_type && size_of(to_type) == sizeof(std::uint32_t)) [[likely]] {
        return store_as(to, load_as<std::uint32_t>(from));
    }
    if (to_type == from_type && to_type != Number::boolean) {
        std::memcpy(to, from, size_of(to_type));
        return true;
    }
    const AnyNumber number = read_number(from_type, from);
    switch (to_type) {
    case Number::boolean:
        return exactly<std::uint8_t>(number).value_or(2) <= 1 &&
               store_integer<std::uint8_t>(to, number);
    case Number::character:
        return store_integer<std::int8_t>(to, number) || store_integer<std::uint8_t>(to, number);
    case Number::int8: return store_integer<std::int8_t>(to, number);
    case Number::uint8: return store_integer<std::uint8_t>(to, number);
    case Number::int16: return store_integer<std::int16_t>(to, number);
    case Number::uint16: return store_integer<std::uint16_t>(to, number);
    case Number::int32: return store_integer<std::int32_t>(to, number);
    case Number::uint32: return store_integer<std::uint32_t>(to, number);
    case Number::int64: return store_integer<std::int64_t>(to, number);
    case Number::uint64: return store_integer<std::uint64_t>(to, number);
    default: return store_float(to_type, to, number);
    }
}

BitField BitField::of(const reflect::Member& member) {
    const reflect::Type& type = *member.type;
    const auto is_negative = [](const reflect::Enumerator& each) { return each.value < 0; };
    const bool is_signed = type.is_enum
                               ? std::ranges::any_of(type.enumerators, is_negative)
                               : type.number == Number::character || type.number == Number::int8 ||
                                     type.number == Number::int16 || type.number == Number::int32 ||
                                     type.number == Number::int64;
    return {member.first_bit, member.bit_count, is_signed};
}

std::uint64_t BitField::load(const std::byte* from) const noexcept {
    std::uint64_t value = 0;
    for (unsigned bit = 0; bit < 64 && (bit < count || is_signed); ++bit) {
        const unsigned place = first + std::min(bit, count - 1U);
        value |= (std::to_integer<std::uint64_t>(from[place / 8]) >> place % 8 & 1) << bit;
    }
    return value;
}

bool BitField::store(std::byte* to, Number from_type, const void* from) const {
    std::uint64_t value = 0;
    if (!convert_number(number(), &value, from_type, from)) {
        return false;
    }
    const std::uint64_t above = count == 64 ? 0 : value >> (is_signed ? count - 1 : count);
    // `int flag : 1` holds only 0 and -1, but everyone sets it to 1.
    const bool is_flag = count == 1 && value == 1;
    const bool is_small_negative = is_signed && above == UINT64_MAX >> (count - 1);
    if (above != 0 && !is_flag && !is_small_negative) {
        return false;
    }
    for (unsigned bit = 0; bit < count; ++bit) {
        const unsigned place = first + bit;
        const std::byte mask = std::byte{1} << place % 8;
        to[place / 8] = (value >> bit & 1) != 0 ? to[place / 8] | mask : to[place / 8] & ~mask;
    }
    return true;
}

std::string number_text(Number type, const void* from) {
    return std::visit([](auto value) { return concat(value); }, read_number(type, from));
}

} // namespace gx::transfer
