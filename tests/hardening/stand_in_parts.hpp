#pragma once

#include "stand_in_driver.hpp"

#include "driver/api.hpp"

// Where a GPU differs from the CPU device, each part replaces some of the table's entries.

namespace gx::test {

StandIn& controls();

/// Freed memory stays in its pool, and is handed out again as early as the driver's rules allow.
void add_reusing_pools(driver::Api& api);

/// Streams lag, as far as the controls say.
void add_stream_delays(driver::Api& api);

/// Streams can be captured, and the calls that spoil a capture on a GPU spoil it here.
void add_captures(driver::Api& api);
CUresult CUDAAPI begin_capture(CUstream stream, CUstreamCaptureMode mode);
CUresult CUDAAPI end_capture(CUstream stream, CUgraph* out);

/// Windows' driver model. The first includes the second.
void add_wddm(driver::Api& api);
void add_wddm_memory(driver::Api& api);

} // namespace gx::test
