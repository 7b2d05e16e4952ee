#include "buffers.hpp"

#include "libraries/communicator.hpp"

using namespace gx;
using namespace gx::capi;
using libraries::Communicator;
using libraries::Nccl;

gx_status gx_communicator_make_id(void* id) {
    return guarded([&] { *required(static_cast<Nccl::Id*>(id), "id") = Communicator::make_id(); });
}

gx_status gx_communicator_create(gx_context context, const void* id, uint32_t rank, uint32_t ranks,
                                 uint32_t timeout_ms, gx_communicator* out) {
    using namespace std::chrono_literals;
    return create(out, [&] {
        return std::make_shared<Communicator>(object(context), static_cast<const Nccl::Id*>(id),
                                              rank, ranks,
                                              timeout_ms != 0 ? timeout_ms * 1ms : 1min);
    });
}

gx_status gx_communicator_release(gx_communicator communicator) {
    return release(communicator);
}

gx_status gx_all_reduce(gx_communicator communicator, const gx_buffer* target,
                        const gx_buffer* input, uint32_t operation, gx_stream stream) {
    return guarded([&] {
        object(communicator)
            ->all_reduce(read_buffer(target, "target"), read_buffer(input, "input"), operation,
                         object_or_null(stream).get());
    });
}

gx_status gx_broadcast(gx_communicator communicator, const gx_buffer* buffer, uint32_t root,
                       gx_stream stream) {
    return guarded([&] {
        object(communicator)->broadcast(read_buffer(buffer), root, object_or_null(stream).get());
    });
}

gx_status gx_all_gather(gx_communicator communicator, const gx_buffer* target,
                        const gx_buffer* input, gx_stream stream) {
    return guarded([&] {
        object(communicator)
            ->all_gather(read_buffer(target, "target"), read_buffer(input, "input"),
                         object_or_null(stream).get());
    });
}

gx_status gx_send_receive(gx_communicator communicator, const gx_buffer* sent, uint32_t to,
                          const gx_buffer* received, uint32_t from, gx_stream stream) {
    return guarded([&] {
        object(communicator)
            ->exchange(or_null(read_optional_buffer(sent, "sent")), to,
                       or_null(read_optional_buffer(received, "received")), from,
                       object_or_null(stream).get());
    });
}
