// The Mandelbrot set, as pixels of blue, green, red and alpha.
__global__ void render(uchar4* pixels, int width, int height, double2 centre, double span) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    const double real = centre.x + (x - width / 2) * span / width;
    const double imaginary = centre.y + (y - height / 2) * span / width;
    const int most_steps = 400;
    double a = 0, b = 0;
    int steps = 0;
    for (; steps < most_steps && a * a + b * b < 4; ++steps) {
        const double next = a * a - b * b + real;
        b = 2 * a * b + imaginary;
        a = next;
    }
    const float phase = sqrtf(steps) * 0.6f;
    const float light = steps < most_steps ? 127 : 0;
    pixels[y * width + x] = make_uchar4(light * (1 + sinf(phase)), light * (1 + sinf(phase - 1)),
                                        light * (1 + sinf(phase - 2)), 255);
}
