#include "harness.hpp"

namespace bench {
namespace {

constexpr const char* saxpy_file = "examples/kernels/saxpy.cu";
constexpr std::size_t allocation_bytes = 4 * mebibyte;

void add_allocation_cases(Rig& rig) {
    auto& address = keep(CUdeviceptr{0});
    const BareDriver& driver = rig.driver;
    const auto add_allocation = [&](const char* name, int calls, bool is_bare, auto work) {
        add_case({.name = name,
                  .calls = calls,
                  .work = work,
                  .before = [&address] { address = 0; },
                  .verify = [&address] { return address != 0; },
                  .is_bare = is_bare},
                 &rig);
    };
    add_allocation("allocate/gx C++", 20'000, false,
                   [&] { address = rig.gpu.allocate<char>(allocation_bytes).address(); });
    add_allocation("allocate/driver", 100, true, [&] {
        check(driver.MemAlloc(&address, allocation_bytes));
        check(driver.MemFree(address));
    });
    const auto current = rig.gpu.make_current();
    add_allocation("allocate/driver's pool", 20'000, true, [&, stream = driver.create_stream()] {
        check(driver.MemAllocAsync(&address, allocation_bytes, stream));
        check(driver.MemFreeAsync(address, stream));
    });
}

void add_compile_cases(Rig& rig) {
    auto& was_cached = keep(false);
    for (const bool uses_cache : {false, true}) {
        add_case({.name = uses_cache ? "compile/cached" : "compile/cold",
                  .work =
                      [&, uses_cache] {
                          was_cached = rig.gpu.compile_file(saxpy_file, {.use_cache = uses_cache})
                                           .is_from_cache();
                      },
                  .verify = [&, uses_cache] { return was_cached == uses_cache; }},
                 &rig);
    }
}

} // namespace

void add_setup_cases(Rig& rig) {
    add_allocation_cases(rig);
    add_compile_cases(rig);
}

} // namespace bench
