/* The main job in C: compile a kernel, upload, launch, download. Usage: c_saxpy [count] */
#include <gx/gx.h>

#include <stdio.h>
#include <stdlib.h>

static void check(gx_status status) {
    if (status != GX_OK) {
        fprintf(stderr, "%s\n", gx_last_error());
        exit(1);
    }
}

static void run_saxpy(gx_context gpu, int n, const float* xs, float* ys) {
    const uint64_t bytes = (uint64_t)n * sizeof(float);
    gx_module module = NULL;
    gx_kernel saxpy = NULL;
    check(gx_module_compile_file(gpu, "examples/kernels/saxpy.cu", NULL, &module));
    check(gx_module_get_kernel(module, "saxpy", &saxpy));

    gx_device_ptr x = 0;
    gx_device_ptr y = 0;
    check(gx_alloc(gpu, bytes, &x));
    check(gx_alloc(gpu, bytes, &y));
    check(gx_copy_htod(gpu, x, xs, bytes));
    check(gx_copy_htod(gpu, y, ys, bytes));

    float a = 2;
    void* params[] = {&n, &a, &x, &y};
    gx_launch_config config = {
        .struct_size = sizeof config, .grid = {(n + 255) / 256}, .block = {256}};
    check(gx_launch(saxpy, &config, params, 4));
    check(gx_copy_dtoh(gpu, ys, y, bytes));

    check(gx_free(gpu, x));
    check(gx_free(gpu, y));
    gx_kernel_release(saxpy);
    gx_module_release(module);
}

int main(int argc, char** argv) {
    const int n = argc > 1 ? atoi(argv[1]) : 64 << 20;
    float* const xs = n > 0 ? malloc(2 * sizeof(float) * n) : NULL;
    if (xs == NULL) {
        fprintf(stderr, "The count must be a number of floats that fits in memory.\n");
        return 2;
    }
    float* const ys = xs + n;
    for (int i = 0; i < n; ++i) {
        xs[i] = (float)(i % 1000);
        ys[i] = 1;
    }

    gx_context gpu = NULL;
    gx_device_info device = {.struct_size = sizeof device};
    check(gx_context_create(NULL, &gpu));
    check(gx_context_get_info(gpu, &device));
    run_saxpy(gpu, n, xs, ys);
    gx_context_release(gpu);

    int wrong = 0;
    for (int i = 0; i < n; ++i) {
        wrong += ys[i] != 2 * xs[i] + 1;
    }
    printf("C: saxpy over %d floats on %s (%s), %d wrong\n", n, device.id, device.name, wrong);
    free(xs);
    return wrong != 0;
}
