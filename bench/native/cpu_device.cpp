#include "harness.hpp"

namespace bench {
namespace {

constexpr int saxpy_length = 16 * mebibyte;

// This file is built without vectorisation.
[[gnu::noinline]] void scalar_saxpy(float a, const std::vector<float>& x, std::vector<float>& y) {
    for (std::size_t i = 0; i < x.size(); ++i) {
        y[i] = a * x[i] + y[i];
    }
}

void add_saxpy_cases(const gx::Context& cpu, const gx::Module& kernels) {
    const auto& xs = keep(std::vector(saxpy_length, 1.0F));
    auto& ys = keep(std::vector(saxpy_length, 0.0F));
    add_case({.name = "cpu saxpy/scalar loop",
              .work = [&] { scalar_saxpy(2, xs, ys); },
              .before = [&] { ys.back() = 0; },
              .verify = [&] { return ys.back() == 2; }},
             nullptr);

    const gx::DeviceSpan x = keep(cpu.upload(xs));
    const gx::DeviceSpan y = keep(cpu.upload(ys));
    const auto last = y.slice(saxpy_length - 1, 1);
    add_case({.name = "cpu saxpy/gx",
              .work =
                  [=, &cpu, &saxpy = keep(kernels["saxpy"])] {
                      saxpy.launch(gx::Grid::covering(saxpy_length), saxpy_length, 2.0F, x, y);
                      cpu.synchronize();
                  },
              .before = [=] { last.fill(0); },
              .verify = [=] { return last.to_vector()[0] == 2; }},
             nullptr);
}

void add_compute_case(const gx::Context& cpu, const gx::Module& kernels) {
    constexpr int threads = 64 * kibibyte;
    constexpr int steps = 2000;
    const gx::DeviceSpan out = keep(cpu.allocate<float>(threads));
    add_case({.name = "cpu compute/gx",
              .work =
                  [=, &cpu, &converge = keep(kernels["converge"])] {
                      converge.launch({threads / 256, 256}, steps, out);
                      cpu.synchronize();
                  },
              .before = [=] { out.fill(0); },
              .verify = [=] { return std::ranges::count(out.to_vector(), 2.0F) == threads; }},
             nullptr);
}

} // namespace

void add_cpu_device_cases() {
    const gx::Context& cpu = keep(gx::Context("cpu"));
    const gx::Module kernels = cpu.compile_file(kernel_file);
    add_saxpy_cases(cpu, kernels);
    add_compute_case(cpu, kernels);
}

} // namespace bench
