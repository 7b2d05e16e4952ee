#pragma once

#include "stand_in_driver.hpp"

#include "gx/gx.hpp"

#include <gmock/gmock.h>

#include <functional>

namespace gx::test {

using testing::AllOf;
using testing::HasSubstr;

/// As in kernels.cu.
struct Row {
    std::vector<int> values;
    std::size_t length = values.size();

    bool operator==(const Row&) const = default;
};
GX_STRUCT(Row, values, length);

inline const Grid one_thread(1, 1);
inline constexpr const char* kernel_file = "tests/hardening/kernels.cu";

/// Starts every PTX text of these tests.
inline const std::string ptx_preamble = ".version 7.0\n.target sm_75\n.address_size 64\n";

/// kernels.cu as a module file that holds only PTX, which every device runs.
std::span<const std::byte> kernel_image();

std::uint64_t count_handles();

void spin_until(const std::function<bool()>& is_so);

/// Makes the stand-in this process's driver, if gx has loaded none yet.
StandIn& load_stand_in();

/// Runs `body` in a new process, in which gx has loaded nothing yet.
void in_own_process(const std::function<void()>& body);

/// Likewise, and there the stand-in is the driver, so it serves "cuda:0" and "cuda:1".
void with_stand_in(const std::function<void(StandIn&)>& body);

} // namespace gx::test
