#include "platform/large_stack_thread.hpp"

#include <process.h>
#include <windows.h>

#include <new>

namespace gx::platform {

void LargeStackThread::start() {
    const auto enter = [](void* self) -> unsigned {
        static_cast<LargeStackThread*>(self)->run();
        return 0;
    };
    handle_ = _beginthreadex(nullptr, static_cast<unsigned>(stack_bytes), enter, this,
                             STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (handle_ == 0) {
        throw std::bad_alloc();
    }
}

void LargeStackThread::join() const noexcept {
    WaitForSingleObject(reinterpret_cast<HANDLE>(handle_), INFINITE);
    CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

} // namespace gx::platform
