#pragma once

#include "compiler/reader/code.hpp"

namespace gx::compiler {

/// A declaration in a namespace or a class, read only as far as is needed to keep or drop it.
struct Declaration {
    enum class Form : std::uint8_t {
        variable,
        function,
        type,      ///< A class, an enum, a typedef, or any other new name for something.
        statement, ///< A using-directive or a static_assert, which declares no name.
        broken,    ///< It is not C++, and only the compiler can say why.
    };

    /// What its keywords and its shape say.
    enum Trait : std::uint32_t {
        host = 1U << 0,
        device = 1U << 1, ///< Of a variable, any of the device's memories.
        global = 1U << 2,
        implied_space = 1U << 3, ///< Its space is written only on another of its declarations.
        templated = 1U << 4,     ///< A template, or a member of one.
        specialization = 1U << 5,
        instantiation = 1U << 6,
        constant = 1U << 7,
        compile_time = 1U << 8, ///< constexpr or consteval
        is_static = 1U << 9,
        is_extern = 1U << 10,
        is_inline = 1U << 11,
        is_virtual = 1U << 12,
        is_friend = 1U << 13,
        is_typedef = 1U << 14,
        qualified = 1U << 15,
        indirect = 1U << 16, ///< A pointer or a reference.
        initialized = 1U << 17,
        defaulted = 1U << 18,
        deleted = 1U << 19,
        deduced = 1U << 20,       ///< Its type has "auto".
        has_variables = 1U << 21, ///< "struct S {} s;"
        is_class = 1U << 22,
        image = 1U << 23, ///< Its type is texture<> or surface<>.
    };

    bool has(std::uint32_t any) const { return (traits & any) != 0; }
    std::string_view name() const { return names.empty() ? "" : names.front(); }

    Form form = Form::variable;
    std::uint32_t traits = 0;
    std::vector<std::string_view> names; ///< "operator" for every operator.
    std::string_view owner;              ///< The innermost class or namespace.

    TokenRange tokens;
    std::size_t specifiers = 0; ///< The place after "template <...>" and attributes.
    std::size_t name_place = 0;
    TokenRange parameters; ///< A function's, with their brackets.
    TokenRange body;       ///< With a constructor's initializers, or a class's bases.

    std::size_t scope = 0;             ///< Its namespace, as an index into Outline::scopes.
    std::optional<std::size_t> parent; ///< The class in whose body it stands.
    std::vector<std::size_t> members;
    std::size_t original = 0; ///< The first declaration of the same function, or this one.
};

struct Outline {
    struct Scope {
        std::string_view name; ///< Empty for the global and for unnamed namespaces.
        std::size_t parent = 0;
    };

    std::vector<Declaration> declarations; ///< In order, each class before its members.
    std::vector<Scope> scopes{{}};

    /// "ns::k" for a kernel.
    std::string qualified_name(const Code& code, const Declaration& declaration) const;
};

/// Takes any tokens, in time that grows in line with them.
Outline read_outline(const Code& code);

} // namespace gx::compiler
