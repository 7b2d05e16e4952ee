#include "cpu/runtime/copy.hpp"

#include "base/arithmetic.hpp"
#include "cpu/runtime/error.hpp"

#include <algorithm>
#include <cstring>

namespace gx::cpu {
namespace {

template <class Visit>
void for_each_row(const Box& box, const Visit& visit) {
    for (u64 z = 0; z < box.depth; ++z) {
        for (u64 y = 0; y < box.height; ++y) {
            visit(y, z);
        }
    }
}

SetBits* set_bits_of(const Placement& place) {
    return place.allocation ? place.allocation->set_bits.get() : nullptr;
}

} // namespace

Placement& Placement::on_device(const Box& box) {
    allocation = allocation_holding(address, span_of(box));
    return *this;
}

Placement& Placement::on_host(const Box& box) {
    require(address != 0, "The host address is null.");
    allocation = find_allocation(address);
    if (allocation && allocation->kind == MemoryKind::registered &&
        !allocation->holds(address, span_of(box))) {
        allocation = nullptr;
    }
    return allocation ? on_device(box) : *this;
}

u64 Placement::span_of(const Box& box) const {
    require(box.height == 1 || row_pitch >= box.width, "The pitch is less than a row's width.");
    return add_sizes(add_sizes(multiply_sizes(box.depth - 1, slice_pitch),
                               multiply_sizes(box.height - 1, row_pitch)),
                     box.width);
}

std::byte* Placement::row(u64 y, u64 z) const {
    return reinterpret_cast<std::byte*>(address + y * row_pitch + z * slice_pitch);
}

void Placement::throw_if_freed() const {
    if (allocation && allocation->freed) {
        refuse(CUDA_ERROR_ILLEGAL_ADDRESS, "A queued copy or fill used the allocation of ",
               ByteSize{allocation->size}, " at ", Hex{allocation->address},
               " after it had been freed.");
    }
}

void Placement::note_use(const Box& box, Usage usage, const char* actor) const {
    const Step* const step = stream_order::current_step();
    if (step == nullptr || !allocation) {
        return;
    }
    Footprint footprint;
    const u32 site = footprint.add_site({actor, ""});
    for_each_row(box, [&](u64 y, u64 z) {
        const auto start = reinterpret_cast<u64>(row(y, z));
        footprint.add(usage, start, start + box.width, site);
    });
    allocation->recent_uses.add(*allocation, *step, std::move(footprint));
}

void Placement::mark_set(const Box& box) const {
    if (SetBits* const bits = set_bits_of(*this)) {
        for_each_row(box, [&](u64 y, u64 z) { bits->set(row(y, z), box.width); });
    }
}

void Copy::operator()() const {
    to.throw_if_freed();
    from.throw_if_freed();
    from.note_use(box, Usage::read, "a copy");
    to.note_use(box, Usage::write, "a copy");
    if (set_bits_of(to) != nullptr && set_bits_of(from) != nullptr) {
        for_each_row(box, [&](u64 y, u64 z) {
            set_bits_of(to)->copy(to.row(y, z), *set_bits_of(from), from.row(y, z), box.width);
        });
    } else {
        to.mark_set(box);
    }
    for_each_row(box, [&](u64 y, u64 z) { std::memmove(to.row(y, z), from.row(y, z), box.width); });
}

void Fill::operator()() const {
    constexpr u64 largest_step = 16 << 10;
    to.throw_if_freed();
    to.note_use(box, Usage::write, "a fill");
    to.mark_set(box);
    for (u64 y = 0; y < box.height; ++y) {
        std::byte* const row = to.row(y, 0);
        std::memcpy(row, &value, value_size);
        for (u64 done = value_size; done < box.width;) {
            const u64 step = std::min({done, box.width - done, largest_step});
            std::memcpy(row + done, row, step);
            done += step;
        }
    }
}

Fill make_fill(u64 address, u32 value, u32 value_size, u64 count, u64 height, u64 pitch) {
    require(value_size == 1 || value_size == 2 || value_size == 4,
            "A fill's value has 1, 2 or 4 bytes.");
    require(count != 0 && height != 0, "The fill is empty.");
    require(address % value_size == 0, "The address is not aligned to the value's size.");
    const Box box{multiply_sizes(count, value_size), height};
    return {Placement{address, pitch}.on_device(box), box, value, value_size};
}

} // namespace gx::cpu
