#include "platform/large_stack_thread.hpp"

#include <pthread.h>

#include <bit>
#include <new>

namespace gx::platform {

void LargeStackThread::start() {
    const auto enter = [](void* self) -> void* {
        static_cast<LargeStackThread*>(self)->run();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread{};
    const int error = pthread_create(&thread, &attributes, enter, this);
    pthread_attr_destroy(&attributes);
    if (error != 0) {
        throw std::bad_alloc();
    }
    handle_ = std::bit_cast<std::uintptr_t>(thread);
}

void LargeStackThread::join() const noexcept {
    pthread_join(std::bit_cast<pthread_t>(handle_), nullptr);
}

} // namespace gx::platform
