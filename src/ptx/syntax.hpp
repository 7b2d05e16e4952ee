#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

// The syntax tree of a PTX module. Every string_view points into the text that was parsed.

namespace gx::ptx {

enum class Type : std::uint8_t {
    none,
    pred,
    b8,
    b16,
    b32,
    b64,
    b128,
    u8,
    u16,
    u32,
    u64,
    s8,
    s16,
    s32,
    s64,
    f16,
    f16x2,
    bf16,
    bf16x2,
    f32,
    f64,
    texref,
    samplerref,
    surfref,
};

/// Type::f32 for "f32", and Type::none for a word that names no type.
Type type_named(std::string_view name);
std::string_view name_of(Type type);
std::uint32_t size_of(Type type);

constexpr bool is_signed(Type type) {
    return type >= Type::s8 && type <= Type::s64;
}

constexpr bool is_float(Type type) {
    return type >= Type::f16 && type <= Type::f64;
}

enum class Space : std::uint8_t { generic, reg, param, local, shared, global, constant, tex };

/// Space::constant for "const".
std::optional<Space> space_named(std::string_view name);

enum class Linkage : std::uint8_t { internal, visible, external, weak, common };

/// A number written in the text.
struct Constant {
    enum class Kind : std::uint8_t { integer, float32, float64 };

    Kind kind = Kind::integer;
    std::uint64_t bits = 0;

    /// The bits that stand for this number in an operand or a variable of `type`.
    std::uint64_t as(Type type) const;
};

/// A place in initialised data that holds the address of a variable, function or label.
struct Reference {
    std::uint64_t offset = 0;
    std::string_view symbol;
    std::uint64_t addend = 0;
    std::uint32_t size = 0;
    std::uint32_t shift = 0; ///< The address's first bit to keep, from a mask like 0xFF00(symbol).
    bool generic = false;
};

/// Consecutive initialised bytes. Bytes in no run are zero.
struct Run {
    std::uint64_t offset = 0;
    std::vector<std::uint8_t> bytes;
};

/// A variable, register or parameter.
struct Variable {
    std::string_view name;
    std::uint32_t line = 0;
    Linkage linkage = Linkage::internal;
    Space space = Space::generic;
    Type type = Type::none;
    std::uint32_t vector_width = 1;
    std::uint32_t alignment = 1;
    std::uint64_t size = 0;             ///< In bytes; 0 for an array of unstated length.
    std::optional<std::uint32_t> range; ///< 5 for "%r<5>", which declares %r0 to %r4.
    bool is_array = false;
    bool is_pointer = false; ///< Whether a parameter has the .ptr attribute.
    bool is_managed = false;
    std::vector<Run> data;
    std::vector<Reference> references;
};

struct Operand {
    enum class Kind : std::uint8_t {
        name,     ///< `name`, with `component` and the offset `constant` where written.
        constant, ///< `constant`
        address,  ///< [parts]
        vector,   ///< {parts}
        list,     ///< (parts), in a call
        pair,     ///< parts[0]|parts[1]
    };

    Kind kind = Kind::name;
    bool inverted = false; ///< !name
    bool negated = false;  ///< -name
    std::string_view name;
    std::string_view component; ///< "x" in "%tid.x"
    Constant constant;
    std::vector<Operand> parts;
};

/// A .loc directive.
struct Location {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
    std::optional<std::uint32_t> inlined_at; ///< The index of an earlier location.
};

struct Instruction {
    std::uint32_t line = 0;
    std::optional<std::uint32_t> location; ///< An index into the function's locations.
    std::string_view guard;
    bool guard_inverted = false;
    std::string_view opcode;
    std::vector<std::string_view> modifiers; ///< Without their dots.
    std::vector<Operand> operands;
};

struct Label {
    std::string_view name;
    std::uint32_t line = 0;
};

/// A .branchtargets or .calltargets list.
struct Targets {
    std::string_view name;
    std::vector<std::string_view> targets;
};

/// A .callprototype.
struct Prototype {
    std::string_view name;
};

struct BlockStart {};
struct BlockEnd {};

using Statement =
    std::variant<Instruction, Variable, Label, Targets, Prototype, BlockStart, BlockEnd>;

using Extent = std::array<std::uint32_t, 3>;

/// An .entry or a .func: a definition, or only a declaration.
struct Function {
    std::string_view name;
    std::uint32_t line = 0;
    Linkage linkage = Linkage::internal;
    bool is_entry = false;
    bool is_defined = false;
    std::vector<Variable> results;
    std::vector<Variable> parameters;
    std::optional<Extent> max_threads;      ///< .maxntid
    std::optional<Extent> required_threads; ///< .reqntid
    std::optional<Extent> cluster;          ///< .reqnctapercluster
    std::vector<Statement> body;            ///< Without its outermost braces.
    std::vector<Location> locations;
};

/// All the .section blocks of one name. A label inside a section stands for its offset there, and
/// a section's name for 0. Any other symbol stands for 0, and is listed in `references`.
struct Section {
    std::vector<std::uint8_t> bytes;
    std::vector<Reference> references; ///< By offset.
};

struct Alias {
    std::string_view name;
    std::string_view target;
};

struct Module {
    std::uint32_t version_major = 0;
    std::uint32_t version_minor = 0;
    std::string_view target;        ///< "sm_90a"
    std::uint32_t architecture = 0; ///< 90
    std::uint32_t address_size = 32;
    std::vector<Function> functions; ///< In order, declarations too.
    std::vector<Variable> variables;
    std::vector<Alias> aliases;
    std::map<std::uint32_t, std::string> files;
    std::map<std::string_view, Section> sections; ///< By names like ".debug_info".
};

} // namespace gx::ptx
