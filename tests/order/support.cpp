#include "support.hpp"

#include <dlfcn.h>

namespace gx::test {
namespace {

/// Only PTX, which every device runs.
std::span<const std::byte> order_kernels() {
    static const auto* const program = new Program(Program::build("tests/order/kernels.cu"));
    return program->image();
}

void require_success(CUresult result) {
    if (result != CUDA_SUCCESS) {
        throw std::runtime_error("The other library's call gave " + std::to_string(result));
    }
}

} // namespace

Rig::Rig(const char* device)
    : gpu(device), module(gpu.load(order_kernels())), wait_at(module["wait_at"]),
      mix(module["mix"]), set_through_table(module["set_through_table"]),
      set_at_number(module["set_at_number"]), advance(module["advance"]),
      advance_copy(module["advance_copy"]) {}

Buffer<std::uint32_t> Rig::filled(std::size_t count, std::uint32_t value) const {
    return gpu.upload(Words(count, value));
}

Gate::Gate(const Rig& rig, const Stream& stream)
    : words_(rig.gpu.allocate_host<std::uint32_t>(2, HostKind::mapped)) {
    std::ranges::fill(words_, 0);
    rig.wait_at.launch(one_thread.on(stream), words_);
}

OtherLibrary::OtherLibrary()
    : get_address_(reinterpret_cast<PFN_cuGetProcAddress_v12000>(
          dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2"))) {}

template <class Function>
Function OtherLibrary::find(const char* name, int version) const {
    void* address = nullptr;
    require_success(get_address_(name, &address, version, 0, nullptr));
    return reinterpret_cast<Function>(address);
}

#define GX_CALL(name, version, ...)                                                                \
    find<PFN_cu##name##_v##version>("cu" #name, version)(__VA_ARGS__)

std::uint64_t OtherLibrary::free_bytes() const {
    std::size_t free = 0;
    std::size_t total = 0;
    require_success(GX_CALL(MemGetInfo, 3020, &free, &total));
    return free;
}

void* OtherLibrary::create_stream() const {
    CUstream stream = nullptr;
    require_success(GX_CALL(StreamCreateWithPriority, 5050, &stream, CU_STREAM_NON_BLOCKING, 0));
    return stream;
}

void OtherLibrary::destroy_stream(void* stream) const {
    require_success(GX_CALL(StreamDestroy, 4000, static_cast<CUstream>(stream)));
}

void OtherLibrary::synchronize(void* stream) const {
    require_success(GX_CALL(StreamSynchronize, 2000, static_cast<CUstream>(stream)));
}

void OtherLibrary::fill(void* stream, DeviceSpan<std::uint32_t> to, std::uint32_t value) const {
    require_success(GX_CALL(MemsetD32Async, 3020, to.address(), value, to.size(),
                            static_cast<CUstream>(stream)));
}

void OtherLibrary::copy(void* stream, DeviceSpan<std::uint32_t> to,
                        DeviceSpan<std::uint32_t> from) const {
    require_success(GX_CALL(MemcpyDtoDAsync, 3020, to.address(), from.address(), to.size_bytes(),
                            static_cast<CUstream>(stream)));
}

void OtherLibrary::follow(void* stream, void* other) const {
    CUevent event = nullptr;
    require_success(GX_CALL(EventCreate, 2000, &event, CU_EVENT_DISABLE_TIMING));
    require_success(GX_CALL(EventRecord, 2000, event, static_cast<CUstream>(other)));
    require_success(GX_CALL(StreamWaitEvent, 3020, static_cast<CUstream>(stream), event, 0));
    require_success(GX_CALL(EventDestroy, 4000, event));
}

void OtherLibrary::begin_capture(void* stream) const {
    require_success(GX_CALL(StreamBeginCapture, 10010, static_cast<CUstream>(stream),
                            CU_STREAM_CAPTURE_MODE_GLOBAL));
}

bool OtherLibrary::end_capture(void* stream) const {
    CUgraph graph = nullptr;
    return GX_CALL(StreamEndCapture, 10000, static_cast<CUstream>(stream), &graph) ==
               CUDA_SUCCESS &&
           GX_CALL(GraphDestroy, 10000, graph) == CUDA_SUCCESS;
}

#undef GX_CALL

void OrderTest::on_device(const std::function<void(const char*)>& body) {
    if (GetParam()) {
        return with_stand_in([&](StandIn& /*driver*/) { body("cuda:0"); });
    }
    // Opening a GPU takes far longer than a test.
    static const Context* const keeps_open = new Context();
    body(keeps_open->info().id);
}

void OrderTest::on_driver(const std::function<void(const char*)>& body) {
    on_device([&](const char* device) {
        if (std::string_view(device).starts_with("cpu")) {
            GTEST_SKIP() << "This needs a GPU, and has run on the stand-in driver instead.";
        }
        body(device);
    });
}

std::string refusal(gx_status status, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.status() == status ? error.what() : "another status";
    }
    return "no error";
}

} // namespace gx::test
