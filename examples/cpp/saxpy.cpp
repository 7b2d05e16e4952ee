// The main job in C++: compile a kernel, upload, launch, download. Usage: cpp_saxpy [count]
#include <gx/gx.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    const std::size_t n = argc > 1 ? std::stoul(argv[1]) : 64 << 20;
    std::vector<float> xs(n);
    const std::vector<float> ys(n, 1);
    for (std::size_t i = 0; i < n; ++i) {
        xs[i] = static_cast<float>(i % 1000);
    }

    gx::Context gpu;
    auto module = gpu.compile_file("examples/kernels/saxpy.cu");
    auto x = gpu.upload(xs);
    auto y = gpu.upload(ys);
    module["saxpy"].launch(gx::Grid::covering(n), n, 2.0F, x, y);
    std::vector<float> result = y.to_vector();

    std::size_t wrong = 0;
    for (std::size_t i = 0; i < n; ++i) {
        wrong += result[i] != 2 * xs[i] + 1 ? 1 : 0;
    }
    std::cout << "C++: saxpy over " << n << " floats on " << gpu.info().id << " ("
              << gpu.info().name << "), " << wrong << " wrong\n";
    return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
