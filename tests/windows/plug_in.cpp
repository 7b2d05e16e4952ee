// A plug-in that keeps gx's objects in globals. plug_in.pas is the same in Pascal.

#include "gx/gx.hpp"

#include <cstdlib>
#include <optional>

namespace {

void on_done(void* /*user_data*/, gx_status /*status*/, const char* /*message*/) {}

void on_warning(void* /*user_data*/, const char* /*message*/) {}

struct Callbacks {
    ~Callbacks() {
        gx_remove_log_callback(on_warning);
        gx_cancel_notifications(on_done);
        std::uint64_t owed = 0;
        while (gx_count_notifications(on_done, &owed) == GX_OK && owed != 0) {
        }
    }
};

std::optional<gx::Context> gpu;
std::optional<gx::Kernel> kernel;
std::optional<gx::Buffer<int>> buffer;
std::optional<Callbacks> callbacks;

} // namespace

/// Each stage leaves more behind: a context, then a kernel at work, then callbacks.
extern "C" __declspec(dllexport) void work(int stage) {
    gpu.emplace();
    if (stage >= 1) {
        const std::filesystem::path modules = std::getenv("GX_TEST_MODULES");
        kernel = gpu->load_file(modules / "kernels.gxm")["write_late"];
        buffer = gpu->allocate<int>(1);
        kernel->launch(gx::Grid(1, 1), 100, *buffer, 1);
    }
    if (stage >= 2) {
        callbacks.emplace();
        gx::check(gx_set_log_callback(on_warning, nullptr));
        gx::check(gx_stream_notify(gpu->default_stream().handle(), on_done, nullptr));
    }
}
