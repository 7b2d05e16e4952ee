#include "libraries/communicator.hpp"

#include "algorithms/checks.hpp"
#include "base/arithmetic.hpp"
#include "base/backoff.hpp"

namespace gx::libraries {
namespace {

std::uint64_t dense_bytes(const core::Buffer& buffer) {
    return buffer.view.length() * buffer.view.element_size();
}

} // namespace

Nccl::Id Communicator::make_id() {
    const Nccl& nccl = Nccl::get();
    Nccl::Id id{};
    if (const int result = nccl.make_id(&id); result != Nccl::success) {
        fail(Status::io, "NCCL could not make an id: ", nccl.describe(result), ". ",
             to_valid_utf8(nccl.last_error(nullptr)));
    }
    return id;
}

Communicator::Communicator(std::shared_ptr<core::Context> context, const Nccl::Id* id,
                           std::uint32_t rank, std::uint32_t size,
                           std::chrono::milliseconds timeout)
    : context_(std::move(context)), size_(size), timeout_(timeout) {
    if (size > INT32_MAX || (size > 1 && id == nullptr)) {
        fail(Status::argument, "A group of ", size, " cannot be made",
             id == nullptr ? " with no id." : ".");
    }
    require_rank(rank);
    if (size == 1) {
        return;
    }
    if (!context_->api().runs_machine_code) {
        fail(Status::unsupported, "A group of more than one needs NVIDIA GPUs, but this is ",
             context_->driver().id(), '.');
    }
    nccl_ = &Nccl::get();
    const driver::Current current(context_->driver());
    Nccl::Config config;
    await(nccl_->init(&native_, static_cast<int>(size), *id, static_cast<int>(rank), &config),
          Clock::now() + timeout_, [] { return true; });
}

void Communicator::all_reduce(const Buffer& result, const Buffer& input, std::uint32_t operation,
                              const Stream* stream) {
    algorithms::require_same_type(result.view, input.view);
    core::common_shape(result.view, input.view);
    const reflect::Number number = algorithms::sole_number_of(input.view.type());
    const int type = Nccl::data_type(number);
    if (type < 0) {
        fail(Status::mismatch, "NCCL cannot reduce ", input.view.type_name(), ". It takes floats, ",
             "and integers of 8, 32 or 64 bits.");
    }
    if (operation > GX_REDUCE_MEAN) {
        fail(Status::argument, "The operation ", operation, " is not a GX_REDUCE_ value.");
    }
    algorithms::Job job = start("gx_all_reduce", &input, &result, stream);
    const CUdeviceptr in =
        job.input(input, algorithms::Job::Reads::before_writing_the_same_element);
    const CUdeviceptr out = job.output(result);
    run(job, {out, in, dense_bytes(input)}, [&](CUstream queue) {
        return nccl_->all_reduce(in, out, dense_bytes(input) / transfer::size_of(number), type,
                                 static_cast<int>(operation), native_, queue);
    });
}

void Communicator::broadcast(const Buffer& buffer, std::uint32_t root, const Stream* stream) {
    require_rank(root);
    algorithms::Job job = start("gx_broadcast", &buffer, nullptr, stream);
    const CUdeviceptr data = job.update(buffer);
    run(job, {}, [&](CUstream queue) {
        return nccl_->broadcast(data, data, dense_bytes(buffer), Nccl::bytes,
                                static_cast<int>(root), native_, queue);
    });
}

void Communicator::all_gather(const Buffer& result, const Buffer& input, const Stream* stream) {
    algorithms::require_same_type(result.view, input.view);
    algorithms::require_length(result.view, multiply_sizes(input.view.length(), size_),
                               "The buffer for the parts of all the ranks");
    algorithms::Job job = start("gx_all_gather", &input, &result, stream);
    const CUdeviceptr in = job.input(input);
    const CUdeviceptr out = job.output(result);
    run(job, {out, in, dense_bytes(input)}, [&](CUstream queue) {
        return nccl_->all_gather(in, out, dense_bytes(input), Nccl::bytes, native_, queue);
    });
}

void Communicator::exchange(const Buffer* sent, std::uint32_t to, const Buffer* received,
                            std::uint32_t from, const Stream* stream) {
    require_rank(to);
    require_rank(from);
    if (size_ == 1 && (!sent || !received || dense_bytes(*sent) != dense_bytes(*received))) {
        fail(Status::argument, "What a rank sends to itself, it must receive in the same call.");
    }
    algorithms::Job job = start("gx_send_receive", sent, received, stream);
    const CUdeviceptr in = sent != nullptr ? job.input(*sent) : 0;
    const CUdeviceptr out = received != nullptr ? job.output(*received) : 0;
    run(job, {out, in, sent != nullptr ? dense_bytes(*sent) : 0}, [&](CUstream queue) {
        // The group's end reports a failure of either part.
        nccl_->group_start();
        if (sent != nullptr) {
            nccl_->send(in, dense_bytes(*sent), Nccl::bytes, static_cast<int>(to), native_, queue);
        }
        if (received != nullptr) {
            nccl_->receive(out, dense_bytes(*received), Nccl::bytes, static_cast<int>(from),
                           native_, queue);
        }
        return nccl_->group_end();
    });
}

algorithms::Job Communicator::start(std::string_view name, const Buffer* one, const Buffer* other,
                                    const Stream* stream) const {
    core::work_target(*context_, stream).require_live(name);
    // Its context comes first, so that the others must be on this device.
    const Buffer own{core::View::of(GX_TYPE_UINT8, 0), context_, nullptr};
    return {name, {&own, one, other}, stream};
}

void Communicator::run(algorithms::Job& job, OwnCopy alone, FunctionRef<int(CUstream)> queue) {
    core::TrackedStream& stream = job.target().queue;
    const std::scoped_lock lock(mutex_);
    if (size_ == 1 && alone.to != alone.from) {
        job.copy(alone.to, alone.from, alone.bytes);
    } else if (size_ > 1) {
        if (native_ == nullptr) {
            fail(Status::state, "The group was given up after an earlier error. Make a new one.");
        }
        stream.synchronize(); // The time limit is for the peers, and not for our own earlier work.
        const Clock::time_point deadline = Clock::now() + timeout_;
        {
            const core::Submission submission(stream, job.uses());
            await(queue(submission.stream()), deadline, [] { return true; });
        }
        await(Nccl::success, deadline, [&] { return stream.is_done(); });
    }
    job.finish();
    stream.synchronize();
}

/// Waits until NCCL has nothing in progress and `is_done`.
void Communicator::await(int result, Clock::time_point deadline, FunctionRef<bool()> is_done) {
    const Backoff backoff;
    while (result == Nccl::success || result == Nccl::in_progress) {
        const bool had_ended = is_done();
        if (const int asked = nccl_->get_state(native_, &result); asked != Nccl::success) {
            result = asked;
        }
        if (result == Nccl::success && had_ended) {
            return;
        }
        if (Clock::now() > deadline) {
            give_up();
            fail(Status::io, "Not all the ", size_, " ranks took part within ", timeout_.count(),
                 " ms, so the group is given up. One has not come, has died or made another call.");
        }
        backoff.pause();
    }
    const std::string detail = to_valid_utf8(nccl_->last_error(native_));
    give_up();
    fail(Status::io, "NCCL failed, so the group is given up: ", nccl_->describe(result), ". ",
         detail);
}

void Communicator::require_rank(std::uint32_t rank) const {
    if (rank >= size_) {
        fail(Cause::out_of_range, "A group of ", size_, " has no rank ", rank,
             ". They count from 0.");
    }
}

/// Destroying it in good order would wait for the other ranks.
void Communicator::give_up() noexcept {
    if (native_ != nullptr) {
        attempt([this] {
            const driver::Current current(context_->driver());
            nccl_->abort(std::exchange(native_, nullptr));
        });
    }
}

} // namespace gx::libraries
