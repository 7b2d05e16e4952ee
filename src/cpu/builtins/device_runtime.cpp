#include "cpu/builtins/call.hpp"
#include "cpu/machine/grid.hpp"
#include "cpu/runtime/attributes.hpp"

// What a kernel queues runs after its grid has ended, one thing at a time and in the order queued,
// with tail launches last. That honours every stream and event, so those need no state.

namespace gx::cpu {
namespace {
namespace device_runtime {

// The values of cudaError_t.
constexpr u64 success = 0;
constexpr u64 invalid_value = 1;
constexpr u64 no_memory = 2;
constexpr u64 invalid_configuration = 9;
constexpr u64 invalid_device_function = 98;

u64 fail_with(BuiltinCall& call, u64 error) {
    call.block().last_error(call.thread()) = static_cast<u32>(error);
    return error;
}

void queue_on(BuiltinCall& call, u64 stream, ChildWork work) {
    constexpr u64 tail_launch_stream = 3;
    call.block().grid().queue(std::move(work), stream == tail_launch_stream);
}

u64 get_parameter_buffer(BuiltinCall& call) {
    const Launch& parent = call.block().launch();
    Launch child{parent.program, parent.program->function_at(call.argument(0)),
                 call.argument<Extent>(1), call.argument<Extent>(2), call.argument<u32>(3)};
    if (child.kernel == nullptr || !child.kernel->is_kernel) {
        fail_with(call, invalid_device_function);
        return 0;
    }
    if (!child.kernel->obstacle.empty()) {
        call.fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, "launched a kernel that cannot run",
                   child.kernel->obstacle);
    }
    const std::shared_ptr<Allocation> buffer =
        allocate({MemoryKind::device, call.device(), child.kernel->parameter_bytes});
    call.block().grid().hold(std::move(child), buffer);
    return buffer->address;
}

u64 launch(BuiltinCall& call) {
    std::optional<Launch> child = call.block().grid().take_held(call.argument(0));
    call.block().memory().refresh();
    if (!child) {
        return fail_with(call, invalid_value);
    }
    try {
        check_launch(*child, limits::default_shared_bytes - child->kernel->needs.shared_bytes);
    } catch (const Error&) {
        return fail_with(call, invalid_configuration);
    }
    queue_on(call, call.argument(1), std::move(*child));
    return success;
}

template <class MakeWork>
u64 queue_if_valid(BuiltinCall& call, const Box& box, u64 stream, const MakeWork& make_work) {
    try {
        if (!box.empty()) {
            queue_on(call, stream, Work(make_work()));
        }
        return success;
    } catch (const std::runtime_error&) {
        return fail_with(call, invalid_value);
    }
}

u64 queue_copy(BuiltinCall& call, Placement to, Placement from, const Box& box, u64 stream) {
    return queue_if_valid(call, box, stream,
                          [&] { return Copy{to.on_device(box), from.on_device(box), box}; });
}

u64 queue_fill(BuiltinCall& call, const Placement& to, u32 value, const Box& box, u64 stream) {
    return queue_if_valid(call, box, stream, [&] {
        return make_fill(to.address, value, 1, box.width, box.height, to.row_pitch);
    });
}

u64 copy(BuiltinCall& call) {
    return queue_copy(call, {call.argument(0)}, {call.argument(1)}, {call.argument(2)},
                      call.argument(4));
}

u64 copy_2d(BuiltinCall& call) {
    return queue_copy(call, {call.argument(0), call.argument(1)},
                      {call.argument(2), call.argument(3)}, {call.argument(4), call.argument(5)},
                      call.argument(7));
}

u64 fill(BuiltinCall& call) {
    return queue_fill(call, {call.argument(0)}, call.argument<u32>(1), {call.argument(2)},
                      call.argument(3));
}

u64 fill_2d(BuiltinCall& call) {
    return queue_fill(call, {call.argument(0), call.argument(1)}, call.argument<u32>(2),
                      {call.argument(3), call.argument(4)}, call.argument(5));
}

u64 allocate_memory(BuiltinCall& call) {
    const u64 address = allocate_on_heap(call, call.argument(1), 256);
    call.write(call.argument(0), address);
    return address != 0 ? success : fail_with(call, no_memory);
}

u64 free_memory(BuiltinCall& call) {
    free_on_heap(call, call.argument(0));
    return success;
}

template <class T>
u64 answer(BuiltinCall& call, T value) {
    call.write(call.argument(0), value);
    return success;
}

u64 create_handle(BuiltinCall& call) {
    return answer(call, u64{0x100});
}

u64 succeed(BuiltinCall& /*call*/) {
    return success;
}

u64 get_attribute(BuiltinCall& call) {
    const std::optional<int> value = device_attribute(call.argument<int>(1));
    return value ? answer(call, *value) : fail_with(call, invalid_value);
}

u64 peek_at_last_error(BuiltinCall& call) {
    return call.block().last_error(call.thread());
}

u64 get_last_error(BuiltinCall& call) {
    return std::exchange(call.block().last_error(call.thread()), 0);
}

template <bool as_name>
u64 describe_error(BuiltinCall& call) {
    struct Description {
        u64 error;
        std::string_view name;
        std::string_view text;
    };
    static constexpr Description known[] = {
        {success, "cudaSuccess", "no error"},
        {invalid_value, "cudaErrorInvalidValue", "invalid argument"},
        {no_memory, "cudaErrorMemoryAllocation", "out of memory"},
        {invalid_configuration, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
        {invalid_device_function, "cudaErrorInvalidDeviceFunction", "invalid device function"},
    };
    std::string_view text = "unrecognized error code";
    for (const Description& description : known) {
        if (description.error == call.argument<u32>(0)) {
            text = as_name ? description.name : description.text;
        }
    }
    return call.block().grid().publish_text(text);
}

constexpr NamedBuiltin builtins[] = {
    {"GetParameterBufferV2", get_parameter_buffer},
    {"LaunchDeviceV2", launch},
    {"MemcpyAsync", copy},
    {"Memcpy2DAsync", copy_2d},
    {"MemsetAsync", fill},
    {"Memset2DAsync", fill_2d},
    {"Malloc", allocate_memory},
    {"Free", free_memory},
    {"StreamCreateWithFlags", create_handle},
    {"StreamDestroy", succeed},
    {"StreamWaitEvent", succeed},
    {"EventCreateWithFlags", create_handle},
    {"EventRecord", succeed},
    {"EventRecordWithFlags", succeed},
    {"EventDestroy", succeed},
    {"GetLastError", get_last_error},
    {"PeekAtLastError", peek_at_last_error},
    {"GetErrorName", describe_error<true>},
    {"GetErrorString", describe_error<false>},
    {"GetDevice", [](BuiltinCall& call) { return answer(call, call.device()); }},
    {"GetDeviceCount", [](BuiltinCall& call) { return answer(call, limits::listed_devices); }},
    {"DeviceGetAttribute", get_attribute},
};

} // namespace device_runtime
} // namespace

std::span<const NamedBuiltin> device_runtime_builtins() {
    return device_runtime::builtins;
}

} // namespace gx::cpu
