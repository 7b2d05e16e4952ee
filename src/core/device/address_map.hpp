#pragma once

#include "core/order/resource.hpp"

#include <cuda.h>

#include <array>
#include <map>
#include <optional>

namespace gx::core {

/// The live memory that gx has handed out on one device.
class AddressMap {
public:
    /// `lent` is an allocation that has been freed while another library has it.
    enum class Kind : std::uint8_t { allocation, host, variable, graphics, lent };

    struct Region {
        CUdeviceptr base = 0;
        std::uint64_t size = 0;
        Kind kind = Kind::allocation;
        std::shared_ptr<const Resource> resource;

        CUdeviceptr end() const noexcept { return base + size; }
    };

    struct Usage {
        std::uint64_t bytes = 0;
        std::uint64_t allocations = 0;
    };

    /// The map keeps an allocation alive, and any other kind only known. `owner` is just a label.
    void insert(Region region, const void* owner);

    /// The region that holds `address`, or else ends there.
    std::optional<Region> find(CUdeviceptr address) const;

    /// Holds the region that covers the range, and returns whether there is one.
    bool hold(CUdeviceptr address, std::uint64_t bytes, KeepAlive& keep_alive) const;

    /// Takes out the allocation that starts at `address`. Null if there is none.
    std::shared_ptr<const Resource> take_allocation(CUdeviceptr address);

    /// While an allocation is lent, its addresses stay valid even if it is freed. The borrower must
    /// hold it. Addresses in other memory are passed over.
    void begin_loan(CUdeviceptr address) noexcept;
    void end_loan(CUdeviceptr address) noexcept;

    void erase(CUdeviceptr base, const void* owner) noexcept;
    void erase_all(const void* owner) noexcept;

    /// Knows the last few hundred frees, which is enough to word an error.
    bool was_freed(CUdeviceptr address) const noexcept;

    Usage usage(const void* owner) const noexcept;

private:
    struct Entry {
        std::uint64_t size;
        Kind kind;
        const void* owner;
        std::shared_ptr<const Resource> kept;
        std::weak_ptr<const Resource> known;
        std::uint32_t loans = 0;

        std::shared_ptr<const Resource> resource() const { return kept ? kept : known.lock(); }
    };

    struct Freed {
        CUdeviceptr base;
        std::uint64_t size;
    };

    using Entries = std::map<CUdeviceptr, Entry>;

    const Entries::value_type* entry_at(CUdeviceptr address) const noexcept;
    Entries::iterator allocation_at(CUdeviceptr address) noexcept;
    Entries::node_type extract(Entries::iterator entry) noexcept;

    mutable SpinLock lock_;
    Entries entries_;
    std::array<Freed, 256> freed_{};
    std::size_t free_count_ = 0;
};

} // namespace gx::core
