#include "core/streams/notify.hpp"

#include "base/immortal.hpp"
#include "platform/floating_point.hpp"
#include "platform/task_thread.hpp"

namespace gx::core {
namespace {

/// The driver's own callback thread may not call the driver, and a listener may.
struct Notifier : platform::TaskThread {};

struct Notice {
    std::shared_ptr<Device> device;
    std::unique_ptr<OwedCall> call;
    CUresult result = CUDA_SUCCESS;
    platform::TaskThread::Prepared delivery;
};

[[noreturn]] void raise_stream_error(Device& device, CUresult result) {
    // Asking on this thread gets the fault's details too.
    device.allocator()->pool().throw_if_faulted();
    device.driver().raise(result, "finish the queued work");
}

void deliver_notice(std::unique_ptr<Notice> notice) {
    // Free Pascal unmasks exceptions on any thread that calls into it.
    const platform::DefaultFloatingPoint floating_point;
    const std::unique_ptr<OwedCall> call = std::move(notice->call);
    gx_status status = GX_OK;
    std::string message;
    if (notice->result != CUDA_SUCCESS) {
        status = driver::is_fault(notice->result) ? GX_ERROR_FAULT : GX_ERROR_DRIVER;
        attempt([&] {
            try {
                raise_stream_error(*notice->device, notice->result);
            } catch (const Failure& failure) {
                message = to_valid_utf8(failure.what());
            }
        });
    }
    // The listener may release everything, and expect the device to be closed by then.
    notice.reset();
    call->make(status, message.c_str());
}

// Unlike a host function, a stream callback also runs after a fault.
void CUDA_CB post_notice(CUstream /*stream*/, CUresult result, void* data) {
    auto* const notice = static_cast<Notice*>(data);
    notice->result = result;
    immortal<Notifier>().post(std::move(notice->delivery));
}

/// The context must be current.
void notify_after(const Context& context, CUstream stream, Listener listener) {
    auto notice = std::make_unique<Notice>(
        Notice{context.shared_device(), std::make_unique<OwedCall>(listener)});
    notice->delivery = immortal<Notifier>().prepare(
        [owned = notice.get()] { deliver_notice(std::unique_ptr<Notice>(owned)); });
    context.driver().check(context.api().StreamAddCallback(stream, post_notice, notice.get(), 0),
                           "wait for the queued work");
    std::ignore = notice.release();
}

struct FaultNotice {
    explicit FaultNotice(Listener listener) : call(listener) {}

    OwedCall call;
    driver::FaultWatch::Fault fault;
    platform::TaskThread::Prepared delivery;
};

void deliver_fault_notice(std::unique_ptr<FaultNotice> notice) {
    const platform::DefaultFloatingPoint floating_point;
    std::string message;
    if (notice->fault) {
        attempt([&] { message = to_valid_utf8(notice->fault->what()); });
    }
    notice->call.make(notice->fault ? GX_ERROR_FAULT : GX_OK, message.c_str());
}

} // namespace

void notify_when_done(const Stream& stream, Listener listener) {
    const Submission submission(stream.live_queue("gx_stream_notify"), Submission::no_memory());
    notify_after(*stream.context(), submission.stream(), listener);
}

void notify_when_done(const WorkTarget& live_target, Listener listener) {
    const Submission submission(live_target.queue, Submission::no_memory());
    notify_after(live_target.context, submission.stream(), listener);
}

void notify_when_done(const Event& event, Listener listener) {
    // Only streams have callbacks. A destroyed one still does the work that it was given.
    const driver::Current current(event.context()->driver());
    const driver::OwnedStream waiter = driver::make_stream(event.context()->driver());
    event.hold_up(waiter.get());
    notify_after(*event.context(), waiter.get(), listener);
}

void notify_of_fault(const Context& context, Listener listener) {
    auto notice = std::make_unique<FaultNotice>(listener);
    FaultNotice* const owned = notice.get();
    notice->delivery = immortal<Notifier>().prepare(
        [owned] { deliver_fault_notice(std::unique_ptr<FaultNotice>(owned)); });
    context.driver().faults().watch(&context, [owned](driver::FaultWatch::Fault fault) {
        owned->fault = std::move(fault);
        immortal<Notifier>().post(std::move(owned->delivery));
    });
    std::ignore = notice.release();
}

} // namespace gx::core
