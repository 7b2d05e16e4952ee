#pragma once

#include "driver/api.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gx::testing_cpu {

/// NVIDIA's driver if GX_DEVICE names a GPU, and otherwise the CPU device.
const driver::Api& chosen_api();

struct Shape {
    std::array<unsigned, 3> grid{1, 1, 1};
    std::array<unsigned, 3> block{1, 1, 1};
    unsigned shared_bytes = 0;
    bool is_cooperative = false;
};

inline Shape linear(unsigned blocks, unsigned threads, unsigned shared_bytes = 0) {
    return {{blocks, 1, 1}, {threads, 1, 1}, shared_bytes};
}

/// A current context and a stream. Releasing the context frees all that a test has made. Calls
/// throw std::runtime_error where the table fails.
class Device {
public:
    explicit Device(const driver::Api& table, int ordinal = 0);
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    void check(CUresult result) const;

    /// The name of an error, then the table's words about it.
    std::string describe(CUresult result) const;

    /// Later launches and symbols are looked for in this module.
    void load(const std::string& ptx);
    void link(std::vector<std::string> texts);

    CUfunction kernel(const char* name) const;
    CUdeviceptr symbol(const char* name) const;
    CUdeviceptr allocate(std::size_t bytes) const;
    CUstream new_stream() const;

    /// Makes an array and fills it from `texels`, which are in tight rows.
    CUarray new_array(const CUDA_ARRAY3D_DESCRIPTOR& shape, const void* texels,
                      std::size_t texel_size) const;
    void fill(CUarray array, const void* texels, std::size_t texel_size) const;
    CUtexObject new_texture(CUarray array, const CUDA_TEXTURE_DESC& sampling) const;
    CUsurfObject new_surface(CUarray array) const;

    template <class T>
    CUdeviceptr upload(const std::vector<T>& values) const {
        const CUdeviceptr address = allocate(values.size() * sizeof(T));
        check(api.MemcpyHtoDAsync(address, values.data(), values.size() * sizeof(T), stream));
        return address;
    }

    template <class T>
    CUdeviceptr zeros(std::size_t count) const {
        return upload(std::vector<T>(count));
    }

    template <class T>
    std::vector<T> download(CUdeviceptr address, std::size_t count) const {
        std::vector<T> values(count);
        check(api.MemcpyDtoHAsync(values.data(), address, count * sizeof(T), stream));
        check(api.StreamSynchronize(stream));
        return values;
    }

    CUresult try_launch(const char* name, const Shape& shape, std::vector<void*> arguments) const;

    template <class... Arguments>
    void launch(const char* name, const Shape& shape, Arguments... arguments) const {
        check(try_launch(name, shape, {&arguments...}));
    }

    /// Waits for the stream, and describes how that went.
    std::string outcome() const { return describe(api.StreamSynchronize(stream)); }

    const driver::Api& api;
    CUcontext context = nullptr;
    CUstream stream = nullptr;
    CUmodule module = nullptr;

private:
    int ordinal_;
};

} // namespace gx::testing_cpu
