/* A struct that holds an array, from C: describe its fields, and gx_run carries it across. */
#include <gx/gx.h>

#include <stdio.h>

static const char* const source = "struct Signal { float* samples; int count; };\n"
                                  "__global__ void amplify(Signal signal, float gain) {\n"
                                  "    if (threadIdx.x < signal.count) {\n"
                                  "        signal.samples[threadIdx.x] *= gain;\n"
                                  "    }\n"
                                  "}\n";

int main(void) {
    float samples[] = {1, 2, 3};
    int count = 3;
    double gain = 10;
    gx_value fields[] = {
        {GX_VALUE_ARRAY, GX_TYPE_FLOAT32, samples, .count = 3, .name = "samples"},
        {GX_VALUE_PLAIN, GX_TYPE_INT32, &count, .name = "count"},
    };
    gx_value arguments[] = {
        {GX_VALUE_RECORD, .data = fields, .count = 2},
        {GX_VALUE_PLAIN, GX_TYPE_FLOAT64, &gain},
    };
    gx_launch_config config = {sizeof config, .threads = {3}, .flags = GX_LAUNCH_COVER};

    gx_context gpu = NULL;
    gx_module module = NULL;
    gx_kernel amplify = NULL;
    const int has_failed =
        gx_context_create(NULL, &gpu) || gx_module_compile(gpu, source, NULL, &module) ||
        gx_module_get_kernel(module, "amplify", &amplify) || gx_run(amplify, &config, arguments, 2);
    gx_kernel_release(amplify);
    gx_module_release(module);
    gx_context_release(gpu);
    if (has_failed) {
        fprintf(stderr, "%s\n", gx_last_error());
        return 1;
    }
    printf("%g %g %g\n", samples[0], samples[1], samples[2]);
    return !(samples[0] == 10 && samples[1] == 20 && samples[2] == 30);
}
