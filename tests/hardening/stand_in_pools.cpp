#include "stand_in_parts.hpp"

#include "base/immortal.hpp"
#include "cpu/api.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

namespace gx::test {
namespace {

struct PooledBlock {
    CUdeviceptr address;
    std::size_t bytes;
    CUmemoryPool pool;
    CUstream freed_on = nullptr;
    CUevent freed = nullptr;

    bool is_idle() const { return cpu::api().EventQuery(freed) != CUDA_ERROR_NOT_READY; }
};

class Pools {
public:
    void set_threshold(CUmemoryPool pool, std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        thresholds_[pool] = bytes;
    }

    CUresult allocate(CUdeviceptr* out, std::size_t bytes, CUmemoryPool pool, CUstream stream) {
        const std::scoped_lock lock(mutex_);
        // On the stream that freed it, a block is reused while earlier work may still be running.
        const auto reusable = std::ranges::find_if(freed_, [&](const PooledBlock& block) {
            return block.pool == pool && block.bytes == bytes &&
                   (block.freed_on == stream || block.is_idle());
        });
        if (reusable != freed_.end()) {
            *out = reusable->address;
            cpu::api().EventDestroy(reusable->freed);
            freed_.erase(reusable);
        } else if (const CUresult result =
                       cpu::api().MemAllocFromPoolAsync(out, bytes, pool, stream)) {
            return result;
        }
        live_[*out] = {*out, bytes, pool};
        return CUDA_SUCCESS;
    }

    CUresult free(CUdeviceptr address, CUstream stream) {
        const std::scoped_lock lock(mutex_);
        const auto live = live_.extract(address);
        if (!live) {
            return CUDA_ERROR_INVALID_VALUE;
        }
        PooledBlock block = live.mapped();
        block.freed_on = stream;
        if (cpu::api().EventCreate(&block.freed, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS ||
            cpu::api().EventRecord(block.freed, stream) != CUDA_SUCCESS) {
            return cpu::api().MemFreeAsync(address, stream); // After a fault.
        }
        freed_.push_front(block);
        return CUDA_SUCCESS;
    }

    void forget(CUdeviceptr address) {
        const std::scoped_lock lock(mutex_);
        live_.erase(address);
    }

    void trim(CUmemoryPool pool, std::size_t kept_bytes) {
        const std::scoped_lock lock(mutex_);
        std::size_t held = 0;
        for (const auto& [address, block] : live_) {
            held += block.pool == pool ? block.bytes : 0;
        }
        for (const PooledBlock& block : freed_) {
            held += block.pool == pool ? block.bytes : 0;
        }
        std::erase_if(freed_, [&](const PooledBlock& block) {
            const bool goes = block.pool == pool && held > kept_bytes && block.is_idle();
            if (goes) {
                held -= block.bytes;
                cpu::api().MemFreeAsync(block.address, nullptr);
                cpu::api().EventDestroy(block.freed);
            }
            return goes;
        });
        cpu::api().StreamSynchronize(nullptr);
    }

    void trim_to_thresholds() {
        std::unique_lock lock(mutex_);
        const auto thresholds = freed_.empty() ? decltype(thresholds_){} : thresholds_;
        lock.unlock();
        for (const auto& [pool, bytes] : thresholds) {
            trim(pool, bytes);
        }
    }

    void destroy(CUmemoryPool pool) {
        trim(pool, 0);
        const std::scoped_lock lock(mutex_);
        thresholds_.erase(pool);
    }

private:
    std::mutex mutex_;
    std::map<CUmemoryPool, std::size_t> thresholds_;
    std::map<CUdeviceptr, PooledBlock> live_;
    std::list<PooledBlock> freed_; ///< The newest first, which is the likeliest to be in use.
};

Pools& pools() {
    return immortal<Pools>();
}

} // namespace

void add_reusing_pools(driver::Api& api) {
    api.MemPoolSetAttribute = [](CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
        if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
            pools().set_threshold(pool, *static_cast<cuuint64_t*>(value));
        }
        return cpu::api().MemPoolSetAttribute(pool, attribute, value);
    };
    api.MemAllocFromPoolAsync = [](CUdeviceptr* out, std::size_t bytes, CUmemoryPool pool,
                                   CUstream stream) {
        ++controls().pool_allocations;
        controls().last_pool_request = bytes;
        return pools().allocate(out, bytes, pool, stream);
    };
    api.MemFreeAsync = [](CUdeviceptr address, CUstream stream) {
        return pools().free(address, stream);
    };
    api.MemFree = [](CUdeviceptr address) {
        pools().forget(address);
        return cpu::api().MemFree(address);
    };
    api.MemPoolTrimTo = [](CUmemoryPool pool, std::size_t kept_bytes) {
        pools().trim(pool, kept_bytes);
        return CUDA_SUCCESS;
    };
    api.MemPoolDestroy = [](CUmemoryPool pool) {
        pools().destroy(pool);
        return cpu::api().MemPoolDestroy(pool);
    };
    // As on a GPU, nothing else makes a pool give memory back.
    api.StreamSynchronize = [](CUstream stream) {
        const CUresult result = cpu::api().StreamSynchronize(stream);
        pools().trim_to_thresholds();
        return result;
    };
}

} // namespace gx::test
