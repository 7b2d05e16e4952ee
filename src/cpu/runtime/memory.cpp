#include "cpu/runtime/memory.hpp"

#include "base/immortal.hpp"
#include "cpu/runtime/error.hpp"
#include "platform/pages.hpp"
#include "reflect/signature.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace gx::cpu {
namespace {

struct AddressSpace {
    std::mutex mutex;
    std::map<u64, std::shared_ptr<Allocation>> live;
    std::array<u64, limits::devices> used{};
    std::array<u64, limits::devices> heap_used{};
    std::atomic<u64> frees = 0;

    /// The counter that an allocation is charged to, if any.
    u64* account_of(const Allocation& allocation) {
        if (allocation.on_host()) {
            return nullptr;
        }
        return &(allocation.kind == MemoryKind::heap ? heap_used : used)[allocation.device];
    }

    void retire(Allocation& allocation) {
        if (u64* const account = account_of(allocation)) {
            *account -= allocation.size;
        }
        allocation.freed = true;
        ++frees;
    }
};

/// Keeps the addresses of the latest frees out of use, so that a stale pointer is recognised.
class Quarantine {
public:
    void add(Storage storage) noexcept {
        storage.discard();
        const std::lock_guard lock(mutex_);
        bytes_ += storage.size();
        drop(next_);
        entries_[next_] = std::move(storage);
        next_ = (next_ + 1) % capacity;
        for (std::size_t age = 0; bytes_ > most_bytes && age + 1 < capacity; ++age) {
            drop((next_ + age) % capacity);
        }
    }

    std::optional<std::string> describe(u64 address) {
        const std::lock_guard lock(mutex_);
        for (const Storage& entry : entries_) {
            const auto start = reinterpret_cast<u64>(entry.data());
            if (address - start < entry.size()) {
                return describe_position(address, start, entry.size(),
                                         concat("an allocation of ", ByteSize{entry.size()}, " at ",
                                                Hex{start}, " that has been freed"));
            }
        }
        return std::nullopt;
    }

private:
    static constexpr std::size_t capacity = 128;
    static constexpr u64 most_bytes = u64{1} << 30;

    void drop(std::size_t index) {
        bytes_ -= entries_[index].size();
        entries_[index] = {};
    }

    std::mutex mutex_;
    std::array<Storage, capacity> entries_;
    std::size_t next_ = 0;
    u64 bytes_ = 0;
};

std::shared_ptr<Allocation> nearest_allocation(u64 address) {
    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    const auto above = space.live.upper_bound(address);
    if (above == space.live.begin()) {
        return above == space.live.end() ? nullptr : above->second;
    }
    const std::shared_ptr<Allocation>& below = std::prev(above)->second;
    const u64 end = below->address + below->size;
    const bool below_is_nearer =
        above == space.live.end() || address < end || address - end <= above->first - address;
    return below_is_nearer ? below : above->second;
}

void check_room(const Allocation& allocation, u64 used) {
    const u64 total = total_memory();
    if (allocation.size > total - used) {
        refuse(CUDA_ERROR_OUT_OF_MEMORY, ByteSize{allocation.size}, " were asked for, and ",
               ByteSize{total - used}, " are free.");
    }
}

} // namespace

Allocation::~Allocation() {
    if (freed && storage.data() != nullptr) {
        immortal<Quarantine>().add(std::move(storage));
    }
}

std::shared_ptr<Allocation> allocate(AllocationRequest request) {
    immortal<Quarantine>(); // Made now, so that freeing never allocates.
    auto allocation = std::make_shared<Allocation>(request.kind, request.device);
    allocation->size = request.size;
    allocation->name = std::move(request.name);
    allocation->pool = std::move(request.pool);
    check_room(*allocation, 0);
    allocation->storage = Storage(request.size, request.alignment);
    allocation->address = reinterpret_cast<u64>(allocation->storage.data());
    if (request.starts_unset) {
        allocation->set_bits = std::make_unique<SetBits>(allocation->storage);
    } else if (request.kind != MemoryKind::variable && request.kind != MemoryKind::constant) {
        allocation->storage.poison();
    }

    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    u64* const account = space.account_of(*allocation);
    check_room(*allocation, account != nullptr ? *account : 0);
    if (!space.live.emplace(allocation->address, allocation).second) {
        refuse(CUDA_ERROR_ILLEGAL_STATE, "Host memory was freed while it was still registered.");
    }
    if (account != nullptr) {
        *account += allocation->size;
    }
    return allocation;
}

