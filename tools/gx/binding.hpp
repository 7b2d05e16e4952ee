// What generated code declares, with every name chosen. A language's printer adds only the syntax.
#pragma once

#include "signatures.hpp"

#include <array>
#include <ostream>
#include <string>
#include <vector>

namespace gx::command {

/// How a language spells types and names.
struct Dialect {
    bool ignores_case;
    std::string reserved; ///< Names that the generated code uses itself, with spaces between them.
    std::string (*escape)(const std::string& identifier); ///< Makes a keyword usable as a name.
    std::array<const char*, GX_TYPE_POINTER + 1> numbers; ///< By GX_TYPE_ value.
    std::string vector_prefix;                            ///< What stands before "Float4".
    std::string type_prefix;                              ///< What stands before a struct's name.
    bool declares_padding;
    bool is_cpp = false;          ///< Members keep their case, and vectors are declared as structs.
    bool has_run_methods = false; ///< Beside each kernel's launch.
    std::string reserved_members; ///< More such names, which fields and parameters may still have.
    std::string reserved_parameters = "grid";
};

/// A struct's field or its padding, or a kernel's parameter.
struct Slot {
    std::string name;
    std::string type; ///< For a pointer parameter, its element's, or empty if that is unknown.
    std::uint64_t offset = 0;
    const gx_layout* layout = nullptr; ///< Null for padding.
    bool is_bytes = false;             ///< It stands for the whole of a type with no known fields.
};

/// A struct, or an inline array if it has an element.
struct Declaration {
    std::string name;
    std::string comment;
    std::uint64_t size = 0;
    std::uint64_t alignment = 0;
    std::vector<Slot> fields;
    std::string element;
    std::uint64_t length = 0;
    std::uint64_t first_index = 0; ///< An array of padding is indexed by its offsets.
};

struct Method {
    std::string name;
    std::string comment;
    std::string symbol;
    std::vector<Slot> parameters;
    std::string run_name;
    std::string async_name;
};

struct Variable {
    std::string name;
    std::string comment;
    std::string symbol;
    std::string type; ///< For an array of any rank, its innermost element's.
    bool is_array = false;
    bool is_const = false;
    std::string getter; ///< Free names, for languages that need such methods.
    std::string setter;
};

struct Binding {
    std::vector<Declaration> types; ///< Each comes after those that it holds.
    std::vector<Method> methods;
    std::vector<Variable> variables;
    std::string kernel_array; ///< A free name, for the type of an array of the kernels.
};

struct BindingNames {
    std::string module;
    std::string space; ///< Empty for none.
};

Binding plan_binding(Kernels kernels, const Dialect& dialect);

/// For code that holds its module, and so also gives its variables. It may have no kernels.
Binding plan_embedding(Kernels kernels, Variables variables, const Dialect& dialect);

void print_csharp(Kernels kernels, const BindingNames& names, std::ostream& out);
void print_pascal(Kernels kernels, const BindingNames& names, std::ostream& out);

} // namespace gx::command
