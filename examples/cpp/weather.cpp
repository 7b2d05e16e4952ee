// A struct of 13 arrays of 1024 x 1024 floats goes to a kernel as it is.
#include <gx/gx.hpp>

#include <iostream>

using Field = std::vector<float>;

struct Weather {
    Field u, v, w, pressure, temperature, humidity, density;
    Field cloud, rain, snow, ice, heating, terrain;
    int cells;
};
GX_STRUCT(Weather, u, v, w, pressure, temperature, humidity, density, cloud, rain, snow, ice,
          heating, terrain, cells);

int main() try {
    constexpr int cells = 1024 * 1024;
    const Field ones(cells, 1);
    Weather weather = {ones, ones, ones, ones, ones, ones, ones,
                       ones, ones, ones, ones, ones, ones, cells};
    gx::Context gpu;
    auto step = gpu.compile_file("examples/cpp/weather.cu")["step"];
    auto grid = gx::Grid::covering(cells);

    // Up, through the kernel, and back.
    step.run(grid, weather, 0.5);

    // Or one call up, any number of launches, and one call back.
    gx::Mirror on_device = step.mirror(0, weather);
    for (int i = 0; i < 10; ++i) {
        step.launch(grid, on_device, 0.5);
    }
    on_device.pull(weather);

    std::cout << "After 11 steps the temperature is " << weather.temperature.back() << '\n';
    return weather.temperature == Field(cells, 6.5) && weather.terrain == ones ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
