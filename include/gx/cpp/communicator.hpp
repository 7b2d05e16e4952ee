#pragma once

#include "gx/cpp/context.hpp"

namespace gx {

enum class ReduceOperation : std::uint32_t {
    sum = GX_REDUCE_SUM,
    product = GX_REDUCE_PRODUCT,
    max = GX_REDUCE_MAX,
    min = GX_REDUCE_MIN,
    mean = GX_REDUCE_MEAN,
};

/// One rank of a group of GPUs. Every rank makes the same calls, and each call waits for its work.
class Communicator : public Owner<gx_communicator> {
public:
    using Id = std::array<std::uint8_t, GX_COMMUNICATOR_ID_BYTES>;

    /// One process makes it, and passes it to the others in any way.
    static Id make_id() { return detail::ask<Id>(gx_communicator_make_id); }

    /// Waits for the other ranks, which have `timeout` for that and for each later call.
    Communicator(const Context& context, const Id& id, std::uint32_t rank, std::uint32_t ranks,
                 std::chrono::duration<std::uint32_t, std::milli> timeout = {})
        : Owner(detail::ask<gx_communicator>(gx_communicator_create, context.handle(), id.data(),
                                             rank, ranks, timeout.count()),
                gx_communicator_release) {}

    void all_reduce(detail::AnyBuffer input, detail::AnyBuffer result,
                    ReduceOperation operation = {}, detail::AnyStream stream = {}) const {
        check(gx_all_reduce(handle(), &result.described, &input.described,
                            static_cast<std::uint32_t>(operation), stream.handle));
    }

    void broadcast(detail::AnyBuffer buffer, std::uint32_t root,
                   detail::AnyStream stream = {}) const {
        check(gx_broadcast(handle(), &buffer.described, root, stream.handle));
    }

    void all_gather(detail::AnyBuffer input, detail::AnyBuffer result,
                    detail::AnyStream stream = {}) const {
        check(gx_all_gather(handle(), &result.described, &input.described, stream.handle));
    }

    void send(detail::AnyBuffer sent, std::uint32_t to, detail::AnyStream stream = {}) const {
        check(gx_send_receive(handle(), &sent.described, to, nullptr, 0, stream.handle));
    }

    void receive(detail::AnyBuffer received, std::uint32_t from,
                 detail::AnyStream stream = {}) const {
        check(gx_send_receive(handle(), nullptr, 0, &received.described, from, stream.handle));
    }

    /// For ranks that would otherwise each wait for the other to receive.
    void send_receive(detail::AnyBuffer sent, std::uint32_t to, detail::AnyBuffer received,
                      std::uint32_t from, detail::AnyStream stream = {}) const {
        check(gx_send_receive(handle(), &sent.described, to, &received.described, from,
                              stream.handle));
    }
};

} // namespace gx
