#include "core/device/pool.hpp"

#include "driver/capture.hpp"

namespace gx::core {
namespace {

bool has_pools(const driver::PrimaryContext& context) {
    const driver::Api& api = context.api();
    return api.MemPoolCreate && api.MemPoolDestroy && api.MemPoolSetAttribute &&
           api.MemPoolSetAccess && api.MemPoolTrimTo && api.MemAllocFromPoolAsync &&
           api.MemFreeAsync && context.attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) != 0;
}

} // namespace

Pool::Pool(const driver::PrimaryContext& context, std::uint64_t kept_bytes)
    : context_(context), stream_(driver::make_stream(context)) {
    if (!has_pools(context)) {
        return;
    }
    const driver::Api& api = context.api();
    const driver::Current current(context);
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, context.ordinal()};
    CUmemoryPool pool = nullptr;
    context.check(api.MemPoolCreate(&pool, &properties), "create a memory pool");
    native_ = {context, pool};

    // By default a pool empties at every synchronisation, and is then no faster than cuMemAlloc.
    cuuint64_t threshold = kept_bytes;
    context.check(api.MemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold),
                  "set up a memory pool");

    // A pool's first allocation takes 10 ms. Opening a GPU takes hundreds, so it hides best here.
    if (CUdeviceptr first = 0; take(first, 1) == CUDA_SUCCESS) {
        give_back(first);
    }
}

Pool::~Pool() {
    attempt([this] { trim_to_bound(); });
}

CUresult Pool::take(CUdeviceptr& address, std::uint64_t bytes) {
    const driver::Api& api = context_.api();
    const driver::BesideCaptures current(context_);
    if (!native_) {
        return api.MemAlloc(&address, bytes);
    }
    CUresult result = api.MemAllocFromPoolAsync(&address, bytes, native(), stream_.get());
    if (result != CUDA_SUCCESS) {
        return result;
    }
    // Other streams may use it only once this one has got there. Unlike a wait, a query does not
    // make the pool give back what the next allocation will want.
    result = api.StreamQuery(stream_.get());
    if (result == CUDA_ERROR_NOT_READY) {
        result = api.StreamSynchronize(stream_.get());
    }
    if (result != CUDA_SUCCESS) {
        give_back(address);
    }
    return result;
}

void Pool::give_back(CUdeviceptr address) noexcept {
    attempt_twice([&] {
        const driver::BesideCaptures current(context_);
        if (context_.api().MemFreeAsync(address, stream_.get()) != CUDA_SUCCESS) {
            context_.api().MemFree(address);
        }
    });
}

void Pool::trim_to_bound() const {
    const driver::BesideCaptures current(context_);
    context_.check(context_.api().StreamSynchronize(stream_.get()), "give memory back");
}

void Pool::trim_fully() const {
    trim_to_bound();
    if (native_) {
        const driver::BesideCaptures current(context_);
        context_.check(context_.api().MemPoolTrimTo(native(), 0), "give memory back");
    }
}

void Pool::throw_if_faulted() const {
    const driver::BesideCaptures current(context_);
    if (const CUresult result = context_.api().StreamQuery(stream_.get());
        driver::is_fault(result)) {
        context_.raise(result, "finish the queued work");
    }
}

} // namespace gx::core
