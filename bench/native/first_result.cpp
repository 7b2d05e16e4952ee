// Prints the seconds from an open context to the first result, which a process can show only once.
#include "gx/gx.hpp"

#include <iostream>

int main() {
    const gx::Context gpu;
    const std::vector<float> ones(1024, 1);

    const auto start = std::chrono::steady_clock::now();
    const gx::Module module = gpu.compile_file("bench/kernels.cu");
    const auto x = gpu.upload(ones);
    module["saxpy"].launch(gx::Grid::covering(ones.size()), ones.size(), 2, x, x);
    const std::vector<float> result = x.to_vector();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    if (result.back() != 3 || !module.is_from_cache()) {
        std::cerr << "The result is wrong, or the cache was cold.\n";
        return 1;
    }
    std::cout << elapsed.count() << '\n';
}
