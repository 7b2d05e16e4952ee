// Each pixel becomes the mean of those within a square around it, rounded down.
__global__ void blur(const unsigned char* grey, unsigned char* blurred, int width, int height,
                     int radius) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) {
        return;
    }
    int sum = 0;
    int count = 0;
    for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); ++row) {
        for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); ++column) {
            sum += grey[row * width + column];
            ++count;
        }
    }
    blurred[y * width + x] = sum / count;
}
