#pragma once

#include "reflect/image_reference.hpp"
#include "reflect/type.hpp"

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gx::reflect {

/// How much is known of a kernel's parameters: the values of GX_SIGNATURE_*.
enum class Level : std::uint8_t {
    none = 0,  ///< Not even their count.
    sizes = 1, ///< Count, offsets and sizes, from a cubin.
    kinds = 2, ///< Also integer against float, from PTX.
    full = 3,  ///< Names, types and layouts, from source.
};

/// Which of the device's limits a kernel may run into, with all that it calls.
struct LimitUse {
    bool grows_stack = false; ///< By recursion, alloca or a call through a pointer.
    bool allocates = false;
    bool prints_in_each_thread = false;
};

struct Signature {
    std::string symbol;               ///< The name that the driver knows, which may be mangled.
    std::string name;                 ///< The C++ name, with namespaces and template arguments.
    std::vector<std::string> aliases; ///< Name expressions that instantiated it, as given.
    Level level = Level::none;
    std::vector<Member> parameters; ///< Offsets are into the kernel's parameter block.
    LimitUse limit_use;
};

/// A __device__ or __constant__ variable.
struct Variable {
    std::string symbol;
    std::string name;
    const Type* type = nullptr; ///< Null unless it is known from source.
    bool is_const = false;
};

/// All that is known of a module's kernels and variables.
struct Signatures {
    std::vector<std::unique_ptr<Type>> types; ///< Owns what the parameters point to.
    std::vector<Signature> kernels;
    std::vector<Variable> variables;
    std::vector<ImageReference> references;

    Type& add(Type type) { return *types.emplace_back(std::make_unique<Type>(std::move(type))); }
};

/// "saxpy(int n, float a, const float* x, float* y)", or as much of that as is known.
std::string to_string(const Signature& signature);

/// "ns::scale<float>" for "_ZN2ns5scaleIfEEvPT_". A symbol that is not mangled is its own name.
std::string plain_name(std::string_view symbol);

/// The kernel whose symbol, alias, name or unqualified name is `name`, in that order, with spacing
/// ignored. "f(int*)" chooses among overloads, and a template's bare name finds its only instance.
/// Throws Status::not_found, listing the candidates, for an unknown or ambiguous name.
const Signature& find_kernel(const Signatures& signatures, std::string_view name);

/// For an index. A kernel that `name` fits has a key that is among the name's.
std::vector<std::string> keys_of_kernel(const Signature& kernel);
std::vector<std::string> keys_of_name(std::string_view name);

/// What find_kernel would choose among `candidates`, or null where it would throw.
const Signature* choose_kernel(std::span<const Signature* const> candidates, std::string_view name);

/// The same as find_kernel, for a variable.
const Variable& find_variable(const Signatures& signatures, std::string_view name);

/// The same for a texture or surface reference.
const ImageReference& find_reference(const Signatures& signatures, std::string_view name);

/// Moves all that `part` knows into `whole`, for a linked module.
void merge(Signatures& whole, Signatures part);

} // namespace gx::reflect
