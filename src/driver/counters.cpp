#include "driver/counters.hpp"

#include "base/error.hpp"
#include "base/immortal.hpp"

#include <map>
#include <mutex>

namespace gx::driver {
namespace {

struct CountedDevices {
    std::mutex mutex;
    std::map<std::string, Counters, std::less<>> by_id;
};

} // namespace

Counter counter_for(const CUDA_MEMCPY3D& copy) noexcept {
    if (copy.srcMemoryType == CU_MEMORYTYPE_HOST) {
        return Counter::uploaded_bytes;
    }
    return copy.dstMemoryType == CU_MEMORYTYPE_HOST ? Counter::downloaded_bytes
                                                    : Counter::copied_bytes;
}

Counters& Counters::of(const std::string& device_id) {
    auto& devices = immortal<CountedDevices>();
    const std::scoped_lock lock(devices.mutex);
    return devices.by_id[device_id];
}

Counts Counters::read(std::string_view device_id) {
    auto& devices = immortal<CountedDevices>();
    const std::scoped_lock lock(devices.mutex);
    const auto found = devices.by_id.find(device_id);
    if (found == devices.by_id.end()) {
        fail(Status::not_found, "No device with the id '", device_id,
             "' has been opened. Give the id that a context's device has, such as cuda:0.");
    }
    Counts totals;
    found->second.add_to(totals);
    return totals;
}

Counts Counters::read_all() {
    auto& devices = immortal<CountedDevices>();
    const std::scoped_lock lock(devices.mutex);
    Counts totals;
    for (const auto& [id, counters] : devices.by_id) {
        counters.add_to(totals);
    }
    return totals;
}

void Counters::add(Counter which, std::uint64_t amount) noexcept {
    const std::size_t thread = threads_.of_this_thread();
    std::atomic<std::uint64_t>& count = rows_[thread][which];
    if (thread != platform::ThreadNumbers::none) [[likely]] {
        count.store(count.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
    } else {
        count.fetch_add(amount, std::memory_order_relaxed);
    }
}

void Counters::add(const Counts& amounts) noexcept {
    for (std::size_t index = 0; index < amounts.numbers.size(); ++index) {
        add(static_cast<Counter>(index), amounts.numbers[index]);
    }
}

void Counters::add_to(Counts& totals) const noexcept {
    for (std::size_t index = 0; index < totals.numbers.size(); ++index) {
        std::uint64_t sum = 0;
        for (const Row& row : rows_) {
            sum += row.numbers[index].load(std::memory_order_relaxed);
        }
        // One thread's free may have been read, but not yet the other's allocation before it.
        totals.numbers[index] += static_cast<std::int64_t>(sum) < 0 ? 0 : sum;
    }
}

} // namespace gx::driver
