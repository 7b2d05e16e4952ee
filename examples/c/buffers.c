/* Padded 16-bit samples go up as floats, and one column of the image is overwritten. */
#include <gx/gx.h>

#include <stdio.h>
#include <stdlib.h>

static void check(gx_status status) {
    if (status != GX_OK) {
        fprintf(stderr, "%s\n", gx_last_error());
        exit(1);
    }
}

int main(void) {
    uint16_t samples[] = {2, 4, 6, 999, 8, 10, 12, 999};
    gx_context gpu = NULL;
    check(gx_context_create(NULL, &gpu));

    gx_buffer image = {sizeof image};
    check(gx_buffer_alloc_pitched(gpu, GX_TYPE_FLOAT32, 3, 2, 1, &image));

    gx_buffer frame = {sizeof frame, GX_TYPE_UINT16, .host = samples, .length = 8};
    check(gx_buffer_reshape(&frame, 3, 2, 1, 4, &frame)); /* Rows of 3, which start 4 apart. */
    check(gx_buffer_convert(&image, &frame, 0.5, 0, NULL));

    gx_buffer column = {sizeof column};
    check(gx_buffer_region(&image, &(gx_box){{1, 0, 0}, {1, 2, 1}}, &column));
    check(gx_buffer_fill(&column, &(float){-1}, NULL));

    float pixels[6];
    gx_buffer result = {sizeof result, GX_TYPE_FLOAT32, .host = pixels, .length = 6};
    check(gx_buffer_copy(&result, &image, NULL));
    check(gx_free(gpu, image.address));
    check(gx_context_release(gpu));

    printf("The second row is %g %g %g\n", pixels[3], pixels[4], pixels[5]);
    return pixels[3] == 4 && pixels[4] == -1 && pixels[5] == 6 ? 0 : 1;
}
