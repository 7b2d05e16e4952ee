#pragma once

#include "transfer/staging/pinned_pool.hpp"

#include <optional>

namespace gx::transfer {

/// How far a signal is past `mark`, which is negative while it has yet to get there.
inline std::int32_t distance_past(std::uint32_t signal, std::uint32_t mark) noexcept {
    return static_cast<std::int32_t>(signal - mark);
}

/// A place where a stream says how far it has got, and waits for the host.
struct Gate {
    std::uint32_t reached;                ///< The stream's signal on arrival.
    std::optional<std::uint32_t> awaited; ///< The host's signal that lets it go on.
    std::optional<std::uint32_t> passed;  ///< The stream's signal after that.
};

/// Queues gates as the stream's own reads and writes of memory, where the device has those. They
/// take a tenth of the room in the driver's queue that a callback does, and a third of the time.
class Gates {
public:
    explicit Gates(const driver::PrimaryContext& context);

    /// The context must be current.
    void queue(CUstream stream, Signals& signals, const Gate& gate) const;

private:
    CUresult queue_memory_operations(CUstream stream, Signals& signals, const Gate& gate) const;
    CUresult queue_callback(CUstream stream, Signals& signals, const Gate& gate) const;

    const driver::PrimaryContext& context_;
    bool has_memory_operations_;
};

} // namespace gx::transfer
