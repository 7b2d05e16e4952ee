#include "cpu/machine/block_memory.hpp"

#include "base/arithmetic.hpp"
#include "reflect/signature.hpp"

#include <algorithm>
#include <utility>

namespace gx::cpu {

BlockMemory::BlockMemory(const Launch& launch, const Context& context)
    : launch_(launch), context_(context) {
    lay_out_shared_memory();
}

/// Gaps between the variables' addresses make an overrun of one a fault.
void BlockMemory::lay_out_shared_memory() {
    constexpr u64 gap = 16 << 10;
    constexpr u64 host_alignment = 16;
    const std::vector<u32>& variables = launch_.kernel->needs.shared_variables;
    shared_ = Storage(launch_.kernel->needs.shared_bytes + launch_.dynamic_shared_bytes +
                      variables.size() * host_alignment);
    u64 offset = 0;
    u64 used = 0;
    const auto place = [&](u64 size, u64 alignment, const std::string* name) {
        offset = align_up(offset + gap, std::max(alignment, gap));
        shared_regions_.push_back(
            {{window::shared + offset, size, shared_.data() + used, true}, name});
        used += align_up(size, host_alignment);
        return static_cast<u32>(std::exchange(offset, offset + size));
    };
    std::vector<u32> dynamic;
    u32 dynamic_alignment = 1;
    for (const u32 index : variables) {
        const SharedVariable& variable = launch_.program->shared_variables[index];
        if (variable.size != 0) {
            shared_offsets_[index] = place(variable.size, variable.alignment, &variable.name);
        } else {
            dynamic.push_back(index);
            dynamic_alignment = std::max(dynamic_alignment, variable.alignment);
        }
    }
    if (!dynamic.empty()) {
        const u32 start = place(launch_.dynamic_shared_bytes, dynamic_alignment, nullptr);
        for (const u32 index : dynamic) {
            shared_offsets_[index] = start;
        }
    }
}

void BlockMemory::reset() {
    shared_.poison();
    refresh();
}

void BlockMemory::refresh() {
    const u64 frees = count_of_frees();
    if (std::exchange(frees_seen_, frees) != frees) {
        cache_.fill({});
        found_.clear();
    }
}

Region BlockMemory::find(u64 address) {
    if (window::holds(window::shared, address)) {
        for (const SharedRegion& shared : shared_regions_) {
            if (shared.region.holds(address, 1)) {
                return shared.region;
            }
        }
        return {};
    }
    if (window::holds(window::parameters, address)) {
        const std::vector<std::byte>& bytes = launch_.parameters;
        return {window::parameters, bytes.size(), const_cast<std::byte*>(bytes.data()), false};
    }
    return find_global(address);
}

Region BlockMemory::find_global(u64 address) {
    auto known = found_.lower_bound(address);
    if (known == found_.end() || !known->second->holds(address, 1)) {
        std::shared_ptr<Allocation> allocation = find_allocation(address);
        if (!allocation || !may_reach(*allocation)) {
            return {};
        }
        known = found_.insert_or_assign(allocation->address, allocation).first;
    }
    const Allocation& allocation = *known->second;
    return {allocation.address, allocation.size, allocation.data(),
            allocation.kind != MemoryKind::constant};
}

bool BlockMemory::may_reach(const Allocation& allocation) const {
    if (allocation.kind == MemoryKind::array) {
        return false;
    }
    if (allocation.device == context_.device() || allocation.on_host() ||
        allocation.kind == MemoryKind::managed) {
        return true;
    }
    if (allocation.device >= limits::listed_devices) {
        return false;
    }
    return allocation.pool ? allocation.pool->open_to_peer.load() : context_.reaches_peer();
}

std::byte* BlockMemory::resolve(const Warp& warp, u32 lane, u64 address, u64 size, u64 alignment,
                                Access access) {
    const Region region =
        window::holds(window::local, address)
            ? Region{window::local, warp.frame().stack_top, warp.stack(lane), true}
            : region_at(address, 0);
    const auto fault = [&](CUresult code, const char* how) {
        return Fault{code, lane,
                     concat(access == Access::read ? "read " : "wrote ", ByteSize{size}, how),
                     concat("It used address ", Hex{address}, ". ", describe(warp, address))};
    };
    if (!region.holds(address, size)) {
        throw fault(CUDA_ERROR_ILLEGAL_ADDRESS, " out of bounds");
    }
    if ((address & (alignment - 1)) != 0) {
        throw fault(CUDA_ERROR_MISALIGNED_ADDRESS, " at a misaligned address");
    }
    if (access == Access::write && !region.is_writable) {
        throw fault(CUDA_ERROR_ILLEGAL_ADDRESS, " to read-only memory");
    }
    return region.data + (address - region.begin);
}

std::string BlockMemory::describe(const Warp& warp, u64 address) const {
    // A small negative offset lands just below a window, or wraps round to its end.
    const auto is_near = [&](u64 start) {
        return address + window::size / 2 - start < 2 * window::size;
    };
    if (is_near(window::shared)) {
        return describe_shared(address);
    }
    if (is_near(window::local)) {
        const u32 size = warp.frame().stack_top;
        return describe_position(address, window::local, size,
                                 concat("the thread's ", ByteSize{size}, " of local memory"));
    }
    if (is_near(window::parameters)) {
        return describe_position(address, window::parameters, launch_.parameters.size(),
                                 "the kernel's parameters");
    }
    std::string text = describe_address(address);
    const std::shared_ptr<Allocation> allocation = find_allocation(address);
    if (allocation && allocation->device != context_.device() && !may_reach(*allocation)) {
        text += concat(" That belongs to cpu:", allocation->device,
                       ", and peer access to it is not enabled.");
    }
    return text;
}

std::string BlockMemory::describe_shared(u64 address) const {
    if (shared_regions_.empty()) {
        return "The kernel has no shared memory.";
    }
    const auto distance = [&](const SharedRegion& shared) {
        const u64 end = shared.region.begin + shared.region.size;
        return address < shared.region.begin ? shared.region.begin - address
                                             : address - std::min(address, end);
    };
    const SharedRegion& nearest = *std::ranges::min_element(shared_regions_, {}, distance);
    return describe_position(address, nearest.region.begin, nearest.region.size,
                             concat(nearest.describe(), " of ", ByteSize{nearest.region.size}));
}

std::string BlockMemory::describe_shared_byte(const std::byte* place) const {
    const SharedRegion& shared = *std::ranges::find_if(shared_regions_, [&](const auto& other) {
        return place < other.region.data + other.region.size;
    });
    return concat("byte ", place - shared.region.data, " of ", shared.describe());
}

std::string BlockMemory::SharedRegion::describe() const {
    return name != nullptr ? concat("the shared variable '", reflect::plain_name(*name), "'")
                           : std::string("the dynamic shared memory");
}

} // namespace gx::cpu
