#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"
#include "cpu/machine/block.hpp"

namespace gx::cpu {
namespace {
namespace moves {

void stack_address(Warp& warp, const Op& op) {
    warp.broadcast(op.out[0], static_cast<u32>(warp.frame().stack_base + op.immediate));
}

void read_clock(Warp& warp, const Op& op) {
    constexpr int polling_cost = 256;
    warp.note_polling(polling_cost);
    warp.broadcast(op.out[0], nanoseconds_now());
}

/// Whether an address is in the op's window, or for window 0, in global or constant memory.
void test_space(Warp& warp, const Op& op) {
    const bool wants_constant = op.immediate != 0;
    for (const u32 lane : Lanes(warp.active())) {
        const u64 address = warp.lanes<u64>(op.in[0])[lane];
        bool holds = window::holds(op.window, address);
        if (op.window == 0) {
            const Region& region = warp.block().memory().region_at(address, op.cache_line);
            const bool is_constant = region.size != 0 && !region.is_writable;
            holds = address < window::shared && is_constant == wants_constant;
        }
        warp.lanes<u32>(op.out[0])[lane] = to_word(holds);
    }
}

u64 join_words(u32 low, u32 high) {
    return u64{high} << 32 | low;
}

template <u32 shift>
u32 word_of(u64 value) {
    return static_cast<u32>(value >> shift);
}

Slot pack(Decoder& d, std::span<const Operand> parts, u32 bits) {
    if (parts.size() == 1) {
        return d.read(parts[0], bits == 64 ? Type::b64 : Type::b32);
    }
    const u32 half = bits / 2;
    const Slot low = pack(d, parts.first(parts.size() / 2), half);
    const Slot high = pack(d, parts.last(parts.size() / 2), half);
    if (bits == 64) {
        return d.apply(vectorised<join_words>(), {low, high});
    }
    return select(d, d.constant((1U << half) - 1), low, shift_left(d, high, d.constant(half)));
}

void unpack(Decoder& d, std::span<const Operand> parts, u32 bits, Slot value) {
    const auto each = static_cast<u32>(bits / parts.size());
    std::vector<Slot> values;
    for (u32 start = 0; start < bits; start += each) {
        Slot word = value;
        if (value.wide) {
            word =
                d.apply(start < 32 ? vectorised<word_of<0>>() : vectorised<word_of<32>>(), {value});
        }
        values.push_back(each == 32 ? word
                                    : shift_right(d, Type::u32, word, d.constant(start % 32)));
    }
    for (std::size_t index = parts.size(); index-- > 0;) {
        d.write(parts[index], Type::b32, values[index]);
    }
}

bool is_packed(Decoder& d, const Operand& operand, Type type) {
    if (operand.kind != Operand::Kind::vector || operand.parts.size() == 1) {
        return false;
    }
    const std::size_t count = operand.parts.size();
    if ((count != 2 && count != 4) || count > ptx::size_of(type)) {
        d.invalid("has a vector that does not fill its type");
    }
    return true;
}

void move_vector(Decoder& d, Type type, u32 count) {
    std::vector<Slot> values;
    for (const Operand& source : d.elements(d.operand(1), count)) {
        const Slot value = d.read(source, type);
        values.push_back(bitwise_or(d, value, value)); // A copy, as a destination may be a source.
    }
    const std::vector<Operand> destinations = d.elements(d.operand(0), count);
    for (u32 index = 0; index < count; ++index) {
        d.write(destinations[index], type, values[index]);
    }
}

void decode_mov(Decoder& d) {
    const Type type = d.accept("pred") ? Type::pred : d.take_type(register_types);
    const u32 bits = 8 * ptx::size_of(type);
    if (const u32 width = d.take_vector_width(); width > 1) {
        move_vector(d, type, width);
        return;
    }
    const Slot value =
        is_packed(d, d.operand(1), type) ? pack(d, d.operand(1).parts, bits) : d.read(1, type);
    if (is_packed(d, d.operand(0), type)) {
        unpack(d, d.operand(0).parts, bits, value);
    } else {
        d.write(type, value);
    }
}

void decode_cvta(Decoder& d) {
    const bool to_generic = !d.accept("to");
    const u64 window = window_of(d, take_space(d));
    const Type type = d.take_type({Type::u64});
    const Slot address = d.read(1, type);
    d.write(type, window == 0
                      ? address
                      : add(d, address, d.constant(to_generic ? window : 0 - window, true)));
}

void decode_isspacep(Decoder& d) {
    const Space space = take_space(d);
    const Slot result = d.apply({test_space}, {d.read(1, Type::u64)});
    Op& op = d.draft().ops.back();
    op.window = space == Space::param ? window::parameters : window_of(d, space);
    op.immediate = space == Space::constant ? 1 : 0;
    d.write(Type::pred, result);
}

std::optional<Slot> read_coordinate(const Operand& name) {
    const std::size_t axis = std::string_view("xyz").find(name.component);
    if (name.component.size() != 1 || axis == std::string_view::npos) {
        return std::nullopt;
    }
    const std::pair<std::string_view, Slot> firsts[] = {
        {"%tid", slot_of(WarpRegister::tid_x)},
        {"%ntid", slot_of(BlockRegister::ntid_x)},
        {"%ctaid", slot_of(BlockRegister::ctaid_x)},
        {"%nctaid", slot_of(BlockRegister::nctaid_x)},
    };
    for (const auto& [word, first] : firsts) {
        if (word == name.name) {
            return Slot{first.offset + static_cast<u32>(axis) * narrow_slot_bytes, first.bank};
        }
    }
    return std::nullopt;
}

std::optional<Slot> read_lane_register(Decoder& d, std::string_view name) {
    static constexpr std::pair<std::string_view, u32 (*)(u32)> formulas[] = {
        {"%laneid", [](u32 lane) { return lane; }},
        {"%lanemask_eq", [](u32 lane) { return lane_bit(lane); }},
        {"%lanemask_lt", [](u32 lane) { return lane_bit(lane) - 1; }},
        {"%lanemask_le", [](u32 lane) { return 2 * lane_bit(lane) - 1; }},
        {"%lanemask_gt", [](u32 lane) { return 0 - 2 * lane_bit(lane); }},
        {"%lanemask_ge", [](u32 lane) { return 0 - lane_bit(lane); }},
    };
    for (const auto& [word, formula] : formulas) {
        if (word == name) {
            std::array<u32, warp_size> values{};
            for (u32 lane = 0; lane < warp_size; ++lane) {
                values[lane] = formula(lane);
            }
            return d.unit().program.constants.add(values);
        }
    }
    return std::nullopt;
}

constexpr Opcode opcodes[] = {
    {"mov", decode_mov}, {"cvta", decode_cvta}, {"isspacep", decode_isspacep}};

} // namespace moves
} // namespace

Family move_family() {
    return moves::opcodes;
}

Slot emit_stack_address(Emitter& e, u64 offset) {
    const Slot address = e.apply({accelerated<moves::stack_address>()}, {});
    e.draft().ops.back().immediate = offset;
    return address;
}

std::optional<Slot> read_special_register(Decoder& d, const Operand& name) {
    if (!name.component.empty()) {
        return moves::read_coordinate(name);
    }
    const std::string_view word = name.name;
    if (word == "%clock" || word == "%clock64" || word == "%globaltimer" ||
        word == "%globaltimer_lo") {
        return d.apply({moves::read_clock, true}, {});
    }
    if (word == "%clock_hi" || word == "%globaltimer_hi") {
        return d.apply(vectorised<moves::word_of<32>>(), {d.apply({moves::read_clock, true}, {})});
    }
    const std::pair<std::string_view, Slot> plain[] = {
        {"%warpid", slot_of(WarpRegister::warp_id)},
        {"%nwarpid", d.constant(limits::threads_per_block / warp_size)},
        {"%smid", slot_of(BlockRegister::multiprocessor)},
        {"%nsmid", d.constant(limits::multiprocessors)},
        {"%gridid", slot_of(BlockRegister::grid_id)},
        {"%dynamic_smem_size", slot_of(BlockRegister::dynamic_shared_size)},
        {"%total_smem_size", slot_of(BlockRegister::total_shared_size)},
        {"%envreg0", d.constant(0)},
        {"%envreg1", slot_of(BlockRegister::workspace_high)},
        {"%envreg2", slot_of(BlockRegister::workspace_low)},
    };
    for (const auto& [known, slot] : plain) {
        if (known == word) {
            return slot;
        }
    }
    return moves::read_lane_register(d, word);
}

} // namespace gx::cpu
