#pragma once

#include "base/immortal.hpp"

#include <cstdint>
#include <memory>

namespace gx::platform {

/// One pointer per thread, passed to `destroy` when that thread ends.
class ThreadSlot {
public:
    explicit ThreadSlot(void (*destroy)(void*));

    void* get() const noexcept;
    void set(void* value) const;

private:
    std::uint32_t key_ = 0;
};

/// The calling thread's own T. Use it in place of a thread_local that has a destructor, which
/// MinGW runs on freed memory.
template <class T>
T& per_thread() {
    struct Slot : ThreadSlot {
        Slot() : ThreadSlot([](void* value) { delete static_cast<T*>(value); }) {}
    };
    const Slot& slot = immortal<Slot>();
    if (void* existing = slot.get()) {
        return *static_cast<T*>(existing);
    }
    auto made = std::make_unique<T>();
    slot.set(made.get());
    return *made.release();
}

} // namespace gx::platform
