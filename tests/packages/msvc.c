/* Uses gx with no C library, since MSVC's cannot be had where this is linked. */
#include <gx/gx.h>

__declspec(dllimport) void ExitProcess(unsigned code);

void start(void) {
    gx_context gpu = 0;
    gx_device_ptr cell = 0;
    int sent = 42;
    int received = 0;
    gx_context_create(0, &gpu);
    gx_alloc(gpu, sizeof sent, &cell);
    gx_copy_htod(gpu, cell, &sent, sizeof sent);
    gx_copy_dtoh(gpu, &received, cell, sizeof received);
    ExitProcess(received == sent ? 0 : 1);
}
