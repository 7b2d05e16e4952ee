#include "base/arithmetic.hpp"
#include "cpu/builtins/call.hpp"
#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

#include <algorithm>
#include <cstring>

namespace gx::cpu {
namespace {
namespace control {

void copy_field(Warp& warp, Mask lanes, u32 to, u32 from, u32 size) {
    for (const u32 lane : Lanes(lanes)) {
        std::memcpy(warp.stack(lane) + to, warp.stack(lane) + from, size);
    }
}

bool fits(const CallSite& site, const Function& callee) {
    // An argument may be wider than its parameter, since small integers are promoted.
    const auto is_room = [](Field outer, Field inner) { return outer.size >= inner.size; };
    return !callee.is_kernel && std::ranges::equal(site.arguments, callee.parameters, is_room) &&
           (site.results.empty() || site.results.size() == callee.results.size());
}

void call_function(Warp& warp, const Op& op, const Function& callee, Mask callers) {
    const CallSite& site = warp.frame().function->calls[op.immediate];
    if (callee.builtin != nullptr) {
        call_builtin(warp, callers, callee, site);
        warp.repeat_without(op, callers);
        return;
    }
    const u32 caller_base = warp.frame().stack_base;
    warp.call(op, callee, callers);
    for (std::size_t index = 0; index < site.arguments.size(); ++index) {
        const Field parameter = callee.parameters[index];
        copy_field(warp, callers, warp.frame().stack_base + parameter.offset,
                   caller_base + site.arguments[index].offset, parameter.size);
    }
}

/// in[0] is the function's address, and the immediate an index into the caller's call sites.
void call(Warp& warp, const Op& op) {
    const u64* const addresses = warp.lanes<u64>(op.in[0]);
    const u64 address = addresses[warp.first_lane()];
    const Function* const callee = warp.block().program().function_at(address);
    if (callee == nullptr || !fits(warp.frame().function->calls[op.immediate], *callee)) {
        throw Fault{CUDA_ERROR_INVALID_PC, warp.first_lane(), concat("called ", Hex{address}),
                    callee == nullptr
                        ? "No function of this module has that address."
                        : concat("That is '", callee->name, "', which takes other arguments.")};
    }
    Mask callers = 0;
    for (const u32 lane : Lanes(warp.active())) {
        callers |= addresses[lane] == address ? lane_bit(lane) : 0;
    }
    call_function(warp, op, *callee, callers);
}

void return_to_caller(Warp& warp, const Op& /*op*/) {
    const Frame& frame = warp.frame();
    const CallSite& site = frame.caller->function->calls[frame.call->immediate];
    for (std::size_t index = 0; index < site.results.size(); ++index) {
        const Field from = frame.function->results[index];
        const Field to = site.results[index];
        copy_field(warp, warp.active(), frame.caller->stack_base + to.offset,
                   frame.stack_base + from.offset, std::min(from.size, to.size));
    }
    warp.return_from_call();
}

void exit_thread(Warp& warp, const Op& /*op*/) {
    warp.exit();
}

void trap(Warp& warp, const Op& /*op*/) {
    throw Fault{CUDA_ERROR_LAUNCH_FAILED, warp.first_lane(), "executed a trap"};
}

void leave_table(Warp& warp, const Op& /*op*/) {
    throw Fault{CUDA_ERROR_INVALID_PC, warp.first_lane(), "jumped past the end of a jump table"};
}

void sleep(Warp& warp, const Op& op) {
    constexpr u32 longest = 1'000'000;
    warp.sleep(std::min(warp.lanes<u32>(op.in[0])[warp.first_lane()], longest));
}

void save_stack(Warp& warp, const Op& op) {
    warp.broadcast(op.out[0], warp.frame().stack_top);
}

void restore_stack(Warp& warp, const Op& op) {
    // The frame has one top for all its lanes, so it can shrink only when they all agree.
    if (warp.active() == warp.frame().lanes) {
        warp.set_stack_top(warp.largest<u64>(op.in[0]));
    }
}

void grow_stack(Warp& warp, const Op& op) {
    const u64 start = align_up(warp.frame().stack_top, op.immediate);
    warp.set_stack_top(start + std::min(warp.largest<u64>(op.in[0]), window::size));
    warp.broadcast(op.out[0], static_cast<u32>(start));
}

Label label_named(Decoder& d, std::string_view name) {
    const Symbol symbol = d.symbol(name);
    if (symbol.kind != Symbol::Kind::label) {
        d.invalid("needs a label");
    }
    return static_cast<Label>(symbol.value);
}

void decode_bra(Decoder& d) {
    d.jump(branch_target(d));
}

void emit_search(Decoder& d, Slot index, std::span<const Label> targets, u32 first) {
    if (targets.size() == 1) {
        d.jump(targets[0]);
        return;
    }
    const auto half = static_cast<u32>(targets.size() / 2);
    const Label upper = d.new_label();
    d.branch(upper, is_less(d, Type::u32, index, d.constant(first + half)), false);
    emit_search(d, index, targets.first(half), first);
    d.place(upper);
    emit_search(d, index, targets.subspan(half), first + half);
}

void decode_brx(Decoder& d) {
    d.expect({"idx"});
    d.accept("uni");
    const Symbol list = d.symbol(d.operand(1).name);
    if (list.kind != Symbol::Kind::targets) {
        d.invalid("needs a list of branch targets");
    }
    std::vector<Label> targets;
    targets.reserve(list.targets->targets.size() + 1);
    for (const std::string_view name : list.targets->targets) {
        targets.push_back(label_named(d, name));
    }
    targets.push_back(d.new_label());
    emit_search(d, d.read(0, Type::u32), targets, 0);
    d.place(targets.back());
    d.emit(leave_table).flow = Flow::leave;
}

/// Where an argument or a result lies. A register or a constant is given room on the stack.
Field field_of(Decoder& d, const Operand& operand, const std::vector<Field>* declared,
               std::size_t index) {
    u32 size = declared != nullptr && index < declared->size() ? (*declared)[index].size : 8;
    if (operand.kind != Operand::Kind::constant && operand.name != "_") {
        const Symbol symbol = d.symbol(operand.name);
        if (symbol.kind == Symbol::Kind::stack) {
            return {static_cast<u32>(symbol.value), static_cast<u32>(symbol.variable->size)};
        }
        size = symbol.kind == Symbol::Kind::registers ? ptx::size_of(symbol.variable->type) : size;
    }
    return d.scopes().reserve({.space = Space::param, .alignment = 8, .size = size});
}

bool is_on_stack(Decoder& d, const Operand& operand) {
    return !operand.name.empty() &&
           (operand.name == "_" || d.symbol(operand.name).kind == Symbol::Kind::stack);
}

void decode_call(Decoder& d) {
    d.accept("uni");
    std::size_t next = 0;
    const auto take_list = [&] {
        const bool is_list =
            next < d.operand_count() && d.operand(next).kind == Operand::Kind::list;
        return is_list ? std::span(d.operand(next++).parts) : std::span<const Operand>();
    };
    const std::span<const Operand> results = take_list();
    const Operand& target = d.operand(next++);
    const std::span<const Operand> arguments = take_list();

    const Symbol symbol = d.symbol(target.name);
    const Function* callee = nullptr;
    if (symbol.kind == Symbol::Kind::function) {
        callee = &d.unit().program.functions[symbol.value];
        d.function().callees.insert(callee->index);
    } else {
        d.symbol(d.operand(next).name);
        d.function().calls_indirectly = true;
    }

    CallSite site;
    d.scopes().open();
    for (const Operand& argument : arguments) {
        site.arguments.push_back(
            field_of(d, argument, callee ? &callee->parameters : nullptr, site.arguments.size()));
        if (!is_on_stack(d, argument)) {
            store_on_stack(d, argument, site.arguments.back());
        }
    }
    for (const Operand& result : results) {
        site.results.push_back(field_of(d, result, nullptr, 0));
    }
    d.scopes().close();
    if (callee != nullptr && !fits(site, *callee)) {
        d.invalid(concat("does not match the parameters of '", callee->name, "'"));
    }
    const Slot address = callee ? d.constant(callee->address(), true) : d.read(target, Type::u64);
    Op& op = d.emit(call, {address});
    op.immediate = d.function().calls.size();
    op.flow = Flow::pause;
    op.role = Role::call;
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (!is_on_stack(d, results[index])) {
            load_from_stack(d, results[index], site.results[index]);
        }
    }
    d.function().calls.push_back(std::move(site));
}

template <Handler handler>
void decode_end(Decoder& d) {
    d.emit(handler).flow = Flow::leave;
}

void decode_ret(Decoder& d) {
    d.accept("uni");
    if (d.function().is_kernel) {
        decode_end<exit_thread>(d);
        return;
    }
    for (std::size_t index = 0; index < d.syntax().results.size(); ++index) {
        if (const ptx::Variable& result = d.syntax().results[index]; result.space == Space::reg) {
            store_on_stack(d, {.name = result.name}, d.function().results[index]);
        }
    }
    d.set_role(Role::return_to_caller);
    decode_end<return_to_caller>(d);
}

void decode_nanosleep(Decoder& d) {
    Op& op = d.emit(sleep, {d.read(0, d.take_type({Type::u32}))});
    op.flow = Flow::pause;
    op.role = Role::control;
}

void decode_pmevent(Decoder& d) {
    d.accept("mask");
    d.operand(0);
}

constexpr Types pointer_types{Type::u32, Type::u64};

void decode_stacksave(Decoder& d) {
    d.write(d.take_type(pointer_types), d.apply({save_stack}, {}));
}

void decode_stackrestore(Decoder& d) {
    d.take_type(pointer_types);
    d.emit(restore_stack, {d.read(0, Type::u64)}).role = Role::control;
}

void decode_alloca(Decoder& d) {
    const Type type = d.take_type(pointer_types);
    const u64 alignment = d.operand_count() > 2 ? d.operand(2).constant.bits : 8;
    if (!std::has_single_bit(alignment) || alignment > limits::local_bytes) {
        d.invalid("has an alignment that is not a small power of two");
    }
    d.function().grows_stack = true;
    Op& op = d.emit(grow_stack, {d.read(1, Type::u64)});
    op.immediate = alignment;
    op.role = Role::grow_stack;
    d.write(type, op.out[0] = d.temporary(false));
}

constexpr Opcode opcodes[] = {
    {"bra", decode_bra},
    {"brx", decode_brx},
    {"call", decode_call},
    {"ret", decode_ret},
    {"exit", decode_end<exit_thread>},
    {"trap", decode_end<trap>},
    {"brkpt", decode_end<trap>},
    {"nanosleep", decode_nanosleep},
    {"pmevent", decode_pmevent},
    {"stacksave", decode_stacksave},
    {"stackrestore", decode_stackrestore},
    {"alloca", decode_alloca},
};

} // namespace control
} // namespace

Family control_family() {
    return control::opcodes;
}

Label branch_target(Decoder& d) {
    d.accept("uni");
    return control::label_named(d, d.operand(0).name);
}

} // namespace gx::cpu
