#pragma once

#include "driver/owned.hpp"
#include "platform/poller.hpp"

#include <cstddef>
#include <list>
#include <mutex>

namespace gx::transfer {

/// The most that counts as a small copy, which is one piece and takes microseconds.
constexpr std::uint64_t small_copy_bytes = std::uint64_t{256} << 10;

/// Two counts in pinned memory, by which a stream and the host each say how far they have got.
/// They only ever go up, and wrap around.
struct Signals {
    alignas(64) std::atomic<std::uint32_t> stream = 0;
    alignas(64) std::atomic<std::uint32_t> host = 0;
};

/// The pinned memory that a device's copies of ordinary memory go through. Pinning takes
/// milliseconds, so it is pinned in chunks, which are kept. No copy ever waits for another's block.
class PinnedPool {
    struct Chunk;

public:
    /// Small blocks stay apart, or they would break up the room for large ones.
    enum class Size : std::uint8_t { small, large };

    /// The same memory each time, which is still in the caches, or memory that has left them.
    enum class Place : std::uint8_t { warm, cold };

    static constexpr std::uint64_t chunk_bytes(Size size) noexcept {
        return std::uint64_t{size == Size::small ? 2U : 64U} << 20;
    }

    /// Goes back to the pool when it ends, with no call to the driver.
    class Block {
    public:
        Block(PinnedPool& pool, Chunk& chunk, unsigned first_unit, unsigned units) noexcept
            : pool_(pool), chunk_(chunk), first_unit_(first_unit), units_(units) {}
        ~Block();

        Block(const Block&) = delete;
        Block& operator=(const Block&) = delete;

        std::byte* data() const noexcept;
        std::uint64_t size() const noexcept;
        Signals& signals() const noexcept;

    private:
        PinnedPool& pool_;
        Chunk& chunk_;
        unsigned first_unit_;
        unsigned units_;
    };

    /// `release` is given the chunks that a burst of copies has left over.
    PinnedPool(const driver::PrimaryContext& context,
               std::function<void(driver::OwnedPinned)> release);
    ~PinnedPool();

    /// From a chunk of that size, which must be able to hold it.
    Block take(std::uint64_t bytes, Size size, Place place);

private:
    struct Claim {
        Chunk* chunk = nullptr;
        unsigned first_unit = 0;
    };

    Claim claim(std::uint64_t bytes, Size size, Place place);
    Claim grow_and_claim(std::uint64_t bytes, Size size);
    bool shed_surplus();

    const driver::PrimaryContext& context_;
    std::function<void(driver::OwnedPinned)> release_;
    std::mutex growing_;
    std::mutex mutex_; ///< Never held in the driver, since streams wait for those who take it.
    std::list<Chunk> chunks_;
    std::uint64_t pinned_bytes_ = 0;
    platform::Poller poller_;
};

} // namespace gx::transfer
