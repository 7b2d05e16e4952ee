#include "core/device/context.hpp"

#include "base/arithmetic.hpp"
#include "core/device/release_thread.hpp"
#include "platform/environment.hpp"

namespace gx::core {
namespace {

std::shared_ptr<Device> open_by_name(const char* name) {
    const DeviceChoice choice = choose_device(name);
    std::shared_ptr<Device> device = Device::open(choice);
    if (device->has_faulted()) {
        // It recovers once nothing holds it, and finalizers may have queued the last releases.
        device.reset();
        release_thread().drain();
        device = Device::open(choice);
    }
    return device;
}

} // namespace

void WorkTarget::require_live(std::string_view operation) const {
    if (recording) {
        fail(
            Status::state, operation,
            " cannot be recorded into a graph. Do it before gx_graph_begin or after gx_graph_end.");
    }
}

Context::Context(const char* device_name)
    : device_(open_by_name(device_name)), default_stream_(device_->work(), make_timeline()),
      cache_(compiler::CacheSettings::from_environment()),
      is_checked_(platform::variable("GX_CHECKS") != "0"),
      is_strict_(platform::variable("GX_CHECKS") == "strict") {}

Context::~Context() {
    if (!attempt([this] { synchronize(); })) {
        device_->work()->finish();
    }
    device().addresses().erase_all(this);
    driver().faults().dismiss(this);
}

std::shared_ptr<Timeline> Context::make_timeline(int priority) const {
    return std::make_shared<Timeline>(device_->shared_driver(),
                                      driver::make_stream(driver(), priority), this);
}

CUdeviceptr Context::allocate(std::uint64_t bytes, PaddedRows rows) {
    if (bytes == 0) {
        return 0;
    }
    auto memory = std::make_shared<Memory>(allocator(), bytes, rows);
    const CUdeviceptr address = memory->address();
    device().addresses().insert({address, bytes, AddressMap::Kind::allocation, std::move(memory)},
                                this);
    return address;
}

CUdeviceptr Context::allocate_rows(std::uint64_t row_bytes, std::uint64_t rows) {
    const std::uint64_t pitch = pitch_for(row_bytes);
    const bool is_padded = pitch != row_bytes;
    return allocate(multiply_sizes(pitch, rows),
                    is_padded ? PaddedRows{row_bytes, pitch} : PaddedRows{});
}

void Context::free(CUdeviceptr address) {
    if (address == 0) {
        return;
    }
    AddressMap& addresses = device().addresses();
    if (auto memory = addresses.take_allocation(address)) {
        // A graph or a texture may hold it still. The last to let go gives it to the allocator.
        memory.reset();
        return;
    }
    std::string reason = concat("it is not what gx_alloc gave on ", driver().id());
    const auto region = addresses.find(address);
    if (region && region->kind == AddressMap::Kind::allocation && address != region->end()) {
        reason = concat("it lies ", ByteSize{address - region->base},
                        " into an allocation. Free the address that gx_alloc gave");
    } else if (!region && addresses.was_freed(address)) {
        reason = "it has been freed already";
    }
    fail(Status::argument, "Could not free ", Hex{address}, ": ", reason, ".");
}

std::uint64_t Context::pitch_for(std::uint64_t row_bytes) const {
    // Whole cache lines keep each row's accesses coalesced.
    constexpr int cache_line = 128;
    const int for_textures = driver().attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
    return align_up(row_bytes, std::max(cache_line, for_textures));
}

gx_memory_info Context::memory_info() const {
    release_thread().drain();
    allocator()->catch_up();
    const driver::Current current(driver());
    std::size_t free = 0;
    std::size_t total = 0;
    driver().check(api().MemGetInfo(&free, &total), "measure the free memory");
    const AddressMap::Usage usage = device().addresses().usage(this);
    return {.free_bytes = free,
            .total_bytes = total,
            .live_bytes = usage.bytes,
            .live_allocations = usage.allocations};
}

void Context::synchronize() {
    const auto is_own_and_busy = [this](Timeline& timeline) {
        return timeline.owner() == this && &timeline != &queue().timeline() &&
               !timeline.has_ended(timeline.latest());
    };
    for (const auto& timeline : device_->work()->timelines_where(is_own_and_busy)) {
        timeline->synchronize();
    }
    // Even if it is idle, so that an earlier fault is reported.
    queue().synchronize();
    allocator()->catch_up();
}

void Context::push() const {
    driver().check(api().CtxPushCurrent(driver().native()), "make the context current");
}

void Context::pop() const {
    CUcontext current = nullptr;
    driver().check(api().CtxGetCurrent(&current), "read the thread's context");
    if (current != driver().native()) {
        fail(Status::state, "Could not pop the context: it is not this thread's current one. Pair "
                            "each pop with a push on the same thread.");
    }
    driver().check(api().CtxPopCurrent(&current), "pop the context");
}

void Context::require_same_device(const Context& other, std::string_view what) const {
    if (&other.device() != &device()) {
        fail(Status::argument, what, " belongs to ", other.driver().id(), ", but this work is for ",
             driver().id(), ". Make both from the same context.");
    }
}

} // namespace gx::core
