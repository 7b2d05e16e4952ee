#include "base/backoff.hpp"
#include "cpu/machine/warp.hpp"
#include "cpu/table/entry.hpp"

namespace gx::cpu {
namespace {
namespace streams {

/// One recording of an event.
struct Mark {
    std::shared_ptr<Stream> stream;
    Stream::Position position = 0;
    std::shared_ptr<u64> time; ///< Written by the stream when it gets there.
};

class Event {
public:
    Event(int owner, bool timed) : device(owner), is_timed(timed) {}

    Mark mark() const {
        const std::lock_guard lock(mutex_);
        return mark_;
    }

    void set_mark(Mark mark) {
        const std::lock_guard lock(mutex_);
        std::swap(mark_, mark);
    }

    const int device;
    const bool is_timed;

private:
    mutable std::mutex mutex_;
    Mark mark_;
};

std::shared_ptr<Stream> find_stream(CUstream handle) {
    const std::shared_ptr<Context> context = current_context();
    const bool is_null =
        handle == nullptr || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
    return is_null ? context->null_stream() : object_of<Stream>(handle);
}

CUresult query_position(Stream& stream, Stream::Position position) {
    if (!stream.query(position)) {
        stream.context().throw_if_faulted();
        return CUDA_ERROR_NOT_READY;
    }
    stream.throw_if_failed();
    return CUDA_SUCCESS;
}

void create_stream(CUstream* out, unsigned flags, int /*priority*/) {
    require(flags <= CU_STREAM_NON_BLOCKING, "The flags are invalid.");
    const std::shared_ptr<Context> context = healthy_context();
    publish(out, context->device(), context->create_stream(flags == CU_STREAM_DEFAULT));
}

void destroy_stream(CUstream handle) {
    const std::shared_ptr<Context> context =
        object_of<Stream>(handle)->context().shared_from_this();
    destroy<Stream>(handle);
    context->drop_unused_streams();
}

void get_context(CUstream handle, CUcontext* out) {
    given(out) = handle_of_context(find_stream(handle)->context().device());
}

CUresult query_stream(CUstream handle) {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    return query_position(*stream, stream->end());
}

void synchronise_stream(CUstream handle) {
    const std::shared_ptr<Stream> stream = find_stream(handle);
    stream->wait(stream->end());
    stream->throw_if_failed();
}

void wait_for_event(CUstream handle, CUevent event, unsigned /*flags*/) {
    const std::shared_ptr<Stream> stream = stream_of(handle);
    if (const Mark mark = object_of<Event>(event)->mark(); mark.stream) {
        stream->submit_wait(mark.stream, mark.position);
    }
}

void run_on_host(CUstream handle, const Work& work, std::span<const driver::HostUse> uses) {
    stream_of(handle)->submit([work, uses = std::vector(uses.begin(), uses.end())] {
        for (const driver::HostUse& use : uses) {
            const Placement place{use.address, use.pitch, 0, find_allocation(use.address)};
            const Box box{use.row_bytes, use.rows};
            place.note_use(box, use.is_written ? Usage::write : Usage::read, "a math function");
            if (use.is_written) {
                place.mark_set(box);
            }
        }
        work();
    });
}

void add_callback(CUstream handle, CUstreamCallback callback, void* data, unsigned flags) {
    require(callback != nullptr && flags == 0, "The callback is null, or the flags are not 0.");
    const std::shared_ptr<Stream> stream = stream_of(handle);
    const auto call = [=, &queue = *stream] {
        CUresult status = CUDA_SUCCESS;
        try {
            queue.throw_if_failed();
        } catch (...) {
            status = report_exception();
        }
        is_in_callback() = true;
        callback(handle, status, data);
        is_in_callback() = false;
    };
    stream->submit_callback(call);
}

/// A write of a word in memory, or a wait until it has got to a value, counting round.
Work signal_work(const CUstreamBatchMemOpParams& operation, const Context& context) {
    const bool is_write = operation.operation == CU_STREAM_MEM_OP_WRITE_VALUE_32;
    require(is_write || (operation.operation == CU_STREAM_MEM_OP_WAIT_VALUE_32 &&
                         operation.waitValue.flags == CU_STREAM_WAIT_VALUE_GEQ),
            "The CPU device lacks that memory operation.");
    const u64 address = is_write ? operation.writeValue.address : operation.waitValue.address;
    const u32 value = is_write ? operation.writeValue.value : operation.waitValue.value;
    require(address % sizeof value == 0, "The address is not aligned.");
    const std::shared_ptr<Allocation> allocation = allocation_holding(address, sizeof value);
    allocation->holds_signals = true;
    return [=, &context, kept = allocation] {
        const std::atomic_ref word(*reinterpret_cast<u32*>(address));
        if (is_write) {
            return word.store(value);
        }
        for (const Backoff backoff; static_cast<s32>(word - value) < 0 && !context.has_faulted();) {
            backoff.pause();
        }
    };
}

void queue_memory_operations(CUstream handle, unsigned count, CUstreamBatchMemOpParams* operations,
                             unsigned flags) {
    require(operations != nullptr && flags == 0, "The list is null, or the flags are not 0.");
    const std::shared_ptr<Stream> stream = stream_of(handle);
    for (const CUstreamBatchMemOpParams& operation : std::span(operations, count)) {
        stream->submit(signal_work(operation, stream->context()));
    }
}

void create_event(CUevent* out, unsigned flags) {
    const int device = healthy_context()->device();
    publish(out, device, std::make_shared<Event>(device, (flags & CU_EVENT_DISABLE_TIMING) == 0));
}

void record_event(CUevent handle, CUstream queue) {
    const std::shared_ptr<Event> event = object_of<Event>(handle);
    const std::shared_ptr<Stream> stream = stream_of(queue);
    if (event->device != stream->context().device()) {
        refuse(CUDA_ERROR_INVALID_HANDLE, "The event and the stream are of different contexts.");
    }
    const auto time = std::make_shared<u64>();
    event->set_mark({stream, stream->submit([time] { *time = nanoseconds_now(); }), time});
}

CUresult query_event(CUevent handle) {
    const Mark mark = object_of<Event>(handle)->mark();
    return mark.stream ? query_position(*mark.stream, mark.position) : CUDA_SUCCESS;
}

void synchronise_event(CUevent handle) {
    if (const Mark mark = object_of<Event>(handle)->mark(); mark.stream) {
        mark.stream->wait(mark.position);
        mark.stream->throw_if_failed();
    }
}

u64 time_of(CUevent handle) {
    const std::shared_ptr<Event> event = object_of<Event>(handle);
    const Mark mark = event->mark();
    if (!event->is_timed || !mark.stream) {
        refuse(CUDA_ERROR_INVALID_HANDLE, "An event has no timing, or has not been recorded.");
    }
    if (query_position(*mark.stream, mark.position) != CUDA_SUCCESS) {
        refuse(CUDA_ERROR_NOT_READY, "An event has not happened yet.");
    }
    return *mark.time;
}

void get_elapsed_time(float* milliseconds, CUevent start, CUevent end) {
    given(milliseconds) =
        static_cast<float>(static_cast<s64>(time_of(end) - time_of(start))) / 1e6F;
}

} // namespace streams
} // namespace

std::shared_ptr<Stream> stream_of(CUstream handle) {
    std::shared_ptr<Stream> stream = streams::find_stream(handle);
    stream->context().throw_if_faulted();
    return stream;
}

void add_stream_entries(driver::Api& api) {
    using namespace streams;
    api.StreamCreateWithPriority = entry<create_stream>;
    api.StreamDestroy = entry<destroy_stream>;
    api.StreamGetCtx = entry<get_context>;
    api.StreamQuery = entry<query_stream>;
    api.StreamSynchronize = entry<synchronise_stream>;
    api.StreamWaitEvent = entry<wait_for_event>;
    api.StreamAddCallback = entry<add_callback>;
    api.StreamBatchMemOp = entry<queue_memory_operations>;
    api.run_on_host = entry<run_on_host, CUstream, const Work&, std::span<const driver::HostUse>>;
    api.EventCreate = entry<create_event>;
    api.EventDestroy = entry<destroy<Event, CUevent>>;
    api.EventRecord = entry<record_event>;
    api.EventQuery = entry<query_event>;
    api.EventSynchronize = entry<synchronise_event>;
    api.EventElapsedTime = entry<get_elapsed_time>;
}

} // namespace gx::cpu
