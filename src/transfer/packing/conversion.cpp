#include "transfer/packing/conversion.hpp"

#include "base/half.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <span>

namespace gx::transfer {
namespace {

template <class Visitor>
void with_type(Number number, Visitor visit) {
    switch (number) {
    case Number::int8: return visit(std::int8_t{});
    case Number::uint8: return visit(std::uint8_t{});
    case Number::int16: return visit(std::int16_t{});
    case Number::uint16: return visit(std::uint16_t{});
    case Number::int32: return visit(std::int32_t{});
    case Number::uint32: return visit(std::uint32_t{});
    case Number::float16: return visit(Float16{});
    case Number::float32: return visit(float{});
    default: return visit(double{});
    }
}

template <class T>
double widened(T value) {
    if constexpr (std::is_same_v<T, Float16>) {
        return value.value();
    } else {
        return static_cast<double>(value);
    }
}

template <class T>
T narrowed(double value) {
    if constexpr (std::is_same_v<T, Float16>) {
        return Float16::from(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(value);
    } else {
        // Adding this leaves the nearest integer in the low bits, with no call to the library.
        constexpr double rounder = 0x1.8p52;
        const double bounded =
            std::clamp<double>(std::isnan(value) ? 0 : value, std::numeric_limits<T>::min(),
                               std::numeric_limits<T>::max());
        return static_cast<T>(std::bit_cast<std::uint64_t>(bounded + rounder));
    }
}

template <class T>
void read_batch(std::span<double> batch, const std::byte* from, double scale, double offset) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
        T value;
        std::memcpy(&value, from + i * sizeof(T), sizeof(T));
        batch[i] = widened(value) * scale + offset;
    }
}

template <class T>
void write_batch(std::byte* to, std::span<const double> batch) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
        const T value = narrowed<T>(batch[i]);
        std::memcpy(to + i * sizeof(T), &value, sizeof(T));
    }
}

} // namespace

bool is_convertible(Number number) {
    return (number >= Number::int8 && number <= Number::uint32) || number == Number::float16 ||
           number == Number::float32 || number == Number::float64;
}

void convert_on_host(const Conversion& conversion, void* to, const void* from,
                     std::uint64_t count) {
    // Going through doubles in the first-level cache takes 18 loops, where every pair would
    // take 81.
    std::array<double, 1024> doubles;
    for (std::uint64_t done = 0; done < count; done += doubles.size()) {
        const std::span batch(doubles.data(), std::min<std::size_t>(doubles.size(), count - done));
        with_type(conversion.from, [&]<class T>(T) {
            read_batch<T>(batch, static_cast<const std::byte*>(from) + done * sizeof(T),
                          conversion.scale, conversion.offset);
        });
        with_type(conversion.to, [&]<class T>(T) {
            write_batch<T>(static_cast<std::byte*>(to) + done * sizeof(T), batch);
        });
    }
}

} // namespace gx::transfer
