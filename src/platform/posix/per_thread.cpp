#include "platform/per_thread.hpp"

#include <pthread.h>

#include <new>

namespace gx::platform {

ThreadSlot::ThreadSlot(void (*destroy)(void*)) {
    if (pthread_key_create(&key_, destroy) != 0) {
        throw std::bad_alloc();
    }
}

void* ThreadSlot::get() const noexcept {
    return pthread_getspecific(key_);
}

void ThreadSlot::set(void* value) const {
    if (pthread_setspecific(key_, value) != 0) {
        throw std::bad_alloc();
    }
}

} // namespace gx::platform
