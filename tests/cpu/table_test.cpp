#include "cpu/api.hpp"
#include "cpu/device.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <thread>

namespace gx::testing_cpu {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string ptx_header = ".version 8.0\n.target sm_75\n.address_size 64\n";

const std::string small_kernels = ptx_header + R"(
.visible .entry increase(.param .u64 values, .param .u32 amount) {
    .reg .b32 %r<3>;
    .reg .b64 %rd<2>;
    ld.param.u64 %rd0, [values];
    ld.param.u32 %r0, [amount];
    mov.u32 %r1, %tid.x;
    mad.wide.u32 %rd1, %r1, 4, %rd0;
    ld.global.u32 %r2, [%rd1];
    add.u32 %r2, %r2, %r0;
    st.global.u32 [%rd1], %r2;
}
.visible .entry await_flag(.param .u64 flag) {
    .reg .pred %p;
    .reg .b32 %r;
    .reg .b64 %rd;
    ld.param.u64 %rd, [flag];
again:
    ld.volatile.u32 %r, [%rd];
    setp.eq.u32 %p, %r, 0;
    @%p bra again;
}
.visible .entry raise_flag(.param .u64 flag) {
    .reg .b64 %rd;
    ld.param.u64 %rd, [flag];
    st.volatile.u32 [%rd], 1;
})";

/// Holds a stream back until it is opened.
class Gate {
public:
    explicit Gate(const Device& device) {
        const auto hold = [](CUstream, CUresult, void* data) {
            const std::unique_ptr<std::future<void>> opened(static_cast<std::future<void>*>(data));
            opened->wait();
        };
        device.check(device.api.StreamAddCallback(device.stream, hold,
                                                  new std::future<void>(opener_.get_future()), 0));
    }

    void open() { opener_.set_value(); }

private:
    std::promise<void> opener_;
};

class Table : public testing::Test, public Device {
protected:
    Table() : Device(cpu::api()) { load(small_kernels); }

    auto refusal_of(const std::string& ptx) {
        return [this, ptx] { load(ptx); };
    }
};

TEST_F(Table, HasEveryRequiredEntry){
#define GX_EXPECT_ENTRY(name, version) EXPECT_NE(api.name, nullptr) << #name;
    GX_REQUIRED_DRIVER_FUNCTIONS(GX_EXPECT_ENTRY)
#undef GX_EXPECT_ENTRY
}

TEST_F(Table, DemandsACurrentContext) {
    std::thread([&] {
        CUdeviceptr address = 0;
        EXPECT_EQ(api.MemAlloc(&address, 4), CUDA_ERROR_INVALID_CONTEXT);
    }).join();
}

TEST_F(Table, FreshMemoryIsNotZero) {
    EXPECT_THAT(download<int>(allocate(64), 16), Each(testing::Ne(0)));
}

TEST_F(Table, CopiesPinnedMemoryLateAndPageableMemoryAtOnce) {
    void* memory = nullptr;
    check(api.MemHostAlloc(&memory, 4, 0));
    int& pinned = *static_cast<int*>(memory) = 1;
    int pageable = 1;
    const CUdeviceptr values = allocate(8);
    Gate gate(*this);
    check(api.MemcpyHtoDAsync(values, &pinned, 4, stream));
    check(api.MemcpyHtoDAsync(values + 4, &pageable, 4, stream));
    pinned = pageable = 2;
    EXPECT_EQ(api.StreamQuery(stream), CUDA_ERROR_NOT_READY);
    gate.open();
    EXPECT_THAT(download<int>(values, 2), ElementsAre(2, pageable - 1));
}

TEST_F(Table, RefusesACopyPastTheEnd) {
    EXPECT_THAT(describe(api.MemsetD32Async(allocate(132), 0, 34, stream)),
                HasSubstr("No allocation holds 136 bytes"));
}

TEST_F(Table, ASpinningStreamStarvesNoOther) {
    const CUdeviceptr flag = zeros<int>(1);
    EXPECT_EQ(outcome(), "CUDA_SUCCESS");
    launch("await_flag", linear(8, 64), flag);
    const CUstream spinning = std::exchange(stream, new_stream());
    launch("raise_flag", {}, flag);
    EXPECT_EQ(api.StreamSynchronize(spinning), CUDA_SUCCESS);
}

