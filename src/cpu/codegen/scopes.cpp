#include "cpu/codegen/scopes.hpp"

#include "ptx/lexer.hpp"

#include <algorithm>
#include <charconv>

namespace gx::cpu {
namespace {

std::optional<Symbol> find_in_ranges(const SymbolTable& ranges, std::string_view name) {
    constexpr std::size_t most_digits = 9;
    for (std::size_t digits = 1; digits < name.size() && digits <= most_digits; ++digits) {
        const std::string_view suffix = name.substr(name.size() - digits);
        if (suffix[0] < '0' || suffix[0] > '9') {
            break;
        }
        const auto found = ranges.find(name.substr(0, name.size() - digits));
        u32 number = 0;
        std::from_chars(suffix.data(), suffix.data() + suffix.size(), number);
        if (found != ranges.end() && number < *found->second.variable->range) {
            Symbol symbol = found->second;
            symbol.value += number;
            return symbol;
        }
    }
    return std::nullopt;
}

} // namespace

void Scopes::open() {
    scopes_.push_back({.stack_bytes = stack_bytes_});
}

void Scopes::close() {
    stack_bytes_ = std::max(scopes_.back().stack_bytes, lasting_stack_bytes_);
    scopes_.pop_back();
}

void Scopes::declare(std::string_view name, const Symbol& symbol, u32 line) {
    const bool is_range = symbol.kind == Symbol::Kind::registers && symbol.variable->range;
    SymbolTable& table = is_range ? scopes_.back().ranges : scopes_.back().names;
    if (!table.emplace(name, symbol).second) {
        ptx::fail_at(line, ptx::excerpt(name), " is declared twice.");
    }
}

void Scopes::declare(const ptx::Variable& variable) {
    Symbol symbol{.variable = &variable};
    if (variable.space == ptx::Space::reg) {
        symbol.value = ++register_groups_ << 32;
    } else if (variable.space == ptx::Space::param || variable.space == ptx::Space::local) {
        symbol.kind = Symbol::Kind::stack;
        symbol.value = reserve(variable).offset;
    } else {
        symbol = unit_.define(variable);
        if (symbol.kind == Symbol::Kind::global) {
            unit_.initialise(symbol);
        }
    }
    declare(variable.name, symbol, variable.line);
}

Field Scopes::reserve(const ptx::Variable& variable) {
    // Only arguments share room: a local variable must last through a loop around other scopes.
    const bool lasts = variable.space == ptx::Space::local || scopes_.size() == 1;
    if (lasts) {
        stack_bytes_ = function_.stack_bytes;
    }
    const Field field = append_field(stack_bytes_, variable, limits::local_bytes, "local memory");
    if (lasts) {
        lasting_stack_bytes_ = stack_bytes_;
    }
    function_.stack_bytes = std::max(function_.stack_bytes, stack_bytes_);
    function_.stack_alignment = std::max(function_.stack_alignment, variable.alignment);
    return field;
}

std::optional<Symbol> Scopes::find(std::string_view name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->names.find(name); found != scope->names.end()) {
            return found->second;
        }
        if (const std::optional<Symbol> symbol = find_in_ranges(scope->ranges, name)) {
            return symbol;
        }
    }
    const auto found = unit_.symbols.find(name);
    return found != unit_.symbols.end() ? std::optional(found->second) : std::nullopt;
}

Slot Scopes::register_of(const Symbol& symbol, u32 element) {
    Slot& slot = registers_[symbol.value * 4 + element];
    if (slot.bank == Bank::none) {
        slot = emitter_.new_register(ptx::size_of(symbol.variable->type) == 8);
    }
    return slot;
}

} // namespace gx::cpu
