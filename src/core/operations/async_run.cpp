#include "base/immortal.hpp"
#include "core/arguments/arguments.hpp"
#include "core/arguments/packed_transfer.hpp"
#include "core/operations/launch.hpp"
#include "core/streams/notify.hpp"
#include "platform/floating_point.hpp"
#include "platform/task_thread.hpp"

namespace gx::core {
namespace {

/// Copies results back, which would hold up every other listener on the notifying thread.
struct CopyBackThread : platform::TaskThread {};

/// What a run needs after its launch. It holds no context, whose end would wait for other work.
struct PendingRun {
    std::unique_ptr<OwedCall> call;
    std::shared_ptr<Device> device;
    std::unique_ptr<PackedArguments> arguments;
    std::shared_ptr<Memory> memory;
    gx_status status = GX_OK;
    std::string message;
    platform::TaskThread::Prepared ending;
};

void copy_back(PendingRun& run) noexcept {
    try {
        download_image(*run.device, run.arguments->image(), *run.memory);
    } catch (const Failure& failure) {
        run.status = static_cast<gx_status>(failure.status());
        attempt([&] { run.message = to_valid_utf8(failure.what()); });
    } catch (...) {
        run.status = GX_ERROR_OUT_OF_MEMORY;
        attempt([&] { run.message = "The host ran out of memory while copying results back."; });
    }
}

void end_run(std::unique_ptr<PendingRun> run) {
    // Free Pascal unmasks exceptions on any thread that calls into it.
    const platform::DefaultFloatingPoint floating_point;
    const std::unique_ptr<OwedCall> call = std::move(run->call);
    // Once the call is cancelled, the host's data may be gone.
    if (call->begin() && run->status == GX_OK) {
        copy_back(*run);
    }
    const gx_status status = run->status;
    const std::string message = std::move(run->message);
    // The listener may release everything, and expect the device to be closed by then.
    run.reset();
    call->make(status, message.c_str());
}

void on_kernel_ended(void* data, gx_status status, const char* message) {
    PendingRun& run = *static_cast<PendingRun*>(data);
    run.status = status;
    attempt([&] { run.message = message; });
    immortal<CopyBackThread>().post(std::move(run.ending));
}

} // namespace

void Launch::run_async(Values values, Listener listener) {
    target_.require_live("gx_run_async");
    auto run = std::make_unique<PendingRun>(std::make_unique<OwedCall>(listener),
                                            target_.context.shared_device());
    run->ending = immortal<CopyBackThread>().prepare(
        [owned = run.get()] { end_run(std::unique_ptr<PendingRun>(owned)); });

    ArgumentChecker checker = make_checker(values.resolve);
    run->arguments = std::make_unique<PackedArguments>(*kernel_, values.items, checker, true);
    transfer::PackedImage& image = run->arguments->image();
    run->memory = std::make_shared<Memory>(target_.context.allocator(), image.seal(true));
    checker.keep_alive().add(run->memory);
    upload_image_now(*run->device, image, *run->memory);
    describe_parts(target_.context, image, *run->memory);
    submit(run->arguments->parameters(), checker);

    // The listener may come before this returns, and expect the memory to be free by then.
    checker.keep_alive() = {};
    notify_when_done(target_, {on_kernel_ended, run.get()});
    std::ignore = run.release();
}

} // namespace gx::core