TEST_F(Table, AnEventOrdersTwoStreams) {
    const CUdeviceptr values = zeros<int>(1);
    CUevent event = nullptr;
    check(api.EventCreate(&event, 0));
    Gate gate(*this);
    launch("increase", {}, values, 5);
    check(api.EventRecord(event, stream));
    stream = new_stream();
    check(api.StreamWaitEvent(stream, event, 0));
    float milliseconds = -1;
    EXPECT_EQ(api.EventElapsedTime(&milliseconds, event, event), CUDA_ERROR_NOT_READY);
    gate.open();
    EXPECT_THAT(download<int>(values, 1), ElementsAre(5));
    check(api.EventElapsedTime(&milliseconds, event, event));
    EXPECT_EQ(milliseconds, 0);
}

TEST_F(Table, ACallbackRunsAfterAFaultWithNobodyWaiting) {
    auto* const status = new std::promise<CUresult>();
    std::future<CUresult> reported = status->get_future();
    Gate gate(*this);
    launch("increase", {}, CUdeviceptr{0}, 1);
    const auto report = [](CUstream, CUresult result, void* data) {
        std::unique_ptr<std::promise<CUresult>>(static_cast<std::promise<CUresult>*>(data))
            ->set_value(result);
    };
    check(api.StreamAddCallback(stream, report, status, 0));
    gate.open();
    EXPECT_EQ(reported.get(), CUDA_ERROR_ILLEGAL_ADDRESS);
    CUdeviceptr address = 0;
    EXPECT_THAT(describe(api.MemAlloc(&address, 4)), HasSubstr("null pointer"));
}

