#include "platform/host_process.hpp"

#include "base/error.hpp"

#include <windows.h>

#include <bit>
#include <cstddef>

namespace gx::platform {
namespace {

/// These are in no import library of the SDK.
template <class Function>
Function* ntdll_function(const char* name) noexcept {
    return std::bit_cast<Function*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name));
}

/// The start of the process environment block, which has been like this in every 64-bit Windows.
struct EnvironmentBlock {
    std::byte earlier_fields[0x110];
    const RTL_CRITICAL_SECTION* loader_lock;
};

const auto is_shutting_down = ntdll_function<BOOLEAN NTAPI()>("RtlDllShutdownInProgress");
const auto environment_block = ntdll_function<const EnvironmentBlock * NTAPI()>("RtlGetCurrentPeb");

} // namespace

// Windows has no fork.
ForkHazard::ForkHazard() noexcept = default;
ForkHazard::~ForkHazard() = default;

bool has_lost_threads() noexcept {
    return is_shutting_down != nullptr && is_shutting_down() != 0;
}

void refuse_without_threads() {
    fail(Status::state, "The process is exiting, and Windows has ended gx's threads already. ",
         "As a DLL is finalized it may only release gx's objects: finish other work earlier.");
}

bool holds_loader_lock() noexcept {
    return environment_block != nullptr &&
           reinterpret_cast<std::uintptr_t>(environment_block()->loader_lock->OwningThread) ==
               GetCurrentThreadId();
}

std::uint32_t process_id() noexcept {
    return GetCurrentProcessId();
}

} // namespace gx::platform
