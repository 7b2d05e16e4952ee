#pragma once

#include <cstdint>

// The layouts that DLPack fixes, for its major version 1 and for the unversioned form before it.

namespace gx::libraries::dl {

enum class DeviceType : std::int32_t { cpu = 1, cuda = 2, cuda_host = 3, cuda_managed = 13 };

enum class Code : std::uint8_t {
    integer = 0,
    natural = 1,
    real = 2,
    bfloat = 4,
    complex = 5,
    truth = 6
};

struct DataType {
    Code code;
    std::uint8_t bits;
    std::uint16_t lanes = 1;

    bool operator==(const DataType&) const = default;
};

struct Tensor {
    std::uint64_t data;
    DeviceType device_type;
    std::int32_t device_id;
    std::int32_t rank;
    DataType type;
    std::int64_t* shape;
    std::int64_t* strides; ///< In elements. Null means dense and row-major.
    std::uint64_t byte_offset;
};

struct Unversioned {
    Tensor tensor;
    void* manager;
    void (*deleter)(Unversioned*);
};

struct Versioned {
    static constexpr std::uint64_t read_only = 1;

    std::uint32_t major;
    std::uint32_t minor;
    void* manager;
    void (*deleter)(Versioned*);
    std::uint64_t flags;
    Tensor tensor;
};

} // namespace gx::libraries::dl
