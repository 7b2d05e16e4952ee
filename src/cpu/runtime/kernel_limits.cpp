#include "cpu/runtime/kernel_limits.hpp"

#include "base/log.hpp"
#include "cpu/runtime/error.hpp"
#include "driver/api.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {

void warn_if_late(bool is_used, const char* limit, u64 before, u64 bytes) {
    if (is_used && bytes > before) {
        warn(concat("A GPU would refuse to raise the ", limit,
                    " limit now. Set it before the first launch of a kernel that needs it."));
    }
}

} // namespace

u64 KernelLimits::get(CUlimit limit) const {
    switch (limit) {
    case CU_LIMIT_STACK_SIZE: return stack_bytes_;
    case CU_LIMIT_MALLOC_HEAP_SIZE: return heap_bytes_;
    case CU_LIMIT_PRINTF_FIFO_SIZE: return printf_bytes_;
    default: refuse(CUDA_ERROR_UNSUPPORTED_LIMIT, "The CPU device has no limit ", int{limit}, ".");
    }
}

void KernelLimits::set(CUlimit limit, u64 bytes) {
    switch (limit) {
    case CU_LIMIT_STACK_SIZE:
        require(bytes < limits::local_bytes, "That is more than a thread's local memory.");
        // Frames are larger here than on a GPU, so a stack that suits one would be too tight.
        stack_bytes_ = std::max<u64>(bytes, limits::dynamic_stack_bytes);
        break;
    case CU_LIMIT_MALLOC_HEAP_SIZE:
        warn_if_late(heap_is_used_, "heap", heap_is_set_ ? heap_bytes_.load() : gpu_heap_bytes,
                     bytes);
        heap_bytes_ = bytes;
        heap_is_set_ = true;
        warned_of_heap_ = false;
        break;
    case CU_LIMIT_PRINTF_FIFO_SIZE:
        warn_if_late(has_printed_, "printf", printf_bytes_, bytes);
        printf_bytes_ = bytes;
        warned_of_printf_ = false;
        break;
    default: refuse(CUDA_ERROR_UNSUPPORTED_LIMIT, "The CPU device has no limit ", int{limit}, ".");
    }
}

u32 KernelLimits::call_depth() const {
    return static_cast<u32>(stack_bytes_ * limits::call_depth / limits::dynamic_stack_bytes);
}

bool KernelLimits::admit_to_heap(u64 bytes, u64 used) {
    heap_is_used_ = true;
    const auto fits = [&](u64 heap) { return used <= heap && bytes <= heap - used; };
    const u64 heap = heap_bytes_;
    if (!fits(heap_is_set_ ? heap : gpu_heap_bytes) && !warned_of_heap_.exchange(true)) {
        warn(concat("A kernel asked for ", ByteSize{bytes}, " of the heap, with ", ByteSize{used},
                    " in use. ",
                    fits(heap)
                        ? concat("A GPU would give a null pointer, since its heap has ",
                                 ByteSize{gpu_heap_bytes})
                        : concat("It got a null pointer, since the heap has ", ByteSize{heap}),
                    ". Raise the context's heap limit (GX_LIMIT_HEAP)."));
    }
    return fits(heap);
}

void KernelLimits::note_lines(u64 lines) {
    has_printed_ = true;
    const u64 bytes = printf_bytes_;
    const u64 kept = bytes / driver::printf_line_bytes;
    if (lines > kept && !warned_of_printf_.exchange(true)) {
        warn(concat("A kernel has called printf more than ", kept,
                    " times. A GPU would keep only so many lines, in ", ByteSize{bytes},
                    ". Raise the context's printf limit (GX_LIMIT_PRINTF) by ",
                    driver::printf_line_bytes, " bytes for each further line."));
    }
}

} // namespace gx::cpu
