#pragma once

#include "algorithms/job.hpp"
#include "libraries/optional_library.hpp"
#include "libraries/tables.hpp"

namespace gx::libraries {

/// A device's one cuBLAS handle. Calls take turns, since each sets the handle's stream.
class Cublas {
public:
    explicit Cublas(core::Device& device);
    ~Cublas();

    Cublas(const Cublas&) = delete;
    Cublas& operator=(const Cublas&) = delete;

    void queue(const algorithms::Job& job, const Product& product);
    void queue(const algorithms::Job& job, const VectorWork& work);

private:
    using Handle = void*;
    using Address = std::uint64_t;
    using Size = std::int64_t;

    /// Where the handle looks for factors, and puts single results.
    enum class Scalars : std::uint8_t { on_host = 0, on_device = 1 };

    void call(const algorithms::Job& job, Scalars scalars, FunctionRef<int()> function);
    void check(int status) const;

    const driver::PrimaryContext& driver_;
    std::mutex mutex_;
    Handle handle_ = nullptr;

    // Each int is a status, a cudaDataType or another of the library's enums.
    int (*destroy_)(Handle) = nullptr;
    const char* (*describe_)(int) = nullptr;
    int (*set_stream_)(Handle, CUstream) = nullptr;
    int (*set_pointer_mode_)(Handle, int) = nullptr;
    int (*gemm_)(Handle, int, int, Size, Size, Size, const void*, Address, int, Size, Size, Address,
                 int, Size, Size, const void*, Address, int, Size, Size, Size, int, int) = nullptr;
    int (*dot_)(Handle, Size, Address, int, Size, Address, int, Size, Address, int, int) = nullptr;
    int (*nrm2_)(Handle, Size, Address, int, Size, Address, int, int) = nullptr;
    int (*axpy_)(Handle, Size, const void*, int, Address, int, Size, Address, int, Size,
                 int) = nullptr;
    int (*scal_)(Handle, Size, const void*, int, Address, int, Size, int) = nullptr;
};

} // namespace gx::libraries
