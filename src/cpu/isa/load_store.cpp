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
void gather(Word<T>* __restrict out, const Spread& spread) {
    const auto each_lane = [&](const auto& place) {
        GX_INDEPENDENT_LANES
        for (u32 lane = 0; lane < warp_size; ++lane) {
            out[lane] = read_at<T>(place(lane));
        }
    };
    if (spread.stride == 0 && spread.offsets == nullptr) {
        std::fill_n(out, warp_size, read_at<T>(spread.base));
    } else if (spread.stride == 0) {
        each_lane([&](u32 lane) { return spread.base + spread.offsets[lane]; });
    } else if (spread.stride == sizeof(T) && spread.offsets == nullptr) {
        each_lane([&](u32 lane) { return spread.base + lane * sizeof(T); });
    } else {
        each_lane([&](u32 lane) { return spread.place(lane); });
    }
}

template <class T>
void load(Warp& warp, const Op& op) {
    Spread spread = locate(warp, op, sizeof(T) * op.count, Access::read);
    if (spread.base == nullptr) {
        load_each<T>(warp, op);
        return;
    }
    for (u32 element = 0; element < op.count; ++element, spread.base += sizeof(T)) {
        gather<T>(warp.results<Word<T>>(op.out[element]), spread);
        warp.commit<Word<T>>(op.out[element]);
    }
}

template <class T>
void store(Warp& warp, const Op& op) {
    Spread spread = locate(warp, op, sizeof(T) * op.count, Access::write);
    if (spread.base == nullptr) {
        store_each<T>(warp, op);
        return;
    }
    const Mask active = warp.active();
    for (u32 element = 0; element < op.count; ++element, spread.base += sizeof(T)) {
        const Word<T>* const values = warp.lanes<Word<T>>(op.in[1 + element]);
        if (spread.stride == sizeof(T) && spread.offsets == nullptr && active == all_lanes) {
            GX_INDEPENDENT_LANES
            for (u32 lane = 0; lane < warp_size; ++lane) {
                write_at<T>(spread.base + lane * sizeof(T), values[lane]);
            }
        } else {
            for (const u32 lane : Lanes(active)) {
                write_at<T>(spread.place(lane), values[lane]);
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

/// How an instruction reaches memory.
struct Manner {
    MemoryTraits traits{};
    bool is_strong = false; ///< Whether other threads are meant to see it.
};

void emit_load(Decoder& d, const Address& address, Type type, Manner manner,
               const std::vector<Operand>& destinations) {
    static constexpr Handler (*forms[][2])(bool) = {{load_of<u8>, load_of<s8>},
                                                    {load_of<u16>, load_of<s16>},
                                                    {load_of<u32>, load_of<u32>},
                                                    {load_of<u64>, load_of<u64>}};
    const auto form = forms[std::countr_zero(ptx::size_of(type))][ptx::is_signed(type)];
    Op& op = emit_access(d, form(manner.is_strong), address, Role::load, type, manner.traits);
    op.count = static_cast<u8>(destinations.size());
    d.write_results(op, destinations, type);
}

void emit_store(Decoder& d, const Address& address, Type type, Manner manner,
                const std::vector<Operand>& sources) {
    static constexpr Handler (*forms[])(bool) = {store_of<u8>, store_of<u16>, store_of<u32>,
                                                 store_of<u64>};
    std::array<Slot, 4> values;
    for (std::size_t index = 0; index < sources.size(); ++index) {
        values[index] = sources[index].name == "_" ? d.constant(0, is_wide(type))
                                                   : d.read(sources[index], type);
    }
    Op& op = emit_access(d, forms[std::countr_zero(ptx::size_of(type))](manner.is_strong), address,
                         Role::store, type, manner.traits);
    op.count = static_cast<u8>(sources.size());
    std::ranges::copy(values, op.in.begin() + 1);
}

/// A load from a fixed place in a kernel's parameters is done once for the block. Returns whether
/// this is one.
bool load_parameters(Decoder& d, Type type, const std::vector<Operand>& destinations) {
    const Operand& place = d.operand(1).parts[0];
    const std::optional<Symbol> symbol = d.scopes().find(place.name);
    if (!symbol || symbol->kind != Symbol::Kind::parameter) {
        return false;
    }
    const u32 size = ptx::size_of(type);
    const u64 total = size * destinations.size();
    const u64 start = symbol->value + place.constant.bits;
    std::vector<ParameterValue>& values = d.function().parameter_values;
    constexpr std::size_t most_values = 256;
    if (!Region{0, d.function().parameter_bytes}.holds(start, total) || start % total != 0 ||
        values.size() >= most_values) {
        return false;
    }
    for (std::size_t index = 0; index < destinations.size(); ++index) {
        const u32 offset =
            values.empty() ? 0 : values.back().slot.offset + values.back().slot.bytes();
        const Slot slot{offset, Bank::parameter, is_wide(type)};
        values.push_back({slot, {static_cast<u32>(start + index * size), size}});
        d.write(destinations[index], type, ptx::is_signed(type) ? extend(d, slot, type) : slot);
    }
    return true;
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
    MemoryTraits traits = accept_ordering(d);
    traits.is_global = space == Space::global;
    const Manner manner{traits, traits.ordering != Ordering::weak || d.has("cv") || d.has("cg")};
    accept_cache_hints(d);
    const u32 count = d.take_vector_width();
    const Type type =
        d.take_type({Type::b8, Type::b16, Type::b32, Type::b64, Type::u8, Type::u16, Type::u32,
                     Type::u64, Type::s8, Type::s16, Type::s32, Type::s64, Type::f32, Type::f64});
    const Address address = d.address(d.operand(stores ? 0 : 1), space);
    if (stores) {
        emit_store(d, address, type, manner, d.elements(d.operand(1), count));
        return;
    }
    d.accept("nc");
    const std::vector<Operand> destinations = d.elements(d.operand(0), count);
    if (!load_parameters(d, type, destinations)) {
        emit_load(d, address, type, manner, destinations);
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
                          load_store::type_of_field(d, field), {}, {destination});
}

void store_on_stack(Decoder& d, const Operand& source, Field field) {
    load_store::emit_store(d, {d.stack_address(field.offset), 0, window::local},
                           load_store::type_of_field(d, field), {}, {source});
}

} // namespace gx::cpu
