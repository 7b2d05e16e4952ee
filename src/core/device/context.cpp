#include "core/device/context.hpp"

#include "base/arithmetic.hpp"
#include "core/device/release_thread.hpp"
#include "platform/environment.hpp"

namespace gx::core {
namespace {

std::shared_ptr<Device> open_by_name(const char* name) {
    const DeviceChoice choice = choose_device(name);
    // A faulted device recovers only once the releases that finalizers queued are done.
    release_thread().drain();
    return Device::open(choice);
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
    : allocator_(std::make_shared<Allocator>(open_by_name(device_name))),
      cache_(compiler::CacheSettings::from_environment()),
      is_checked_(platform::variable("GX_CHECKS") != "0") {}

Context::~Context() {
    attempt([this] { synchronize(); });
    device().addresses().erase_all(this);
}

compiler::Target Context::target() const noexcept {
    return {.architecture = static_cast<int>(device().info().architecture),
            .runs_machine_code = api().runs_machine_code,
            .driver_version = device().driver_version()};
}

CUdeviceptr Context::allocate(std::uint64_t bytes) {
    if (bytes == 0) {
        return 0;
    }
    auto memory = std::make_shared<Memory>(allocator_, bytes);
    const CUdeviceptr address = memory->address();
    device().addresses().insert({address, bytes, AddressMap::Kind::allocation, std::move(memory)},
                                this);
    return address;
}

void Context::free(CUdeviceptr address) {
    AddressMap& addresses = device().addresses();
    if (address == 0 || addresses.take_allocation(address)) {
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
    StreamSet& queues = device().queues();
    queues.for_each([&](TrackedStream& other) {
        if (other.default_stream() == &queue() || &other == &queues.released_work()) {
            other.finish();
        }
    });
    // Even if it is idle, so that an earlier fault is reported.
    queue().synchronize();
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
