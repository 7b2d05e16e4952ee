#include "cpu/codegen/symbols.hpp"

#include "base/arithmetic.hpp"
#include "ptx/lexer.hpp"

#include <algorithm>
#include <cstring>

namespace gx::cpu {

Field append_field(u32& bytes, const ptx::Variable& variable, u32 limit, const char* what) {
    const u64 offset = align_up(bytes, variable.alignment);
    if (offset + variable.size > limit || variable.alignment > limit) {
        ptx::fail_at(variable.line, ptx::excerpt(variable.name), " takes ", what,
                     " past the limit of ", ByteSize{limit}, ".");
    }
    bytes = static_cast<u32>(offset + variable.size);
    return {static_cast<u32>(offset), static_cast<u32>(variable.size)};
}

Symbol Unit::define(const ptx::Variable& variable) {
    if (variable.space == ptx::Space::shared) {
        u32 size = 0;
        append_field(size, variable, limits::shared_bytes, "shared memory");
        program.shared_variables.push_back({std::string(variable.name), size, variable.alignment});
        return {Symbol::Kind::shared, program.shared_variables.size() - 1, &variable};
    }
    const bool is_constant = variable.space == ptx::Space::constant;
    if (variable.type >= ptx::Type::texref) {
        return {Symbol::Kind::unsupported, 0, &variable};
    }
    if (!is_constant && variable.space != ptx::Space::global) {
        ptx::fail_at(variable.line, "the CPU device does not support the state space of ",
                     ptx::excerpt(variable.name), ".");
    }
    if (is_constant) {
        u32 size = 0;
        append_field(size, variable, limits::constant_bytes, "constant memory");
    }
    std::shared_ptr<Allocation>& allocation = program.variables.emplace_back();
    allocation = allocate({.kind = is_constant ? MemoryKind::constant : MemoryKind::variable,
                           .device = device,
                           .size = variable.size,
                           .alignment = std::max<u64>(variable.alignment, 256),
                           .name = std::string(variable.name)});
    allocation->storage.clear();
    program.variables_by_name.emplace(variable.name, allocation.get());
    return {Symbol::Kind::global, allocation->address, &variable};
}

void Unit::initialise(const Symbol& symbol) {
    const ptx::Variable& variable = *symbol.variable;
    auto* const data = reinterpret_cast<std::byte*>(symbol.value);
    for (const ptx::Run& run : variable.data) {
        std::memcpy(data + run.offset, run.bytes.data(), run.bytes.size());
    }
    for (const ptx::Reference& reference : variable.references) {
        const auto found = symbols.find(reference.symbol);
        if (found == symbols.end() || found->second.kind == Symbol::Kind::shared) {
            fail_undefined(*this, reference.symbol, variable.line);
        }
        u64 address = found->second.value;
        if (found->second.kind == Symbol::Kind::function) {
            Function& function = program.functions[address];
            function.address_is_taken = true;
            address = function.address();
        }
        address = (address + reference.addend) >> reference.shift;
        std::memcpy(data + reference.offset, &address, std::min<u32>(reference.size, 8));
    }
}

void fail_undefined(const Unit& unit, std::string_view name, u32 line) {
    const auto has_name = [&](const auto& declared) { return declared.name == name; };
    const bool is_of_toolkit = name.starts_with("cuda") || name.starts_with("__cuda");
    if (is_of_toolkit && std::ranges::any_of(unit.syntax.functions, has_name)) {
        throw Unsupported(line, concat("the CPU device does not supply ", ptx::excerpt(name), "."));
    }
    if (std::ranges::any_of(unit.syntax.functions, has_name) ||
        std::ranges::any_of(unit.syntax.variables, has_name)) {
        ptx::fail_at(line, "undefined reference to ", ptx::excerpt(name),
                     ": no linked code defines it, and the CPU device does not supply it.");
    }
    ptx::fail_at(line, ptx::excerpt(name), " is not declared.");
}

} // namespace gx::cpu
