#include "ptx/syntax.hpp"

#include "base/half.hpp"

#include <bit>
#include <utility>

namespace gx::ptx {
namespace {

struct TypeFacts {
    std::string_view name;
    std::uint32_t size;
};

// In the order of the enumeration.
constexpr TypeFacts type_facts[] = {
    {"", 0},       {"pred", 1}, {"b8", 1},  {"b16", 2},    {"b32", 4},        {"b64", 8},
    {"b128", 16},  {"u8", 1},   {"u16", 2}, {"u32", 4},    {"u64", 8},        {"s8", 1},
    {"s16", 2},    {"s32", 4},  {"s64", 8}, {"f16", 2},    {"f16x2", 4},      {"bf16", 2},
    {"bf16x2", 4}, {"f32", 4},  {"f64", 8}, {"texref", 8}, {"samplerref", 8}, {"surfref", 8},
};
static_assert(std::size(type_facts) == static_cast<std::size_t>(Type::surfref) + 1);

double value_of(const Constant& constant) {
    switch (constant.kind) {
    case Constant::Kind::float32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(constant.bits));
    case Constant::Kind::float64: return std::bit_cast<double>(constant.bits);
    default: return static_cast<double>(static_cast<std::int64_t>(constant.bits));
    }
}

} // namespace

Type type_named(std::string_view name) {
    for (std::size_t index = 1; index < std::size(type_facts); ++index) {
        if (type_facts[index].name == name) {
            return static_cast<Type>(index);
        }
    }
    return Type::none;
}

std::string_view name_of(Type type) {
    return type_facts[static_cast<std::size_t>(type)].name;
}

std::uint32_t size_of(Type type) {
    return type_facts[static_cast<std::size_t>(type)].size;
}

std::optional<Space> space_named(std::string_view name) {
    static constexpr std::pair<std::string_view, Space> spaces[] = {
        {"reg", Space::reg},       {"param", Space::param},   {"local", Space::local},
        {"shared", Space::shared}, {"global", Space::global}, {"const", Space::constant},
        {"tex", Space::tex},
    };
    for (const auto& [word, space] : spaces) {
        if (word == name) {
            return space;
        }
    }
    return std::nullopt;
}

std::uint64_t Constant::as(Type type) const {
    if (type == Type::f16 && kind != Kind::integer) {
        return Float16::from(value_of(*this)).bits;
    }
    const bool narrows = type == Type::f32 || (type == Type::b32 && kind == Kind::float64);
    if (narrows && kind != Kind::float32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(value_of(*this)));
    }
    if (type == Type::f64 && kind != Kind::float64) {
        return std::bit_cast<std::uint64_t>(value_of(*this));
    }
    return bits;
}

} // namespace gx::ptx
