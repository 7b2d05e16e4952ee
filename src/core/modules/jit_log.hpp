#pragma once

#include "driver/primary_context.hpp"

#include <array>
#include <string>

namespace gx::core {

/// The driver's options that collect its compiler's and linker's errors.
class JitLog {
public:
    JitLog() = default;

    JitLog(const JitLog&) = delete;
    JitLog& operator=(const JitLog&) = delete;

    unsigned count() const noexcept { return static_cast<unsigned>(options_.size()); }
    CUjit_option* options() noexcept { return options_.data(); }
    void** values() noexcept { return values_.data(); }

    /// Throws the error with the log. To the driver, an undefined symbol is an "unknown error".
    [[noreturn]] void raise(const driver::PrimaryContext& context, CUresult result,
                            std::string_view action) const {
        const std::string_view written = buffer_.c_str();
        if (written.empty() || driver::is_fault(result) || result == CUDA_ERROR_OUT_OF_MEMORY) {
            context.raise(result, action);
        }
        throw Failure(Status::compile,
                      concat("Could not ", action, " on ", context.id(), ":\n", written), result);
    }

private:
    static constexpr std::size_t capacity = 16384;

    std::string buffer_ = std::string(capacity, '\0');
    std::array<CUjit_option, 2> options_ = {CU_JIT_ERROR_LOG_BUFFER,
                                            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values_ = {buffer_.data(), reinterpret_cast<void*>(capacity)};
};

} // namespace gx::core