TEST_F(Table, APoolFreesInStreamOrder) {
    CUmemPoolProps properties{.allocType = CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemoryPool pool = nullptr;
    CUdeviceptr values = 0;
    check(api.MemPoolCreate(&pool, &properties));
    check(api.MemAllocFromPoolAsync(&values, 4, pool, stream));
    launch("increase", {}, values, 1);
    check(api.MemFreeAsync(values, stream));
    EXPECT_EQ(api.MemFreeAsync(values, stream), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQ(outcome(), "CUDA_SUCCESS");
    launch("increase", {}, values, 1);
    EXPECT_THAT(outcome(), HasSubstr("that has been freed"));
}

TEST_F(Table, PeerMemoryNeedsPeerAccess) {
    const CUdeviceptr values = zeros<int>(1);
    EXPECT_EQ(outcome(), "CUDA_SUCCESS");
    for (const bool enables : {false, true}) {
        Device other(api, 1);
        other.load(small_kernels);
        if (enables) {
            check(api.CtxEnablePeerAccess(context, 0));
        }
        other.launch("increase", {}, values, 3);
        EXPECT_THAT(other.outcome(), HasSubstr(enables ? "CUDA_SUCCESS" : "belongs to cpu:0"));
    }
    EXPECT_THAT(download<int>(values, 1), ElementsAre(3));
}

TEST_F(Table, AGraphReplaysWithChangedArguments) {
    CUdeviceptr values = allocate(8);
    int amount = 1;
    void* arguments[] = {&values, &amount};
    const CUDA_MEMSET_NODE_PARAMS fill{values, 0, 10, 4, 2, 1};
    const CUDA_KERNEL_NODE_PARAMS step{kernel("increase"), 1, 1, 1, 2, 1, 1, 0, arguments};
    CUgraph graph = nullptr;
    CUgraphNode first = nullptr;
    CUgraphNode second = nullptr;
    CUgraphExec executable = nullptr;
    check(api.GraphCreate(&graph, 0));
    check(api.GraphAddMemsetNode(&first, graph, nullptr, 0, &fill, context));
    check(api.GraphAddKernelNode(&second, graph, &first, 1, &step));
    check(api.GraphInstantiateWithFlags(&executable, graph, 0));

    Gate gate(*this);
    check(api.GraphLaunch(executable, stream));
    amount = 7;
    check(api.GraphExecKernelNodeSetParams(executable, second, &step));
    gate.open();
    EXPECT_THAT(download<int>(values, 2), Each(11));
    check(api.GraphLaunch(executable, stream));
    EXPECT_THAT(download<int>(values, 2), Each(17));
}

TEST_F(Table, LanesMayLieGigabytesApart) {
    load(ptx_header + R"(.entry stride(.param .u64 base) {
        .reg .b32 t;
        .reg .b64 a, far;
        ld.param.u64 a, [base];
        mov.u32 t, %tid.x;
        mul.wide.u32 far, t, 0x80000000;
        add.u64 a, a, far;
        st.u32 [a], t; })");
    constexpr std::size_t gap = std::size_t{1} << 31;
    const CUdeviceptr base = allocate(gap + 4);
    launch("stride", linear(1, 2), base);
    EXPECT_THAT(download<int>(base + gap, 1), ElementsAre(1));
    launch("stride", linear(1, 3), base);
    EXPECT_THAT(outcome(), HasSubstr("at PTX line 11, in block (0, 0, 0), thread (2, 0, 0)"));
}

TEST_F(Table, FunctionsMayTakeRegisters) {
    load(ptx_header + R"(
        .func (.reg .u32 sum) plus(.reg .u32 a, .reg .u32 b) { add.u32 sum, a, b; }
        .entry use(.param .u64 out, .param .s8 amount) {
            .reg .b32 r;
            .reg .b64 a;
            ld.param.u64 a, [out];
            ld.param.s8 r, [amount];
            call (r), plus, (r, 50);
            st.u32 [a], r; })");
    const CUdeviceptr out = allocate(4);
    launch("use", {}, out, std::int8_t{-8});
    EXPECT_THAT(download<int>(out, 1), ElementsAre(42));
}

TEST_F(Table, RefusesCodeThatItCannotRun) {
    const auto says = [](const char* text) {
        return ThrowsMessage<std::runtime_error>(HasSubstr(text));
    };
    EXPECT_THAT(refusal_of(ptx_header + ".entry k() {\n.reg .b32 a; add.s32 a, a; }"),
                says("Log: PTX line 5: 'add.s32' has too few operands"));
    EXPECT_THAT(refusal_of(ptx_header + ".extern .func f(); .entry k() { call f; }"),
                says("undefined reference to 'f'"));
    EXPECT_THAT(refusal_of(".version 8.0\n.target sm_90\n"),
                says("sm_90, and the CPU device is sm_75"));
    EXPECT_THAT(refusal_of("\177ELF"), says("CUDA_ERROR_NO_BINARY_FOR_GPU"));
    EXPECT_THAT([&] { link({small_kernels, small_kernels}); },
                says("multiple definition of 'increase'"));
}

TEST_F(Table, AKernelThatItCannotRunFailsOnlyAtItsLaunch) {
    load(ptx_header + R"(.func multiply() {
        mma.sync.aligned.m8n8k4 a, b; }
        .extern .func cudaGraphLaunch();
        .global .texref image;
        .entry indirect() { call multiply; }
        .entry wide() { .reg .b128 a; .reg .b64 b; mov.b64 b, a; }
        .entry unsupplied() { call cudaGraphLaunch; }
        .entry referring() { .reg .b64 a; mov.u64 a, image; }
        .entry sound(.param .u64 out) { .reg .b64 a; ld.param.u64 a, [out]; st.u32 [a], 7; })");
    const auto refusal = [&](const char* name) { return describe(try_launch(name, {}, {})); };
    EXPECT_THAT(refusal("indirect"),
                testing::AllOf(HasSubstr("CUDA_ERROR_NOT_SUPPORTED"),
                               HasSubstr("line 5: 'mma.sync.aligned.m8n8k4' is not an instr")));
    EXPECT_THAT(refusal("wide"), HasSubstr("128-bit register"));
    EXPECT_THAT(refusal("unsupplied"), HasSubstr("does not supply 'cudaGraphLaunch'"));
    EXPECT_THAT(refusal("referring"), HasSubstr("'image'"));

    const CUdeviceptr out = allocate(4);
    launch("sound", {}, out);
    EXPECT_THAT(download<int>(out, 1), ElementsAre(7));
}

TEST_F(Table, RefusesShapesPastItsLimits) {
    CUdeviceptr flag = allocate(4);
    EXPECT_EQ(try_launch("raise_flag", linear(1, 1025), {&flag}), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQ(try_launch("raise_flag", linear(0, 1), {&flag}), CUDA_ERROR_INVALID_VALUE);
    EXPECT_EQ(try_launch("raise_flag", linear(1, 1, 65536), {&flag}), CUDA_ERROR_INVALID_VALUE);
    check(api.FuncSetAttribute(kernel("raise_flag"),
                               CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536));
    EXPECT_EQ(try_launch("raise_flag", linear(1, 1, 65536), {&flag}), CUDA_SUCCESS);
    EXPECT_EQ(try_launch("raise_flag", {{65, 1, 1}, {256, 1, 1}, 0, true}, {&flag}),
              CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

} // namespace
} // namespace gx::testing_cpu
