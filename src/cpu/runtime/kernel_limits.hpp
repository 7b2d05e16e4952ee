#pragma once

#include "cpu/runtime/limits.hpp"

#include <cuda.h>

#include <atomic>

namespace gx::cpu {

/// A context's stack, heap and printf limits. Those that the user leaves alone are wider than a
/// GPU's, so a kernel that passes a GPU's runs, with a warning.
class KernelLimits {
public:
    u64 get(CUlimit limit) const;
    void set(CUlimit limit, u64 bytes);

    u64 stack_bytes() const { return stack_bytes_; }
    u32 call_depth() const;

    /// Whether malloc may add `bytes` to the `used` ones.
    bool admit_to_heap(u64 bytes, u64 used);

    /// Takes note that one grid has printed so many lines.
    void note_lines(u64 lines);

private:
    static constexpr u64 gpu_heap_bytes = 8 << 20;
    static constexpr u64 gpu_printf_bytes = 8650752;

    std::atomic<u64> stack_bytes_ = limits::dynamic_stack_bytes;
    std::atomic<u64> heap_bytes_ = limits::heap_bytes;
    std::atomic<u64> printf_bytes_ = gpu_printf_bytes;
    std::atomic<bool> heap_is_set_ = false;
    std::atomic<bool> heap_is_used_ = false;
    std::atomic<bool> has_printed_ = false;
    std::atomic<bool> warned_of_heap_ = false;
    std::atomic<bool> warned_of_printf_ = false;
};

} // namespace gx::cpu
