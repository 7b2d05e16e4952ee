#include "core/device/profiler.hpp"

#include "base/error.hpp"
#include "base/log.hpp"

// NVTX is a header of the toolkit that its smallest installations leave out.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
static void nvtxRangePushA(const char* /*name*/) {
    gx::warn("This gx was built without NVTX's header, so profilers do not show its ranges.");
}
static void nvtxRangePop() {}
#endif

namespace gx::core {
namespace {

thread_local std::uint64_t open_ranges = 0;

} // namespace

void push_range(const char* name) {
    nvtxRangePushA(name);
    ++open_ranges;
}

void pop_range() {
    // An extra pop would close a range of the host's own.
    if (open_ranges == 0) {
        fail(Status::state, "No range is open on this thread. Pop on the thread that pushed.");
    }
    --open_ranges;
    nvtxRangePop();
}

} // namespace gx::core
