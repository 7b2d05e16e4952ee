#pragma once

#include "cpu/machine/block.hpp"

#include <cstring>
#include <span>

namespace gx::cpu {

/// One thread's call of a builtin. What it reads and writes is checked as the thread's own access.
class BuiltinCall {
public:
    BuiltinCall(Warp& warp, u32 lane, const CallSite& site)
        : warp_(warp), lane_(lane), site_(site) {}

    template <class T = u64>
    T argument(std::size_t index) const {
        T value{};
        copy_argument(index, &value, sizeof value);
        return value;
    }

    template <class T>
    T read(u64 address) const {
        T value{};
        std::memcpy(&value, bytes(address, sizeof value, Access::read), sizeof value);
        return value;
    }

    template <class T>
    void write(u64 address, const T& value) const {
        std::memcpy(bytes(address, sizeof value, Access::write), &value, sizeof value);
    }

    std::string read_string(u64 address, u64 longest = ~u64{0}) const;
    std::byte* bytes(u64 address, u64 size, Access access) const;

    Block& block() const { return warp_.block(); }
    u32 thread() const { return warp_.index() * warp_size + lane_; }
    int device() const;

    [[noreturn]] void fault(CUresult code, std::string deed, std::string detail = {}) const;

private:
    void copy_argument(std::size_t index, void* to, std::size_t size) const;

    Warp& warp_;
    u32 lane_;
    const CallSite& site_;
};

void call_builtin(Warp& warp, Mask lanes, const Function& builtin, const CallSite& site);

struct NamedBuiltin {
    std::string_view name;
    Builtin run;
};

/// The device's own function of that name, or null.
Builtin find_builtin(std::string_view name);

/// The functions of the CUDA device runtime, without their "__cudaCDP2".
std::span<const NamedBuiltin> device_runtime_builtins();

u64 print_formatted(BuiltinCall& call);

/// Returns 0 if the heap is full.
u64 allocate_on_heap(BuiltinCall& call, u64 size, u64 alignment = 16);
void free_on_heap(BuiltinCall& call, u64 address);

} // namespace gx::cpu
