#pragma once

#include "base/immortal.hpp"
#include "cpu/runtime/error.hpp"
#include "cpu/runtime/limits.hpp"

#include <map>
#include <memory>
#include <mutex>

namespace gx::cpu {

/// The objects behind handles. A handle is a number that is never used twice.
class Registry {
public:
    static Registry& instance() { return immortal<Registry>(); }

    template <class T>
    u64 add(int device, std::shared_ptr<T> object) {
        return insert({device, &tag<T>, std::move(object)});
    }

    /// Null unless `handle` is that of a live T.
    template <class T>
    std::shared_ptr<T> find(u64 handle) {
        return std::static_pointer_cast<T>(look_up(handle, &tag<T>));
    }

    void remove(u64 handle) noexcept;
    void remove_all(int device) noexcept;

private:
    struct Entry {
        int device;
        const void* type;
        std::shared_ptr<void> object;
    };

    template <class T>
    static inline char tag = 0;

    u64 insert(Entry entry);
    std::shared_ptr<void> look_up(u64 handle, const void* type);

    std::mutex mutex_;
    std::map<u64, Entry> entries_;
    u64 next_ = 0x100; // Past the driver's special streams.
};

} // namespace gx::cpu
