struct Weather {
    float *u, *v, *w, *pressure, *temperature, *humidity, *density;
    float *cloud, *rain, *snow, *ice, *heating, *terrain;
    int cells;
};

__global__ void step(Weather weather, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < weather.cells) {
        weather.temperature[i] += dt * weather.heating[i];
        weather.rain[i] += dt * weather.cloud[i];
    }
}
