#include "core/modules/limits.hpp"

#include "base/log.hpp"

namespace gx::core {
namespace {

struct Limit {
    CUlimit native;
    const char* name;
    const char* user; ///< What in a kernel fixes its size for good, or null.
};

/// In the order of GX_LIMIT_*.
constexpr std::array device_limits = {
    Limit{CU_LIMIT_STACK_SIZE, "stack", nullptr},
    Limit{CU_LIMIT_MALLOC_HEAP_SIZE, "heap", "malloc or new"},
    Limit{CU_LIMIT_PRINTF_FIFO_SIZE, "printf", "printf"},
};

const Limit& find_limit(std::uint32_t limit) {
    if (limit >= device_limits.size()) {
        fail(Status::argument, "The limit ", limit, " is not a GX_LIMIT_ value.");
    }
    return device_limits[limit];
}

} // namespace

std::uint64_t read_limit(const Context& context, std::uint32_t limit) {
    const Limit& which = find_limit(limit);
    const driver::Current current(context.driver());
    std::size_t bytes = 0;
    context.driver().check(context.api().CtxGetLimit(&bytes, which.native), "read the ", which.name,
                           " limit");
    return bytes;
}

void set_limit(const Context& context, std::uint32_t limit, std::uint64_t bytes) {
    const Limit& which = find_limit(limit);
    const std::string action = concat("set the ", which.name, " limit to ", ByteSize{bytes});
    if (bytes > context.device().info().total_bytes) {
        fail(Status::argument, "Could not ", action, ": that is more than all the memory of ",
             context.driver().id(), ".");
    }
    const std::uint64_t before = read_limit(context, limit);
    const driver::Current current(context.driver());
    const CUresult result = context.api().CtxSetLimit(which.native, bytes);
    if (result == CUDA_ERROR_INVALID_VALUE && which.user != nullptr) {
        if (bytes <= before) {
            return; // It is too late to change it, but there is room enough.
        }
        throw Failure(Status::state,
                      concat("Could not ", action, " on ", context.driver().id(),
                             ". Set it before the first launch of a kernel that uses ", which.user,
                             "."),
                      result);
    }
    if (result != CUDA_SUCCESS) {
        context.driver().raise(result, action,
                               limit == GX_LIMIT_STACK
                                   ? " A stack has under 512 KiB, and a GPU sets one aside for "
                                     "every thread that it can run at once."
                                   : "");
    }
}

void suspect_limits(const Context& context, const reflect::Signature& kernel) {
    if (context.api().reports_limits) {
        return;
    }
    if (kernel.limit_use.grows_stack) {
        context.driver().suspect(
            CU_LIMIT_STACK_SIZE,
            concat("The kernel '", kernel.name,
                   "' may have overflowed its stack, since its depth of calls is not fixed. If so, "
                   "raise the context's stack limit (GX_LIMIT_STACK)."));
    }
    if (kernel.limit_use.allocates) {
        context.driver().suspect(
            CU_LIMIT_MALLOC_HEAP_SIZE,
            concat("The kernel '", kernel.name,
                   "' may have used the null pointer that malloc and new give when the heap is "
                   "full. If so, raise the context's heap limit (GX_LIMIT_HEAP)."));
    }
}

bool warn_of_lost_lines(const Context& context, const reflect::Signature& kernel, double threads) {
    if (context.api().reports_limits) {
        return false;
    }
    const std::uint64_t bytes = read_limit(context, GX_LIMIT_PRINTF);
    const std::uint64_t lines = bytes / driver::printf_line_bytes;
    if (threads <= static_cast<double>(lines)) {
        return false;
    }
    warn(concat("The kernel '", kernel.name, "' prints in each of its threads, but the device's ",
                ByteSize{bytes}, " for printf hold only ", lines,
                " lines, and the rest are lost. Raise the context's printf limit "
                "(GX_LIMIT_PRINTF) by ",
                driver::printf_line_bytes, " bytes for each further line."));
    return true;
}

} // namespace gx::core
