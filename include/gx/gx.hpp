// gx for C++20: header-only, over the C ABI.
//
//     gx::Context gpu;
//     auto module = gpu.compile_file("kernels.cu");
//     auto x = gpu.upload(xs);
//     auto y = gpu.upload(ys);
//     module["saxpy"].launch(gx::Grid::covering(n), n, 2.0f, x, y);
//     std::vector<float> result = y.to_vector();
//
// Objects are move-only, and may be destroyed in any order. Failures throw gx::Error.
#pragma once

#include "gx/cpp/communicator.hpp"
#include "gx/cpp/context.hpp"
#include "gx/cpp/dlpack.hpp"
#include "gx/cpp/library.hpp"
#include "gx/cpp/math.hpp"
#include "gx/cpp/typed.hpp"
