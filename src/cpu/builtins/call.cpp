#include "cpu/builtins/call.hpp"

#include "cpu/machine/grid.hpp"

#include <algorithm>

namespace gx::cpu {
namespace {

u64 fail_assertion(BuiltinCall& call) {
    call.fault(
        CUDA_ERROR_ASSERT, "failed an assertion",
        to_valid_utf8(concat(call.read_string(call.argument(1)), ':', call.argument<u32>(2),
                             ": Assertion `", call.read_string(call.argument(0)), "` failed.")));
}

u64 call_pure_virtual(BuiltinCall& call) {
    call.fault(CUDA_ERROR_INVALID_PC, "called a pure virtual function");
}

constexpr NamedBuiltin library_builtins[] = {
    {"vprintf", print_formatted},
    {"__assertfail", fail_assertion},
    {"__cxa_pure_virtual", call_pure_virtual},
    {"malloc", [](BuiltinCall& call) { return allocate_on_heap(call, call.argument(0)); }},
    {"__cuda_syscall_aligned_malloc",
     [](BuiltinCall& call) { return allocate_on_heap(call, call.argument(0), call.argument(1)); }},
    {"free",
     [](BuiltinCall& call) {
         free_on_heap(call, call.argument(0));
         return u64{0};
     }},
};

} // namespace

void BuiltinCall::copy_argument(std::size_t index, void* to, std::size_t size) const {
    if (index >= site_.arguments.size()) {
        fault(CUDA_ERROR_ILLEGAL_INSTRUCTION, "gave a built-in function too few arguments");
    }
    const Field field = site_.arguments[index];
    std::memcpy(to, warp_.stack(lane_) + warp_.frame().stack_base + field.offset,
                std::min<std::size_t>(size, field.size));
}

std::string BuiltinCall::read_string(u64 address, u64 longest) const {
    std::string text;
    while (text.size() < longest) {
        const char next = read<char>(address + text.size());
        if (next == '\0') {
            break;
        }
        text += next;
    }
    return text;
}

std::byte* BuiltinCall::bytes(u64 address, u64 size, Access access) const {
    std::byte* const place = block().memory().resolve(warp_, lane_, address, size, 1, access);
    if (BlockWatcher* const watcher = block().watcher()) {
        watcher->access(warp_, lane_, place, size, access);
    }
    return place;
}

int BuiltinCall::device() const {
    return block().grid().context().device();
}

void BuiltinCall::fault(CUresult code, std::string deed, std::string detail) const {
    throw Fault{code, lane_, std::move(deed), std::move(detail)};
}

void call_builtin(Warp& warp, Mask lanes, const Function& builtin, const CallSite& site) {
    for (const u32 lane : Lanes(lanes)) {
        BuiltinCall call(warp, lane, site);
        const u64 result = builtin.builtin(call);
        for (const Field field : site.results) {
            std::memcpy(warp.stack(lane) + warp.frame().stack_base + field.offset, &result,
                        std::min<std::size_t>(sizeof result, field.size));
        }
    }
}

u64 allocate_on_heap(BuiltinCall& call, u64 size, u64 alignment) {
    if (!std::has_single_bit(alignment) || alignment > limits::heap_bytes) {
        return 0;
    }
    KernelLimits& limits = call.block().grid().context().kernel_limits();
    if (!limits.admit_to_heap(size, heap_in_use(call.device()))) {
        return 0;
    }
    try {
        return allocate({.kind = MemoryKind::heap,
                         .device = call.device(),
                         .size = std::max<u64>(size, 1),
                         .alignment = std::max<u64>(alignment, 16),
                         .starts_unset = call.block().grid().checking().has(Check::unset)})
            ->address;
    } catch (const Error&) {
        return 0;
    }
}

void free_on_heap(BuiltinCall& call, u64 address) {
    if (address == 0) {
        return;
    }
    const std::shared_ptr<Allocation> allocation = find_allocation(address);
    if (!allocation || allocation->address != address || allocation->kind != MemoryKind::heap) {
        call.fault(CUDA_ERROR_ILLEGAL_ADDRESS,
                   concat("freed ", Hex{address}, ", which is not a live block from malloc,"),
                   describe_address(address));
    }
    free_allocation(*allocation);
    call.block().memory().refresh();
}

Builtin find_builtin(std::string_view name) {
    constexpr std::string_view runtime_prefix = "__cudaCDP2";
    constexpr std::string_view per_thread_suffix = "_ptsz";
    std::span<const NamedBuiltin> builtins = library_builtins;
    if (name.starts_with(runtime_prefix)) {
        builtins = device_runtime_builtins();
        name.remove_prefix(runtime_prefix.size());
        name.remove_suffix(name.ends_with(per_thread_suffix) ? per_thread_suffix.size() : 0);
    }
    const auto found = std::ranges::find(builtins, name, &NamedBuiltin::name);
    return found != builtins.end() ? found->run : nullptr;
}

} // namespace gx::cpu
