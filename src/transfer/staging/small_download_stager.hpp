#pragma once

#include "base/function_ref.hpp"
#include "driver/owned.hpp"

#include <array>
#include <mutex>

namespace gx::transfer {

/// A few small pinned slots. Through one, a small download is quicker than the driver's own
/// staging.
class SmallDownloadStager {
public:
    explicit SmallDownloadStager(const driver::PrimaryContext& context) : context_(context) {}

    /// Has `fetch` fill a slot, and copies that to `to`. Returns false, having done nothing, if the
    /// download is too large or no slot is to be had.
    bool try_download(void* to, std::uint64_t bytes, FunctionRef<void(void* slot)> fetch);

private:
    struct Slot {
        std::mutex in_use;
        driver::OwnedPinned memory;
    };

    const driver::PrimaryContext& context_;
    std::array<Slot, 4> slots_;
};

} // namespace gx::transfer
