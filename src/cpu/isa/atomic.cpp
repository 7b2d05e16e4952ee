#include "base/half.hpp"
#include "cpu/isa/access.hpp"
#include "cpu/isa/floats.hpp"

#include <atomic>

namespace gx::cpu {
namespace {
namespace atomic {

enum class Kind : u8 { add, bit_and, bit_or, bit_xor, exchange, swap_if, min, max, up, down };

u16 add_halves(u32 a, u32 b) {
    const double sum = double{half_value(static_cast<u16>(a))} + half_value(static_cast<u16>(b));
    return Float16::from(sum).bits;
}

template <class T>
T sum_of(Type type, T old, T b, bool is_shared) {
    const auto x = static_cast<u32>(old);
    const auto y = static_cast<u32>(b);
    switch (type) {
    case Type::f16: return add_halves(x, y);
    case Type::f16x2:
        return static_cast<T>(u32{add_halves(x >> 16, y >> 16)} << 16 | add_halves(x, y));
    case Type::f32: {
        // Only the units that add in global memory flush subnormals.
        const auto tidy = [&](float value) { return is_shared ? value : flushed(value); };
        return static_cast<T>(
            to_word(canonical(tidy(tidy(from_word<float>(x)) + tidy(from_word<float>(y))))));
    }
    case Type::f64: return static_cast<T>(to_word(from_word<double>(old) + from_word<double>(b)));
    default: return static_cast<T>(old + b);
    }
}

template <Kind kind, class T>
T updated(Type type, T old, T b, T c, bool is_shared) {
    using Signed = std::make_signed_t<T>;
    const bool is_less =
        ptx::is_signed(type) ? static_cast<Signed>(old) < static_cast<Signed>(b) : old < b;
    switch (kind) {
    case Kind::add: return sum_of(type, old, b, is_shared);
    case Kind::bit_and: return old & b;
    case Kind::bit_or: return old | b;
    case Kind::bit_xor: return old ^ b;
    case Kind::exchange: return b;
    case Kind::swap_if: return old == b ? c : old;
    case Kind::min: return is_less ? old : b;
    case Kind::max: return is_less ? b : old;
    case Kind::up: return old >= b ? 0 : old + 1;
    default: return old == 0 || old > b ? b : old - 1;
    }
}

/// in[3] is the type.
template <Kind kind, class T>
void run(Warp& warp, const Op& op) {
    warp.note_polling(kind == Kind::swap_if || kind == Kind::exchange ? cost_of_polling : 16);
    const auto type = static_cast<Type>(*warp.lanes<u32>(op.in[3]));
    for_each_place(warp, op, sizeof(T), Access::write, [&](u32 lane, std::byte* place) {
        const T b = from_word<T>(warp.lanes<Word<T>>(op.in[1])[lane]);
        const T c = from_word<T>(warp.lanes<Word<T>>(op.in[2])[lane]);
        const std::atomic_ref<T> memory(*reinterpret_cast<T*>(place));
        T old = memory.load(std::memory_order_relaxed);
        if (warp.block().memory().is_shared(place)) {
            // A block runs on one core at a time.
            memory.store(updated<kind>(type, old, b, c, true), std::memory_order_relaxed);
        } else {
            while (!memory.compare_exchange_weak(old, updated<kind>(type, old, b, c, false))) {
            }
        }
        warp.lanes<Word<T>>(op.out[0])[lane] = old;
    });
}

template <Kind kind>
Handler handler_for(u32 size) {
    if constexpr (kind == Kind::add || kind == Kind::swap_if) {
        if (size == 2) {
            return run<kind, u16>;
        }
    }
    return size == 8 ? run<kind, u64> : run<kind, u32>;
}

Type take_type_for(Decoder& d, Kind kind) {
    switch (kind) {
    case Kind::add:
        return d.accept("noftz")
                   ? d.take_type({Type::f16, Type::f16x2})
                   : d.take_type({Type::u32, Type::s32, Type::u64, Type::f32, Type::f64});
    case Kind::swap_if: return d.take_type({Type::b16, Type::b32, Type::b64});
    case Kind::min:
    case Kind::max: return d.take_type({Type::u32, Type::s32, Type::u64, Type::s64});
    case Kind::up:
    case Kind::down: return d.take_type({Type::u32});
    default: return d.take_type({Type::b32, Type::b64});
    }
}

void decode_atomic(Decoder& d) {
    static constexpr Handler (*forms[])(u32) = {
        handler_for<Kind::add>,     handler_for<Kind::bit_and>,  handler_for<Kind::bit_or>,
        handler_for<Kind::bit_xor>, handler_for<Kind::exchange>, handler_for<Kind::swap_if>,
        handler_for<Kind::min>,     handler_for<Kind::max>,      handler_for<Kind::up>,
        handler_for<Kind::down>};
    MemoryTraits traits = accept_ordering(d);
    if (traits.ordering == Ordering::weak) {
        traits.ordering = Ordering::unstated;
    }
    const u32 index =
        d.expect({"add", "and", "or", "xor", "exch", "cas", "min", "max", "inc", "dec"});
    const auto kind = static_cast<Kind>(index);
    const Type type = take_type_for(d, kind);
    const std::size_t first = d.opcode() == "atom" ? 1 : 0;
    const Address address = d.address(d.operand(first), take_space(d));
    const Slot b = d.read(first + 1, type);
    const Slot c = kind == Kind::swap_if ? d.read(first + 2, type) : b;
    Op& op = emit_access(d, forms[index](ptx::size_of(type)), address, Role::atomic, type, traits);
    op.memory.is_exchange = kind == Kind::exchange;
    op.in = {address.base, b, c, d.constant(static_cast<u8>(type))};
    d.write_results(op, {first == 1 ? d.operand(0) : Operand{.name = "_"}}, type);
}

void fence(Warp& /*warp*/, const Op& /*op*/) {
    // This orders as a fence does, and unlike one, ThreadSanitizer understands it.
    static std::atomic<u32> fences;
    ++fences;
}

/// A block runs on one core at a time, so only the checks have a use for this.
void block_fence(Warp& /*warp*/, const Op& /*op*/) {}

void decode_fence(Decoder& d) {
    static constexpr Ordering orderings[] = {Ordering::acquire_release, Ordering::acquire_release,
                                             Ordering::acquire, Ordering::release};
    const u32 ordering = d.accept({"sc", "acq_rel", "acquire", "release"}).value_or(0);
    const bool is_block_scoped = d.expect({"cta", "gl", "gpu", "sys"}) == 0;
    Op& op = d.emit(is_block_scoped ? block_fence : fence);
    op.role = Role::fence;
    op.memory.ordering = orderings[ordering];
    op.memory.is_block_scoped = is_block_scoped;
}

constexpr Opcode opcodes[] = {{"atom", decode_atomic},
                              {"red", decode_atomic},
                              {"membar", decode_fence},
                              {"fence", decode_fence}};

} // namespace atomic
} // namespace

Family atomic_family() {
    return atomic::opcodes;
}

} // namespace gx::cpu
