#include "Scaler.hpp"
#include "blur_module.hpp"
#include "text_module.hpp"

#include <iostream>

int main() {
    const gx::Context gpu;
    const auto image = gpu.upload(std::array{1.0F, 2.0F, 3.0F});
    const BlurModule blur(gpu);
    blur.set_lift(10);
    blur.sharpen(gx::Grid::covering(3), image, 3);

    const auto number = gpu.upload(std::array{1});
    acme::maths::Scaler(gpu).scale_int(gx::Grid(1, 1), number);
    for (const float pixel : image.to_vector()) {
        std::cout << pixel << ' ';
    }
    std::cout << number.to_vector().front() << '\n';

    const std::vector<std::uint8_t> text = TextModule(gpu).text().to_vector();
    return std::string(text.begin(), text.end() - 1) == "a ;%$HOME'&`*é\n" ? 0 : 1;
}
