#pragma once

#include "base/error.hpp"
#include "driver/api.hpp"
#include "driver/counters.hpp"
#include "driver/fault_watch.hpp"

#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace gx::driver {

/// A device's primary context, retained, and the one place where driver errors become messages.
class PrimaryContext {
public:
    PrimaryContext(const Api& api, int ordinal);
    ~PrimaryContext();

    PrimaryContext(const PrimaryContext&) = delete;
    PrimaryContext& operator=(const PrimaryContext&) = delete;

    const Api& api() const noexcept { return api_; }
    CUcontext native() const noexcept { return native_; }
    CUdevice device() const noexcept { return device_; }
    int ordinal() const noexcept { return ordinal_; }

    /// "cuda:0"
    const std::string& id() const noexcept { return id_; }

    Counters& counters() const noexcept { return counters_; }
    void count(Counter which, std::uint64_t amount = 1) const noexcept {
        counters_.add(which, amount);
    }

    /// It hears of each fault that raise() throws.
    FaultWatch& faults() const noexcept { return faults_; }

    int attribute(CUdevice_attribute which) const;
    int attribute_by_number(int number) const;

    /// WDDM, also under WSL2. It has no attribute of its own, but it always lacks this.
    bool has_windows_driver_model() const {
        return attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) == 0;
    }

    /// Throws unless `result` is success. `action` completes "Could not ...".
    template <class... Parts>
    void check(CUresult result, const Parts&... action) const {
        if (result != CUDA_SUCCESS) [[unlikely]] {
            raise(result, concat(action...));
        }
    }

    /// `advice` is appended to the message, unless the error is a kernel's fault.
    [[noreturn]] void raise(CUresult result, std::string_view action,
                            std::string_view advice = {}) const;

    /// Adds a sentence on a likely cause to the message of any later fault that could have it.
    void suspect(CUlimit limit, std::string sentence) const;
    bool suspects(CUlimit limit) const;

private:
    [[noreturn]] void raise_fault(CUresult result, std::string_view action) const;

    const Api& api_;
    int ordinal_;
    std::string id_;
    Counters& counters_;
    mutable FaultWatch faults_;
    CUdevice device_ = 0;
    CUcontext native_ = nullptr;
    mutable std::mutex fault_mutex_;
    mutable std::string first_fault_;
    mutable std::map<CUlimit, std::string> suspects_;
};

/// Makes a context current for a scope, and then leaves the thread as it was.
class Current {
public:
    explicit Current(const PrimaryContext& context) : api_(context.api()) {
        CUcontext before = nullptr;
        context.check(api_.CtxGetCurrent(&before), "read the thread's context");
        is_pushed_ = before != context.native();
        if (is_pushed_) {
            context.check(api_.CtxPushCurrent(context.native()), "make the context current");
        }
    }

    ~Current() {
        if (is_pushed_) {
            CUcontext popped = nullptr;
            api_.CtxPopCurrent(&popped);
        }
    }

    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;

private:
    const Api& api_;
    bool is_pushed_ = false;
};

/// Whether the error ends the context, as it does when a kernel or the device has failed.
bool is_fault(CUresult result) noexcept;

/// "out of memory (CUDA_ERROR_OUT_OF_MEMORY)", or what more the table knows.
std::string describe(const Api& api, CUresult result);

/// Checks a call that needs no context. `action` completes "Could not ...".
void check(const Api& api, CUresult result, std::string_view action);

} // namespace gx::driver
