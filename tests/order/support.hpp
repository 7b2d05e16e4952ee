#pragma once

#include "hardening/support.hpp"

#include <cudaTypedefs.h>

namespace gx::test {

using Words = std::vector<std::uint32_t>;
using testing::Each;
using testing::ElementsAre;

/// As in kernels.cu.
struct State {
    Words values;
    std::uint32_t count = static_cast<std::uint32_t>(values.size());
    std::uint32_t step = 1;
    std::uint32_t turns = 0;

    bool operator==(const State&) const = default;
};
GX_STRUCT(State, values, count, step, turns);

/// A context with all of kernels.cu loaded, since on a GPU loading waits for running kernels.
struct Rig {
    explicit Rig(const char* device);

    Buffer<std::uint32_t> filled(std::size_t count, std::uint32_t value) const;

    Context gpu;
    Module module;
    Kernel wait_at;
    Kernel mix;
    Kernel set_through_table;
    Kernel set_at_number;
    Kernel advance;
    Kernel advance_copy;
};

/// Holds a stream up with a kernel, until it is opened or goes.
class Gate {
public:
    Gate(const Rig& rig, const Stream& stream);
    ~Gate() { open(); }

    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;

    void open() { word(0) = 1; }

    /// False if something waited for the kernel, which then gave up.
    bool is_holding() const { return word(1) == 0; }

private:
    volatile std::uint32_t& word(std::size_t index) const { return words_[index]; }

    HostBuffer<std::uint32_t> words_;
};

/// Calls the driver as another CUDA library would. The context must be current.
class OtherLibrary {
public:
    OtherLibrary();

    std::uint64_t free_bytes() const;
    void* create_stream() const;
    void destroy_stream(void* stream) const;
    void synchronize(void* stream) const;
    void fill(void* stream, DeviceSpan<std::uint32_t> to, std::uint32_t value) const;
    void copy(void* stream, DeviceSpan<std::uint32_t> to, DeviceSpan<std::uint32_t> from) const;

    /// Makes the stream's later work wait for what `other` has by now.
    void follow(void* stream, void* other) const;

    void begin_capture(void* stream) const;

    /// Returns whether the capture is unharmed.
    bool end_capture(void* stream) const;

private:
    template <class Function>
    Function find(const char* name, int version) const;

    PFN_cuGetProcAddress_v12000 get_address_;
};

/// Each test runs on GX_DEVICE's device, and on the stand-in, which reuses memory as a GPU does.
class OrderTest : public testing::TestWithParam<bool> {
protected:
    static void on_device(const std::function<void(const char* device)>& body);

    /// For a test in which another library takes part, or memory must be reused.
    static void on_driver(const std::function<void(const char* device)>& body);
};

#define GX_ON_BOTH_DEVICES(Suite)                                                                  \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Bool(), [](const auto& stand_in) {                \
        return stand_in.param ? "StandIn" : "ChosenDevice";                                        \
    })

/// The message of the error that `action` throws, which must have that status.
std::string refusal(gx_status status, const std::function<void()>& action);

} // namespace gx::test
