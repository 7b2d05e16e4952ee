#pragma once

#include "libraries/dispatch.hpp"

// include/gx/c/math.h has the contracts.

namespace gx::libraries {

struct ProductOptions {
    bool transposes_a;
    bool transposes_b;
    double alpha;
    double beta;
};

void gemm(const Buffer& c, const Buffer& a, const Buffer& b, const ProductOptions& options,
          const Stream* stream);
void gemv(const Buffer& y, const Buffer& a, const Buffer& x, const ProductOptions& options,
          const Stream* stream);

void dot(const Buffer& result, const Buffer& x, const Buffer& y, const Stream* stream);
void nrm2(const Buffer& result, const Buffer& x, const Stream* stream);
void axpy(const Buffer& y, double alpha, const Buffer& x, const Stream* stream);
void scal(const Buffer& x, double alpha, const Stream* stream);

} // namespace gx::libraries
