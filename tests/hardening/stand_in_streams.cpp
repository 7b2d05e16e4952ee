#include "stand_in_parts.hpp"

#include "cpu/api.hpp"

#include <chrono>
#include <thread>
#include <tuple>

namespace gx::test {
namespace {

using driver::Api;

/// The table as it was before one of this file's parts changed it.
Api undelayed;
Api uncaptured;

void maybe_delay(CUstream stream) {
    static std::atomic<std::uint32_t> calls = 0;
    const std::uint32_t most = controls().most_delay_microseconds;
    const std::uint32_t chance = ++calls * 2654435761U >> 8;
    if (most != 0 && chance % 4 == 0) {
        const auto lag = [](CUstream, CUresult, void* microseconds) {
            std::this_thread::sleep_for(
                std::chrono::microseconds(reinterpret_cast<std::uintptr_t>(microseconds)));
        };
        cpu::api().StreamAddCallback(stream, lag,
                                     reinterpret_cast<void*>(std::uintptr_t{chance / 4 % most}), 0);
    }
}

template <auto entry, class... Arguments>
CUresult CUDAAPI delayed(Arguments... arguments) {
    maybe_delay(std::get<CUstream>(std::tuple(arguments...)));
    return (undelayed.*entry)(arguments...);
}

CUresult unless_lying(CUresult answer) {
    return answer == CUDA_ERROR_NOT_READY && controls().says_all_is_done ? CUDA_SUCCESS : answer;
}

std::atomic<CUstream> captured_stream = nullptr;
std::atomic<bool> is_capture_spoiled = false;
thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

bool is_captured(CUstream stream) {
    return stream != nullptr && stream == captured_stream;
}

bool is_captured(auto /*other_argument*/) {
    return false;
}

/// A call that no capture allows on its own stream, and a global one on no thread that is not
/// relaxed.
template <auto entry, bool is_unsafe_anywhere, class... Arguments>
CUresult CUDAAPI spoiling(Arguments... arguments) {
    const bool is_unsafe = is_unsafe_anywhere && captured_stream != nullptr &&
                           thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    if (is_unsafe || (is_captured(arguments) || ...)) {
        is_capture_spoiled = true;
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    }
    return (uncaptured.*entry)(arguments...);
}

} // namespace

void add_stream_delays(Api& api) {
    undelayed = api;
    api.LaunchKernel = delayed<&Api::LaunchKernel>;
    api.LaunchKernelEx = [](const CUlaunchConfig* config, CUfunction kernel, void** parameters,
                            void** extra) {
        maybe_delay(config->hStream);
        return undelayed.LaunchKernelEx(config, kernel, parameters, extra);
    };
    api.GraphLaunch = delayed<&Api::GraphLaunch>;
    api.MemcpyDtoDAsync = delayed<&Api::MemcpyDtoDAsync>;
    api.MemcpyDtoHAsync = delayed<&Api::MemcpyDtoHAsync>;
    api.MemcpyHtoDAsync = delayed<&Api::MemcpyHtoDAsync>;
    api.Memcpy3DAsync = delayed<&Api::Memcpy3DAsync>;
    api.MemsetD8Async = delayed<&Api::MemsetD8Async>;
    api.MemsetD32Async = delayed<&Api::MemsetD32Async>;

    api.StreamQuery = [](CUstream stream) { return unless_lying(undelayed.StreamQuery(stream)); };
    api.EventQuery = [](CUevent event) { return unless_lying(undelayed.EventQuery(event)); };
}

void add_captures(Api& api) {
    uncaptured = api;
    api.StreamIsCapturing = [](CUstream stream, CUstreamCaptureStatus* status) {
        *status =
            is_captured(stream) ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
        return CUDA_SUCCESS;
    };
    api.ThreadExchangeStreamCaptureMode = [](CUstreamCaptureMode* mode) {
        std::swap(*mode, thread_mode);
        return CUDA_SUCCESS;
    };
    api.StreamQuery = spoiling<&Api::StreamQuery, true>;
    api.StreamSynchronize = spoiling<&Api::StreamSynchronize, true>;
    api.EventQuery = spoiling<&Api::EventQuery, true>;
    api.MemAllocFromPoolAsync = spoiling<&Api::MemAllocFromPoolAsync, true>;
    api.MemFreeAsync = spoiling<&Api::MemFreeAsync, true>;
    api.StreamWaitEvent = spoiling<&Api::StreamWaitEvent, false>;
    api.EventRecord = spoiling<&Api::EventRecord, false>;
}

CUresult CUDAAPI begin_capture(CUstream stream, CUstreamCaptureMode /*mode*/) {
    is_capture_spoiled = false;
    captured_stream = stream;
    return CUDA_SUCCESS;
}

CUresult CUDAAPI end_capture(CUstream /*stream*/, CUgraph* out) {
    captured_stream = nullptr;
    return is_capture_spoiled ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
                              : cpu::api().GraphCreate(out, 0);
}

} // namespace gx::test
