#include "platform/per_thread.hpp"

#include "platform/library.hpp"

#include <windows.h>

#include <new>

namespace gx::platform {

ThreadSlot::ThreadSlot(void (*destroy)(void*)) : key_(FlsAlloc(destroy)) {
    if (key_ == FLS_OUT_OF_INDEXES) {
        throw std::bad_alloc();
    }
    pin_own_library();
}

void* ThreadSlot::get() const noexcept {
    return FlsGetValue(key_);
}

void ThreadSlot::set(void* value) const {
    if (FlsSetValue(key_, value) == 0) {
        throw std::bad_alloc();
    }
}

} // namespace gx::platform