void register_host_memory(int device, u64 address, u64 size) {
    auto allocation = std::make_shared<Allocation>(MemoryKind::registered, device);
    allocation->address = address;
    allocation->size = size;

    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    if (const auto after = space.live.lower_bound(address + size); after != space.live.begin()) {
        const Allocation& other = *std::prev(after)->second;
        if (other.address + other.size > address) {
            refuse(other.kind == MemoryKind::registered ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                                        : CUDA_ERROR_INVALID_VALUE,
                   "The range overlaps ", describe_allocation(other), ".");
        }
    }
    space.live.emplace(address, std::move(allocation));
}

void free_allocation(Allocation& allocation) noexcept {
    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    if (!allocation.freed) {
        space.retire(allocation);
        space.live.erase(u64{allocation.address});
    }
}

void free_all_allocations(int device) noexcept {
    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    for (auto entry = space.live.begin(); entry != space.live.end();) {
        if (entry->second->device == device) {
            space.retire(*entry->second);
            entry = space.live.erase(entry);
        } else {
            ++entry;
        }
    }
}

std::shared_ptr<Allocation> find_allocation(u64 address) {
    std::shared_ptr<Allocation> nearest = nearest_allocation(address);
    return nearest && nearest->holds(address, 1) ? nearest : nullptr;
}

std::shared_ptr<Allocation> allocation_holding(u64 address, u64 size) {
    std::shared_ptr<Allocation> allocation = find_allocation(address);
    if (!allocation || !allocation->holds(address, size)) {
        refuse(CUDA_ERROR_INVALID_VALUE, "No allocation holds ", ByteSize{size}, " at ",
               Hex{address}, ". ", describe_address(address));
    }
    return allocation;
}

u64 count_of_frees() {
    return immortal<AddressSpace>().frees;
}

u64 total_memory() {
    static const u64 total = platform::physical_memory_bytes();
    return total;
}

u64 free_memory(int device) {
    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    return total_memory() - space.used[device];
}

u64 heap_in_use(int device) {
    AddressSpace& space = immortal<AddressSpace>();
    const std::lock_guard lock(space.mutex);
    return space.heap_used[device];
}

std::string describe_allocation(const Allocation& allocation) {
    std::string what = "an allocation";
    if (!allocation.name.empty()) {
        what = concat("the variable '", reflect::plain_name(allocation.name), "'");
    } else if (allocation.on_host()) {
        what = "pinned host memory";
    } else if (allocation.kind == MemoryKind::heap) {
        what = "a block from malloc";
    }
    return concat(what, " of ", ByteSize{allocation.size}, " at ", Hex{allocation.address});
}

std::string describe_position(u64 address, u64 start, u64 size, const std::string& what) {
    if (address < start) {
        return concat("The address is ", ByteSize{start - address}, " before ", what, ".");
    }
    if (address - start < size) {
        return concat("The address is ", ByteSize{address - start}, " into ", what, ".");
    }
    return concat("The address is ", ByteSize{address - start - size}, " past the end of ", what,
                  ".");
}

std::string describe_address(u64 address) {
    constexpr u64 first_page = 64 << 10;
    if (address < first_page) {
        return "The address is a null pointer, or a small offset from one.";
    }
    if (std::optional<std::string> freed = immortal<Quarantine>().describe(address)) {
        return *freed;
    }
    const std::shared_ptr<Allocation> nearest = nearest_allocation(address);
    if (!nearest) {
        return "No memory is allocated.";
    }
    return describe_position(address, nearest->address, nearest->size,
                             describe_allocation(*nearest));
}

} // namespace gx::cpu
