#pragma once

#include "cpu/device.hpp"

#include <gmock/gmock.h>

namespace gx::testing_cpu {

/// PTX for compute_75 from a file in tests/cpu/kernels. `flag` may be empty.
const std::string& ptx_of(const std::string& file, const std::string& flag);

/// Seeded values from 0 to `limit` - 1.
template <class T>
std::vector<T> scattered(std::size_t count, unsigned limit) {
    std::vector<T> values(count);
    std::uint64_t state = count;
    for (T& value : values) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        value = static_cast<T>((state >> 33) % limit);
    }
    return values;
}

/// Runs a file's kernels, compiled with the flag that is the parameter, on the chosen device.
class KernelTest : public testing::TestWithParam<const char*>, public Device {
protected:
    explicit KernelTest(const std::string& file) : Device(chosen_api()) {
        load(ptx_of(file, GetParam()));
    }
};

} // namespace gx::testing_cpu
