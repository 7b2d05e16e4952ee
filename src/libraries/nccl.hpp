#pragma once

#include "gx/gx.h"
#include "reflect/type.hpp"

#include <cuda.h>

#include <array>

namespace gx::libraries {

/// NCCL's functions, from release 2.14 on. Each returns an ncclResult_t.
struct Nccl {
    using Id = std::array<char, GX_COMMUNICATOR_ID_BYTES>;
    using Comm = void*;

    static constexpr int success = 0;
    static constexpr int in_progress = 7;
    static constexpr int bytes = 1; ///< The ncclDataType_t for data that is only moved.

    /// An ncclConfig_t as release 2.14 has it. Later ones give defaults for what it lacks.
    struct Config {
        std::size_t size = sizeof(Config);
        unsigned magic = 0xCAFEBEEF;
        unsigned version = 21400;
        int is_blocking = 0;
    };

    /// Loads it on first need.
    static const Nccl& get();

    static int data_type(reflect::Number number);

    const char* (*describe)(int);
    const char* (*last_error)(Comm);
    int (*make_id)(Id*);
    int (*init)(Comm*, int, Id, int, Config*);
    int (*get_state)(Comm, int*);
    int (*abort)(Comm);
    int (*group_start)();
    int (*group_end)();
    int (*all_reduce)(CUdeviceptr, CUdeviceptr, std::size_t, int, int, Comm, CUstream);
    int (*broadcast)(CUdeviceptr, CUdeviceptr, std::size_t, int, int, Comm, CUstream);
    int (*all_gather)(CUdeviceptr, CUdeviceptr, std::size_t, int, Comm, CUstream);
    int (*send)(CUdeviceptr, std::size_t, int, int, Comm, CUstream);
    int (*receive)(CUdeviceptr, std::size_t, int, int, Comm, CUstream);
};

} // namespace gx::libraries
