#pragma once

#include "driver/primary_context.hpp"

#include <utility>

namespace gx::driver {

/// Owns one driver object, which the table's entry `Destroy` ends. The context must outlive it.
template <class Native, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(const PrimaryContext& context, Native native) noexcept
        : context_(&context), native_(native) {}

    Owned(Owned&& other) noexcept
        : context_(std::exchange(other.context_, nullptr)), native_(other.native_) {}

    Owned& operator=(Owned other) noexcept {
        std::swap(context_, other.context_);
        std::swap(native_, other.native_);
        return *this;
    }

    ~Owned() {
        if (context_ != nullptr) {
            attempt_twice([this] {
                const Current current(*context_);
                (context_->api().*Destroy)(native_);
            });
        }
    }

    Native get() const noexcept { return native_; }
    explicit operator bool() const noexcept { return context_ != nullptr; }

private:
    const PrimaryContext* context_ = nullptr;
    Native native_{};
};

using OwnedStream = Owned<CUstream, &Api::StreamDestroy>;
using OwnedEvent = Owned<CUevent, &Api::EventDestroy>;
using OwnedPinned = Owned<void*, &Api::MemFreeHost>;
using OwnedModule = Owned<CUmodule, &Api::ModuleUnload>;

/// Every stream of gx's is non-blocking, so other libraries' use of stream 0 never stalls it.
inline OwnedStream make_stream(const PrimaryContext& context, int priority = 0) {
    const Current current(context);
    CUstream stream = nullptr;
    context.check(context.api().StreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, priority),
                  "create a stream");
    return {context, stream};
}

/// Reads the answer to a query of a stream or an event, and throws if it is a failure.
inline bool is_ready(const PrimaryContext& context, CUresult answer, const char* action) {
    if (answer != CUDA_ERROR_NOT_READY) {
        context.check(answer, action);
    }
    return answer == CUDA_SUCCESS;
}

/// The context must be current.
inline bool is_idle(const PrimaryContext& context, CUstream stream) {
    return is_ready(context, context.api().StreamQuery(stream), "query a stream");
}

inline OwnedEvent make_event(const PrimaryContext& context,
                             unsigned flags = CU_EVENT_DISABLE_TIMING) {
    const Current current(context);
    CUevent event = nullptr;
    context.check(context.api().EventCreate(&event, flags), "create an event");
    return {context, event};
}

inline OwnedPinned make_pinned(const PrimaryContext& context, std::uint64_t bytes) {
    const Current current(context);
    void* memory = nullptr;
    context.check(context.api().MemHostAlloc(&memory, bytes,
                                             CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP),
                  "allocate ", ByteSize{bytes}, " of pinned memory");
    return {context, memory};
}

} // namespace gx::driver
