#include "targets.hpp"

#include "platform/environment.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace {

const gx::fuzz::Target& chosen_target() {
    for (const gx::fuzz::Target& target : gx::fuzz::targets()) {
        if (gx::platform::variable("GX_FUZZ_TARGET") == target.name) {
            return target;
        }
    }
    std::fputs("Set GX_FUZZ_TARGET to the name of a folder in tests/fuzz/corpus.\n", stderr);
    std::_Exit(2);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const gx::fuzz::Target& target = chosen_target();
    target.run({reinterpret_cast<const char*>(data), size});
    return 0;
}
