#include "transfer/staging/small_download_stager.hpp"

#include <cstring>

namespace gx::transfer {

bool SmallDownloadStager::try_download(void* to, std::uint64_t bytes,
                                       FunctionRef<void(void* slot)> fetch) {
    constexpr std::uint64_t slot_bytes = std::uint64_t{256} << 10;
    if (bytes > slot_bytes) {
        return false;
    }
    for (Slot& slot : slots_) {
        if (const std::unique_lock lock(slot.in_use, std::try_to_lock); lock) {
            if (!slot.memory &&
                !attempt([&] { slot.memory = driver::make_pinned(context_, slot_bytes); })) {
                return false;
            }
            fetch(slot.memory.get());
            std::memcpy(to, slot.memory.get(), bytes);
            return true;
        }
    }
    return false;
}

} // namespace gx::transfer
