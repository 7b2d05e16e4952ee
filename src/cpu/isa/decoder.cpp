#include "cpu/isa/decoder.hpp"

#include "cpu/isa/families.hpp"
#include "ptx/lexer.hpp"

#include <algorithm>

namespace gx::cpu {

Decoder::Decoder(Unit& unit, const ptx::Function& syntax, Function& function)
    : Emitter(unit.program.constants), unit_(unit), syntax_(syntax), function_(function),
      scopes_(unit, function, *this), carry_(new_register(false)) {}

void Decoder::begin(const ptx::Instruction& instruction) {
    instruction_ = &instruction;
    modifiers_ = instruction.modifiers;
    operands_used_ = 0;
}

void Decoder::end() const {
    if (!modifiers_.empty()) {
        unsupported();
    }
    if (operands_used_ < operand_count()) {
        unsupported("has more operands than the CPU device supports");
    }
}

bool Decoder::has(std::string_view modifier) const {
    return std::ranges::find(modifiers_, modifier) != modifiers_.end();
}

bool Decoder::accept(std::string_view modifier) {
    const auto found = std::ranges::find(modifiers_, modifier);
    if (found == modifiers_.end()) {
        return false;
    }
    modifiers_.erase(found);
    return true;
}

std::optional<u32> Decoder::accept(Words modifiers) {
    const auto found = std::ranges::find_first_of(modifiers_, modifiers);
    if (found == modifiers_.end()) {
        return std::nullopt;
    }
    const auto index = static_cast<u32>(std::ranges::find(modifiers, *found) - modifiers.begin());
    modifiers_.erase(found);
    return index;
}

u32 Decoder::expect(Words modifiers) {
    const std::optional<u32> index = accept(modifiers);
    if (!index) {
        unsupported();
    }
    return *index;
}

Type Decoder::peek_type() const {
    for (const std::string_view modifier : modifiers_) {
        if (const Type type = ptx::type_named(modifier); type != Type::none) {
            return type;
        }
    }
    return Type::none;
}

Type Decoder::take_type(Types allowed) {
    const Type type = peek_type();
    if (!allowed.contains(type)) {
        unsupported();
    }
    accept(ptx::name_of(type));
    return type;
}

u32 Decoder::take_vector_width() {
    const std::optional<u32> index = accept({"v2", "v4"});
    return index ? 2U << *index : 1;
}

const Operand& Decoder::operand(std::size_t index) {
    if (index >= operand_count()) {
        invalid("has too few operands");
    }
    operands_used_ = std::max(operands_used_, index + 1);
    return instruction_->operands[index];
}

std::vector<Operand> Decoder::elements(const Operand& vector, u32 count) const {
    if (vector.kind == Operand::Kind::vector) {
        if (vector.parts.size() != count) {
            invalid(concat("needs a vector of ", count, " elements"));
        }
        return vector.parts;
    }
    std::vector<Operand> parts(count, vector);
    for (u32 index = 0; index < count && count > 1; ++index) {
        parts[index].component = std::string_view("xyzw").substr(index, 1);
    }
    return parts;
}

Symbol Decoder::symbol(std::string_view name) const {
    if (name.empty()) {
        invalid("has an operand of the wrong kind");
    }
    const std::optional<Symbol> found = scopes_.find(name);
    if (!found) {
        fail_undefined(unit_, name, instruction_->line);
    }
    if (found->kind == Symbol::Kind::unsupported) {
        unsupported(
            concat("uses ", ptx::excerpt(name), ", a kind of reference that the CPU device lacks"));
    }
    return *found;
}

Slot Decoder::register_named(const Operand& name, const Symbol& declared) {
    if (declared.kind != Symbol::Kind::registers) {
        invalid(concat("needs a register in place of ", ptx::excerpt(name.name)));
    }
    const u32 width = declared.variable->vector_width;
    std::size_t element = width == 1 ? 0 : width;
    if (!name.component.empty()) {
        element = width == 1 || name.component.size() != 1
                      ? width
                      : std::string_view("xyzwrgba").find(name.component) % 4;
    }
    if (declared.variable->type == Type::b128) {
        unsupported("uses a 128-bit register, which the CPU device lacks");
    }
    if (element >= width) {
        invalid(concat("cannot use the register ", ptx::excerpt(name.name), " in this way"));
    }
    return scopes_.register_of(declared, static_cast<u32>(element));
}

Slot Decoder::stack_address(u64 offset) {
    return function_.is_kernel ? constant(offset) : emit_stack_address(*this, offset);
}

Slot Decoder::address_of(const Symbol& target, bool prefers_wide) {
    switch (target.kind) {
    case Symbol::Kind::stack: return stack_address(target.value);
    case Symbol::Kind::parameter: return constant(target.value, prefers_wide);
    case Symbol::Kind::global: return constant(target.value, true);
    case Symbol::Kind::shared:
        function_.shared_variables.insert(static_cast<u32>(target.value));
        return shared_address_slot(static_cast<u32>(target.value), prefers_wide);
    case Symbol::Kind::function:
        unit_.program.functions[target.value].address_is_taken = true;
        return constant(unit_.program.functions[target.value].address(), true);
    default: invalid("has a label where a value belongs");
    }
}

/// A register's value or a variable's address, at its own width and without the offset.
Slot Decoder::value_of(const Operand& source, bool prefers_wide) {
    if (source.name.starts_with('%') && !scopes_.find(source.name)) {
        if (const std::optional<Slot> special = read_special_register(*this, source)) {
            return *special;
        }
    }
    const Symbol found = symbol(source.name);
    return found.kind == Symbol::Kind::registers ? register_named(source, found)
                                                 : address_of(found, prefers_wide);
}

Slot Decoder::read(const Operand& source, Type type) {
    if (source.kind == Operand::Kind::constant) {
        if (type == Type::pred) {
            return constant(source.constant.bits != 0 ? all_lanes : 0);
        }
        return constant(source.constant.as(type), is_wide(type));
    }
    if (source.kind == Operand::Kind::vector && source.parts.size() == 1) {
        return read(source.parts[0], type);
    }
    if (source.negated || (source.inverted && type != Type::pred)) {
        invalid("cannot negate this operand");
    }
    Slot value = resize(*this, value_of(source, is_wide(type)), is_wide(type), false);
    if (source.constant.bits != 0) {
        value = add(*this, value, constant(source.constant.bits, value.wide));
    }
    return source.inverted ? invert(*this, value) : value;
}

Slot Decoder::read_extended(std::size_t index, Type type) {
    return extend(*this, read(index, type), type);
}

void Decoder::write(const Operand& destination, Type type, Slot value) {
    if (destination.kind == Operand::Kind::vector && destination.parts.size() == 1) {
        write(destination.parts[0], type, value);
    } else if (destination.name != "_") {
        const Slot to = register_named(destination, symbol(destination.name));
        if (value.wide && !to.wide) {
            invalid(concat("has a result too wide for ", ptx::excerpt(destination.name)));
        }
        move(to, resize(*this, value, to.wide, ptx::is_signed(type)));
    }
}

void Decoder::write_results(Op& op, const std::vector<Operand>& destinations, Type type) {
    std::array<Slot, 4> results;
    for (std::size_t index = 0; index < destinations.size(); ++index) {
        results[index] = temporary(is_wide(type));
    }
    op.out = results;
    for (std::size_t index = 0; index < destinations.size(); ++index) {
        write(destinations[index], type, results[index]);
    }
}

void Decoder::write_pair(Type type, Slot value, Slot predicate) {
    const Operand& destination = operand(0);
    if (destination.kind == Operand::Kind::pair) {
        write(destination.parts[0], type, value);
        write(destination.parts[1], Type::pred, predicate);
    } else {
        write(destination, type, value);
    }
}

Address Decoder::address(const Operand& place, Space space) {
    if (place.kind != Operand::Kind::address || place.parts.size() != 1) {
        invalid("needs an address in brackets");
    }
    const Operand& inner = place.parts[0];
    if (inner.kind == Operand::Kind::constant) {
        return {constant(inner.constant.bits, true), 0, window_of(*this, space)};
    }
    Address result{value_of(inner, false), inner.constant.bits, window_of(*this, space)};
    if (const std::optional<Symbol> named = scopes_.find(inner.name)) {
        switch (named->kind) {
        case Symbol::Kind::stack: result.window = window::local; break;
        case Symbol::Kind::parameter: result.window = window::parameters; break;
        case Symbol::Kind::shared: result.window = window::shared; break;
        default: break;
        }
    }
    return result;
}

std::string Decoder::spelling() const {
    std::string text(opcode());
    for (const std::string_view modifier : instruction_->modifiers) {
        text += concat('.', modifier);
    }
    return ptx::excerpt(text);
}

void Decoder::unsupported(const std::string& reason) const {
    throw Unsupported(instruction_->line, blame(reason));
}

void Decoder::invalid(const std::string& reason) const {
    ptx::fail_at(instruction_->line, blame(reason));
}

std::string Decoder::blame(const std::string& reason) const {
    std::string source;
    if (const std::optional<u32> line = function_.origins.back().source_line) {
        const SourceLine& place = function_.source_lines[*line];
        source = concat(", from ", unit_.program.files[place.file], ':', place.line);
    }
    return concat(spelling(), " ", reason, " (in ", ptx::excerpt(function_.name), source, ").");
}

} // namespace gx::cpu
