#pragma once

#include "gx/gx.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <functional>
#include <numeric>
#include <optional>

namespace gx::test {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

struct Float3 {
    float x, y, z;
};

struct alignas(16) Float4 {
    float x, y, z, w;
};

/// The message of the error that `action` throws, which must have that status.
std::string refusal(gx_status status, const std::function<void()>& action);

/// The message of the error that a C function returned, which must be that status.
std::string refusal(gx_status status, gx_status returned);

void expect_parts(const std::string& message, std::initializer_list<const char*> parts,
                  const char* file, int line);

/// For a scenario that ends a GPU's use in its process, as a fault does, or that changes it for
/// good.
void expect_in_own_process(void (*scenario)());

/// tests/api/kernels.cu: compiled, or where GX_TEST_MODULES names a folder, precompiled there.
Module load_kernels(const Context& context);

/// Bytes that differ with their position and the seed.
std::vector<std::uint8_t> noise(std::size_t size, std::uint32_t seed = 1);

template <class T>
std::vector<T> counting(std::size_t size, T first = 0) {
    std::vector<T> numbers(size);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

inline const Grid one_thread(1, 1);

/// A context on GX_DEVICE's device, and a check that the test leaks nothing.
class ApiTest : public testing::Test {
protected:
    ApiTest();
    void TearDown() override;

    bool is_gpu() const { return gpu.info().is_gpu != 0; }

    /// The stand-in driver passes for a GPU, but runs no machine code and serves no other library.
    bool is_stand_in() const {
        return is_gpu() && std::string_view(gpu.info().name).starts_with("gx CPU device");
    }

    template <class T>
    Buffer<T> cell(T value = {}) const {
        return gpu.upload(std::array{value});
    }

    template <class T>
    static T value_of(const DeviceSpan<T>& cell) {
        return cell.to_vector().front();
    }

    Context gpu;
    Module kernels;

private:
    std::uint64_t handles_at_start_;
};

/// For tests that compile, which cannot run where there is no NVRTC.
class CompilingTest : public ApiTest {
protected:
    void SetUp() override;
};

/// Collects gx's warnings while it lives.
class Warnings {
public:
    Warnings();
    ~Warnings();

    std::vector<std::string> messages;
};

} // namespace gx::test

/// Expects the statement to throw that status, with a message that has all of the given parts.
#define EXPECT_REFUSED(status, statement, ...)                                                     \
    ::gx::test::expect_parts(::gx::test::refusal(status, [&] { statement; }), {__VA_ARGS__},       \
                             __FILE__, __LINE__)
