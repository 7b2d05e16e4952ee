#include "cpu/codegen/lanewise.hpp"
#include "cpu/isa/families.hpp"

// The lanes of a collective may come to it at different times, and by different instructions. Each
// leaves its member mask (in[0]) and its value (in[1]) with the warp, and waits for the others.

namespace gx::cpu {
namespace {
namespace collective {

void offer(Warp& warp, const Op& op) {
    warp.merge(warp.members.data(), warp.lanes<u32>(op.in[0]));
    if (op.in[1].wide) {
        warp.merge(warp.offered_wide.data(), warp.lanes<u64>(op.in[1]));
    } else {
        warp.merge(warp.offered.data(), warp.lanes<u32>(op.in[1]));
    }
    warp.meet(op);
}

void do_nothing(Warp& /*warp*/, const Op& /*op*/) {}

void active_mask(Warp& warp, const Op& op) {
    warp.broadcast(op.out[0], warp.active());
}

enum class Shuffle : u8 { up, down, butterfly, index };

template <Shuffle mode>
void shuffle(Warp& warp, const Op& op) {
    std::array<u32, warp_size> values;
    std::array<u32, warp_size> in_range;
    const u32* const distances = warp.lanes<u32>(op.in[2]);
    const u32* const bounds = warp.lanes<u32>(op.in[3]);
    for (s32 lane = 0; lane < s32{warp_size}; ++lane) {
        const auto b = static_cast<s32>(distances[lane] & 31);
        const auto segment = static_cast<s32>(bounds[lane] >> 8 & 31);
        const s32 limit = (lane & segment) | (static_cast<s32>(bounds[lane] & 31) & ~segment);
        const s32 source = mode == Shuffle::up          ? lane - b
                           : mode == Shuffle::down      ? lane + b
                           : mode == Shuffle::butterfly ? lane ^ b
                                                        : (lane & segment) | (b & ~segment);
        const bool is_valid = mode == Shuffle::up ? source >= limit : source <= limit;
        values[lane] = static_cast<u32>(is_valid ? source : lane);
        in_range[lane] = to_word(is_valid);
    }
    for (u32& value : values) {
        value = warp.offered[value];
    }
    warp.merge(warp.lanes<u32>(op.out[0]), values.data());
    warp.merge(warp.lanes<u32>(op.out[1]), in_range.data());
}

enum class Vote : u8 { all, any, uniform, ballot };

template <Vote mode>
void vote(Warp& warp, const Op& op) {
    Mask ayes = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) {
        ayes |= warp.offered[lane] & lane_bits[lane];
    }
    const Mask live = warp.live();
    u32* const out = warp.results<u32>(op.out[0]);
    GX_INDEPENDENT_LANES
    for (u32 lane = 0; lane < warp_size; ++lane) {
        const Mask voters = warp.members[lane] & live;
        const Mask yes = ayes & voters;
        const bool holds =
            mode == Vote::any ? yes != 0 : (yes == voters) | (mode == Vote::uniform && yes == 0);
        out[lane] = mode == Vote::ballot ? yes : to_word(holds);
    }
    warp.commit<u32>(op.out[0]);
}

template <bool needs_all>
void match(Warp& warp, const Op& op) {
    const auto value = [&](u32 lane) {
        return op.in[1].wide ? warp.offered_wide[lane] : warp.offered[lane];
    };
    for (const u32 lane : Lanes(warp.active())) {
        const Mask members = warp.members[lane] & warp.live();
        Mask same = 0;
        for (const u32 other : Lanes(members)) {
            same |= value(other) == value(lane) ? lane_bit(other) : 0;
        }
        warp.lanes<u32>(op.out[0])[lane] = needs_all && same != members ? 0 : same;
        warp.lanes<u32>(op.out[1])[lane] = to_word(same == members);
    }
}

/// Emits a collective whose results are a value and a predicate.
std::array<Slot, 2> emit_collective(Decoder& d, Role role, Handler finish,
                                    std::initializer_list<Slot> inputs) {
    const std::array results{d.temporary(false), d.temporary(false)};
    Op& op = d.emit(accelerated<offer>(), inputs);
    op.finish = finish;
    op.role = role;
    op.flow = Flow::pause;
    op.out = {results[0], results[1]};
    return results;
}

/// Old PTX has forms without .sync, for whichever lanes are active.
Slot read_members(Decoder& d, std::size_t index) {
    return d.accept("sync") ? d.read(index, Type::b32) : d.apply({active_mask}, {});
}

void decode_shfl(Decoder& d) {
    const Handler modes[] = {
        accelerated<shuffle<Shuffle::up>>(), accelerated<shuffle<Shuffle::down>>(),
        accelerated<shuffle<Shuffle::butterfly>>(), accelerated<shuffle<Shuffle::index>>()};
    const Type type = d.take_type({Type::b32});
    const auto [value, in_range] =
        emit_collective(d, Role::shuffle, modes[d.expect({"up", "down", "bfly", "idx"})],
                        {read_members(d, 4), d.read(1, type), d.read(2, type), d.read(3, type)});
    d.write_pair(type, value, in_range);
}

void decode_vote(Decoder& d) {
    const Handler modes[] = {accelerated<vote<Vote::all>>(), accelerated<vote<Vote::any>>(),
                             accelerated<vote<Vote::uniform>>(), accelerated<vote<Vote::ballot>>()};
    const Type type = d.take_type({d.has("ballot") ? Type::b32 : Type::pred});
    d.write(type, emit_collective(d, Role::vote, modes[d.expect({"all", "any", "uni", "ballot"})],
                                  {read_members(d, 2), d.read(1, Type::pred)})[0]);
}

void decode_match(Decoder& d) {
    const Type type = d.take_type({Type::b32, Type::b64});
    const auto [lanes, all_match] =
        emit_collective(d, Role::vote, d.expect({"any", "all"}) == 1 ? match<true> : match<false>,
                        {read_members(d, 2), d.read(1, type)});
    d.write_pair(Type::b32, lanes, all_match);
}

void decode_activemask(Decoder& d) {
    d.write(d.take_type({Type::b32}), d.apply({active_mask}, {}));
}

/// in[0] is the barrier, in[1] its count of threads, and in[2] the lanes' votes.
template <bool waits>
void arrive(Warp& warp, const Op& op) {
    const u32 lane = warp.first_lane();
    const BarrierRequest request{warp.lanes<u32>(op.in[0])[lane], warp.lanes<u32>(op.in[1])[lane],
                                 waits};
    if (request.barrier >= limits::barriers || request.threads % warp_size != 0) {
        throw Fault{CUDA_ERROR_ILLEGAL_INSTRUCTION, lane,
                    concat("used barrier ", request.barrier, " for ", request.threads, " threads"),
                    "Barriers are numbered 0 to 15, and count threads in multiples of 32."};
    }
    warp.arrive(request, warp.where(op.in[2]));
}

void count_votes(Warp& warp, const Op& op) {
    warp.broadcast(op.out[0], warp.votes().yes);
}

void any_voted(Warp& warp, const Op& op) {
    warp.broadcast(op.out[0], to_word(warp.votes().yes != 0));
}

void all_voted(Warp& warp, const Op& op) {
    warp.broadcast(op.out[0], to_word(warp.votes().yes == warp.votes().cast));
}

void emit_arrival(Decoder& d, Handler run, bool is_aligned, std::initializer_list<Slot> inputs) {
    Op& op = d.emit(run, inputs);
    op.flow = Flow::pause;
    op.role = Role::barrier;
    op.memory.is_aligned = is_aligned;
}

void decode_barrier_reduction(Decoder& d, bool is_aligned) {
    static constexpr Handler results[] = {count_votes, any_voted, all_voted};
    const Type type = d.take_type({d.has("popc") ? Type::u32 : Type::pred});
    const bool is_counted = d.operand_count() > 3;
    emit_arrival(d, arrive<true>, is_aligned,
                 {d.read(1, Type::u32), is_counted ? d.read(2, Type::u32) : d.constant(0),
                  d.read(is_counted ? 3 : 2, Type::pred)});
    d.write(type, d.apply({results[d.expect({"popc", "or", "and"})]}, {}));
}

void decode_barrier(Decoder& d) {
    if (d.accept("warp")) {
        emit_collective(d, Role::warp_barrier, do_nothing, {read_members(d, 0), d.constant(0)});
        return;
    }
    d.accept("cta");
    const bool is_aligned = d.accept("aligned") || d.opcode() == "bar";
    if (d.accept("red")) {
        decode_barrier_reduction(d, is_aligned);
        return;
    }
    emit_arrival(d, d.expect({"sync", "arrive"}) == 0 ? arrive<true> : arrive<false>, is_aligned,
                 {d.read(0, Type::u32),
                  d.operand_count() > 1 ? d.read(1, Type::u32) : d.constant(0), d.constant(0)});
}

constexpr Opcode opcodes[] = {
    {"shfl", decode_shfl},   {"vote", decode_vote},
    {"match", decode_match}, {"activemask", decode_activemask},
    {"bar", decode_barrier}, {"barrier", decode_barrier},
};

} // namespace collective
} // namespace

Family collective_family() {
    return collective::opcodes;
}

} // namespace gx::cpu
