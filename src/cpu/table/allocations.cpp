#include "cpu/table/entry.hpp"

#include <algorithm>
#include <span>

namespace gx::cpu {
namespace {
namespace allocations {

u64 allocate_here(MemoryKind kind, std::size_t size, u64 alignment = limits::texture_alignment) {
    const std::shared_ptr<Context> context = healthy_context();
    require(size != 0, "The size is 0.");
    // Pinned memory is the host's to write, and a copy to it is a copy to the host.
    const bool starts_unset = kind != MemoryKind::pinned && context->checking().has(Check::unset);
    return allocate({.kind = kind,
                     .device = context->device(),
                     .size = size,
                     .alignment = alignment,
                     .starts_unset = starts_unset})
        ->address;
}

std::shared_ptr<Allocation> allocation_to_free(u64 address, std::initializer_list<MemoryKind> kinds,
                                               CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
    std::shared_ptr<Allocation> allocation = find_allocation(address);
    if (!allocation || allocation->address != address || allocation->free_is_queued ||
        std::ranges::find(kinds, allocation->kind) == kinds.end()) {
        refuse(otherwise, Hex{address}, " is not the start of a live allocation of this kind. ",
               describe_address(address));
    }
    return allocation;
}

/// As in NVIDIA's driver, a plain free waits for the device.
void free_after_work(u64 address, std::initializer_list<MemoryKind> kinds,
                     CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
    const std::shared_ptr<Context> context = current_context();
    if (address != 0) {
        const std::shared_ptr<Allocation> allocation =
            allocation_to_free(address, kinds, otherwise);
        context->wait();
        free_allocation(*allocation);
    }
    context->throw_if_faulted();
}

void get_info(std::size_t* free, std::size_t* total) {
    given(free) = free_memory(healthy_context()->device());
    given(total) = total_memory();
}

void allocate_device(CUdeviceptr* out, std::size_t size) {
    CUdeviceptr& address = given(out);
    address = allocate_here(MemoryKind::device, size);
}

void allocate_managed(CUdeviceptr* out, std::size_t size, unsigned flags) {
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST, "The flags are invalid.");
    CUdeviceptr& address = given(out);
    address = allocate_here(MemoryKind::managed, size);
}

void free_device(CUdeviceptr address) {
    free_after_work(address, {MemoryKind::device, MemoryKind::managed, MemoryKind::pooled});
}

void allocate_host(void** out, std::size_t size, unsigned /*flags*/) {
    constexpr u64 page = 4096;
    void*& address = given(out);
    address = reinterpret_cast<void*>(allocate_here(MemoryKind::pinned, size, page));
}

void free_host(void* address) {
    free_after_work(number_of(address), {MemoryKind::pinned});
}

void register_host(void* address, std::size_t size, unsigned /*flags*/) {
    const int device = healthy_context()->device();
    require(address != nullptr && size != 0 && number_of(address) < window::shared &&
                size < window::shared - number_of(address),
            "The range is empty or not in the address space.");
    register_host_memory(device, number_of(address), size);
}

void unregister_host(void* address) {
    require(address != nullptr, "The address is null.");
    free_after_work(number_of(address), {MemoryKind::registered},
                    CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

void get_device_pointer(CUdeviceptr* out, void* address, unsigned /*flags*/) {
    healthy_context();
    const std::shared_ptr<Allocation> allocation = find_allocation(number_of(address));
    require(allocation && allocation->on_host(), "The memory is not pinned or registered.");
    given(out) = number_of(address);
}

void get_pointer_attribute(CUpointer_attribute attribute, void* data, u64 address,
                           const Allocation* allocation) {
    const Allocation unknown(MemoryKind::device, CU_DEVICE_INVALID);
    const Allocation& found = allocation != nullptr ? *allocation : unknown;
    const bool is_managed = found.kind == MemoryKind::managed;
    const auto answer = [&]<class T>(T value) {
        given(static_cast<T*>(data)) = allocation ? value : T{};
    };
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return answer(u32{found.on_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE});
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return answer(allocation && !found.pool ? handle_of_context(found.device) : nullptr);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return answer(u32{is_managed});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return answer(found.device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return answer(found.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return answer(found.size);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return answer(found.pool ? found.pool->handle : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return answer(address);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return answer(found.on_host() || is_managed ? address : 0);
    default:
        refuse(CUDA_ERROR_NOT_SUPPORTED, "The CPU device lacks pointer attribute ", int{attribute},
               ".");
    }
}

void get_pointer_attributes(unsigned count, CUpointer_attribute* attributes, void** data,
                            CUdeviceptr address) {
    require(attributes != nullptr && data != nullptr, "A pointer argument is null.");
    const std::shared_ptr<Allocation> allocation = find_allocation(address);
    for (unsigned index = 0; index < count; ++index) {
        get_pointer_attribute(attributes[index], data[index], address, allocation.get());
    }
}

void create_pool(CUmemoryPool* out, const CUmemPoolProps* properties) {
    require(given(properties).allocType == CU_MEM_ALLOCATION_TYPE_PINNED &&
                properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE,
            "A pool must be of pinned memory on a device.");
    check_device(properties->location.id);
    const auto pool = std::make_shared<Pool>();
    pool->device = properties->location.id;
    publish(out, pool->device, pool);
    pool->handle = number_of(*out);
}

// A pool keeps no memory in reserve, so there is nothing to tune or trim.

void set_pool_attribute(CUmemoryPool pool, CUmemPool_attribute /*attribute*/, void* value) {
    object_of<Pool>(pool);
    require(value != nullptr, "The value is null.");
}

void trim_pool(CUmemoryPool pool, std::size_t /*keep*/) {
    object_of<Pool>(pool);
}

void set_pool_access(CUmemoryPool handle, const CUmemAccessDesc* rules, std::size_t count) {
    const std::shared_ptr<Pool> pool = object_of<Pool>(handle);
    for (const CUmemAccessDesc& rule : std::span(&given(rules), count)) {
        check_device(rule.location.id);
        if (rule.location.id != pool->device) {
            pool->open_to_peer = rule.flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
        }
    }
}

void allocate_from_pool(CUdeviceptr* out, std::size_t size, CUmemoryPool handle, CUstream queue) {
    CUdeviceptr& address = given(out);
    const std::shared_ptr<Stream> stream = stream_of(queue);
    const std::shared_ptr<Pool> pool = object_of<Pool>(handle);
    if (size > free_memory(pool->device) && size <= total_memory()) {
        stream->wait(stream->end()); // Queued frees may make room.
    }
    address = size == 0 ? 0
                        : allocate({.kind = MemoryKind::pooled,
                                    .device = pool->device,
                                    .size = size,
                                    .pool = pool,
                                    .starts_unset = stream->context().checking().has(Check::unset)})
                              ->address;
}

void free_in_order(CUdeviceptr address, CUstream queue) {
    const std::shared_ptr<Stream> stream = stream_of(queue);
    if (address != 0) {
        const auto allocation =
            allocation_to_free(address, {MemoryKind::pooled, MemoryKind::device});
        stream->submit([allocation] { free_allocation(*allocation); }, Stream::AfterFault::run);
        allocation->free_is_queued = true;
    }
}

void describe_parts(CUdeviceptr address, std::span<const ArgumentArray> arrays) {
    std::vector<ArgumentArray> parts(arrays.begin(), arrays.end());
    std::ranges::sort(parts, {}, &ArgumentArray::address);
    allocation_holding(address, 1)->parts = std::move(parts);
}

} // namespace allocations
} // namespace

void add_memory_entries(driver::Api& api) {
    using namespace allocations;
    api.describe_parts = entry<describe_parts>;
    api.MemGetInfo = entry<get_info>;
    api.MemAlloc = entry<allocate_device>;
    api.MemAllocManaged = entry<allocate_managed>;
    api.MemFree = entry<free_device>;
    api.MemHostAlloc = entry<allocate_host>;
    api.MemFreeHost = entry<free_host>;
    api.MemHostRegister = entry<register_host>;
    api.MemHostUnregister = entry<unregister_host>;
    api.MemHostGetDevicePointer = entry<get_device_pointer>;
    api.PointerGetAttributes = entry<get_pointer_attributes>;
    api.MemPoolCreate = entry<create_pool>;
    api.MemPoolDestroy = entry<destroy<Pool, CUmemoryPool>>;
    api.MemPoolSetAttribute = entry<set_pool_attribute>;
    api.MemPoolSetAccess = entry<set_pool_access>;
    api.MemPoolTrimTo = entry<trim_pool>;
    api.MemAllocFromPoolAsync = entry<allocate_from_pool>;
    api.MemFreeAsync = entry<free_in_order>;
}

} // namespace gx::cpu
