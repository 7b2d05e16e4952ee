#include "transfer/staging/gates.hpp"

#include "transfer/staging/gatekeeper.hpp"

#include <thread>

namespace gx::transfer {
namespace {

struct GateCall {
    Signals& signals;
    Gate gate;
};

void CUDA_CB pass_gate(CUstream /*stream*/, CUresult status, void* data) {
    const std::unique_ptr<GateCall> call(static_cast<GateCall*>(data));
    if (status != CUDA_SUCCESS) {
        return;
    }
    const auto& [signals, gate] = *call;
    signals.stream = gate.reached;
    Gatekeeper::instance().wake();
    while (gate.awaited && distance_past(signals.host, *gate.awaited) < 0) {
        std::this_thread::yield();
    }
    if (gate.passed) {
        signals.stream = *gate.passed;
        Gatekeeper::instance().wake();
    }
}

CUstreamBatchMemOpParams write_of(std::atomic<std::uint32_t>& signal, std::uint32_t value) {
    CUstreamBatchMemOpParams operation{};
    operation.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
    operation.writeValue.address = reinterpret_cast<CUdeviceptr>(&signal);
    operation.writeValue.value = value;
    return operation;
}

CUstreamBatchMemOpParams wait_for(std::atomic<std::uint32_t>& signal, std::uint32_t value) {
    CUstreamBatchMemOpParams operation{};
    operation.waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
    operation.waitValue.address = reinterpret_cast<CUdeviceptr>(&signal);
    operation.waitValue.value = value;
    operation.waitValue.flags = CU_STREAM_WAIT_VALUE_GEQ;
    return operation;
}

} // namespace

Gates::Gates(const driver::PrimaryContext& context)
    : context_(context),
      // Windows sleeps too coarsely to watch memory, and a callback can wake the gatekeeper.
      has_memory_operations_(
          context.api().StreamBatchMemOp != nullptr && !context.has_windows_driver_model() &&
          context.attribute(CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS) != 0) {}

void Gates::queue(CUstream stream, Signals& signals, const Gate& gate) const {
    context_.check(has_memory_operations_ ? queue_memory_operations(stream, signals, gate)
                                          : queue_callback(stream, signals, gate),
                   "queue a copy");
}

CUresult Gates::queue_memory_operations(CUstream stream, Signals& signals, const Gate& gate) const {
    std::array<CUstreamBatchMemOpParams, 3> operations{};
    unsigned count = 0;
    operations[count++] = write_of(signals.stream, gate.reached);
    if (gate.awaited) {
        operations[count++] = wait_for(signals.host, *gate.awaited);
    }
    if (gate.passed) {
        operations[count++] = write_of(signals.stream, *gate.passed);
    }
    return context_.api().StreamBatchMemOp(stream, count, operations.data(), 0);
}

CUresult Gates::queue_callback(CUstream stream, Signals& signals, const Gate& gate) const {
    auto call = std::make_unique<GateCall>(GateCall{signals, gate});
    const CUresult result = context_.api().StreamAddCallback(stream, pass_gate, call.get(), 0);
    if (result == CUDA_SUCCESS) {
        std::ignore = call.release();
    }
    return result;
}

} // namespace gx::transfer
