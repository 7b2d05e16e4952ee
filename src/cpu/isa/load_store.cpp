#include "cpu/isa/access.hpp"

#include <atomic>
#include <cstring>

namespace gx::cpu {
namespace {
namespace load_store {

template <class T>
Word<T> read_at(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return to_word(value);
}

template <class T>
void write_at(std::byte* place, Word<T> word) {
    const T value = from_word<T>(word);
    std::memcpy(place, &value, sizeof value);
}

template <class T>
std::atomic_ref<T> atomic_at(std::byte* place, u32 element) {
    return std::atomic_ref<T>(reinterpret_cast<T*>(place)[element]);
}

/// For accesses that other threads race with, and for those that `locate` has turned down.
template <class T>
[[gnu::noinline]] void load_each(Warp& warp, const Op& op) {
    for_each_place(warp, op, sizeof(T) * op.count, Access::read, [&](u32 lane, std::byte* place) {
        for (u32 element = 0; element < op.count; ++element) {
            warp.lanes<Word<T>>(op.out[element])[lane] =
                to_word(atomic_at<T>(place, element).load(std::memory_order_acquire));
        }
    });
}

template <class T>
[[gnu::noinline]] void store_each(Warp& warp, const Op& op) {
    for_each_place(warp, op, sizeof(T) * op.count, Access::write, [&](u32 lane, std::byte* place) {
        for (u32 element = 0; element < op.count; ++element) {
            const T value = from_word<T>(warp.lanes<Word<T>>(op.in[1 + element])[lane]);
            atomic_at<T>(place, element).store(value, std::memory_order_release);
        }
    });
}

template <class T>
void load_polling(Warp& warp, const Op& op) {
    warp.note_polling(cost_of_polling);
    load_each<T>(warp, op);
}

template <class T>
void gather(Word<T>* __restrict out, const std::byte* base, const Spread& spread, u32 count) {
    const std::byte* const first = base + spread.offsets[0];
    if (spread.pattern == Spread::Pattern::uniform) {
        std::fill_n(out, warp_size, read_at<T>(first));
    } else if (spread.pattern == Spread::Pattern::consecutive && count == 1) {
        GX_INDEPENDENT_LANES
        for (u32 lane = 0; lane < warp_size; ++lane) {
            out[lane] = read_at<T>(first + lane * sizeof(T));
        }
    } else {
        GX_INDEPENDENT_LANES
        for (u32 lane = 0; lane < warp_size; ++lane) {
            out[lane] = read_at<T>(base + spread.offsets[lane]);
        }
    }
}

template <class T>
void load(Warp& warp, const Op& op) {
    Spread spread;
    if (!locate(warp, op, sizeof(T) * op.count, Access::read, spread)) {
        load_each<T>(warp, op);
        return;
    }
    for (u32 element = 0; element < op.count; ++element) {
        gather<T>(warp.results<Word<T>>(op.out[element]), spread.base + element * sizeof(T), spread,
                  op.count);
        warp.commit<Word<T>>(op.out[element]);
    }
}

template <class T>
void store(Warp& warp, const Op& op) {
    Spread spread;
    if (!locate(warp, op, sizeof(T) * op.count, Access::write, spread)) {
        store_each<T>(warp, op);
        return;
    }
    const Mask active = warp.active();
    for (u32 element = 0; element < op.count; ++element) {
        const Word<T>* const values = warp.lanes<Word<T>>(op.in[1 + element]);
        std::byte* const base = spread.base + element * sizeof(T);
        if (spread.pattern == Spread::Pattern::consecutive && op.count == 1 &&
            active == all_lanes) {
            std::byte* const first = base + spread.offsets[0];
            GX_INDEPENDENT_LANES
            for (u32 lane = 0; lane < warp_size; ++lane) {
                write_at<T>(first + lane * sizeof(T), values[lane]);
            }
        } else {
            for (const u32 lane : Lanes(active)) {
                write_at<T>(base + spread.offsets[lane], values[lane]);
            }
        }
    }
}

template <class T>
Handler load_of(bool is_strong) {
    return is_strong ? load_polling<T> : accelerated<load<T>>();
}

template <class T>
Handler store_of(bool is_strong) {
    return is_strong ? store_each<T> : accelerated<store<T>>();
}

void emit_load(Decoder& d, const Address& address, Type type, bool is_strong,
               const std::vector<Operand>& destinations) {
    static constexpr Handler (*forms[][2])(bool) = {{load_of<u8>, load_of<s8>},
                                                    {load_of<u16>, load_of<s16>},
                                                    {load_of<u32>, load_of<u32>},
                                                    {load_of<u64>, load_of<u64>}};
    const auto form = forms[std::countr_zero(ptx::size_of(type))][ptx::is_signed(type)];
    Op& op = emit_access(d, form(is_strong), address);
    op.count = static_cast<u8>(destinations.size());
    d.write_results(op, destinations, type);
}

void emit_store(Decoder& d, const Address& address, Type type, bool is_strong,
                const std::vector<Operand>& sources) {
    static constexpr Handler (*forms[])(bool) = {store_of<u8>, store_of<u16>, store_of<u32>,
                                                 store_of<u64>};
    std::array<Slot, 4> values;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        values[index] = sources[index].name == "_" ? d.constant(0, is_wide(type))
                                                   : d.read(sources[index], type);
    }
    Op& op = emit_access(d, forms[std::countr_zero(ptx::size_of(type))](is_strong), address);
    op.count = static_cast<u8>(sources.size());
    std::ranges::copy(values, op.in.begin() + 1);
}

void accept_cache_hints(Decoder& d) {
    d.accept({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
    d.accept({"L1::evict_normal", "L1::evict_unchanged", "L1::evict_first", "L1::evict_last",
              "L1::no_allocate"});
    d.accept({"L2::64B", "L2::128B"});
}

void decode_access(Decoder& d) {
    const bool stores = d.opcode() == "st";
    const Space space = take_space(d);
    const bool is_strong = accept_ordering(d) || d.has("cv") || d.has("cg");
    accept_cache_hints(d);
    const u32 count = d.take_vector_width();
    const Type type =
        d.take_type({Type::b8, Type::b16, Type::b32, Type::b64, Type::u8, Type::u16, Type::u32,
                     Type::u64, Type::s8, Type::s16, Type::s32, Type::s64, Type::f32, Type::f64});
    const Address address = d.address(d.operand(stores ? 0 : 1), space);
    if (stores) {
        emit_store(d, address, type, is_strong, d.elements(d.operand(1), count));
    } else {
        d.accept("nc");
        emit_load(d, address, type, is_strong, d.elements(d.operand(0), count));
    }
}

void decode_prefetch(Decoder& d) {
    d.expect({"L1", "L2"});
    d.address(d.operand(0), take_space(d));
}

Type type_of_field(Decoder& d, Field field) {
    if (!std::has_single_bit(field.size) || field.size > 8) {
        d.invalid("passes a register for a parameter that does not fit one");
    }
    static constexpr Type types[] = {Type::b8, Type::b16, Type::b32, Type::b64};
    return types[std::countr_zero(field.size)];
}

constexpr Opcode opcodes[] = {{"ld", decode_access},
                              {"ldu", decode_access},
                              {"st", decode_access},
                              {"prefetch", decode_prefetch},
                              {"prefetchu", decode_prefetch}};

} // namespace load_store
} // namespace

Family load_store_family() {
    return load_store::opcodes;
}

void load_from_stack(Decoder& d, const Operand& destination, Field field) {
    load_store::emit_load(d, {d.stack_address(field.offset), 0, window::local},
                          load_store::type_of_field(d, field), false, {destination});
}

void store_on_stack(Decoder& d, const Operand& source, Field field) {
    load_store::emit_store(d, {d.stack_address(field.offset), 0, window::local},
                           load_store::type_of_field(d, field), false, {source});
}

} // namespace gx::cpu
