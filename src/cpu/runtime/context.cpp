#include "cpu/runtime/context.hpp"

#include "cpu/runtime/stream.hpp"

namespace gx::cpu {

void Context::set_checking(Checking checking) {
    if (checking.has(Check::streams)) {
        stream_order::start();
    }
    checking_ = checking;
}

void Context::record_fault(const Error& fault) noexcept {
    const std::lock_guard lock(mutex_);
    if (!faulted_) {
        fault_ = fault;
        faulted_ = true;
    }
}

void Context::throw_if_faulted() const {
    if (faulted_) {
        throw Error(*fault_);
    }
}

std::shared_ptr<Stream> Context::create_stream(bool blocking) {
    drop_unused_streams();
    const std::lock_guard lock(mutex_);
    return streams_.emplace_back(std::make_shared<Stream>(
        shared_from_this(), blocking ? Stream::Kind::blocking : Stream::Kind::independent));
}

std::shared_ptr<Stream> Context::null_stream() {
    const std::lock_guard lock(mutex_);
    if (!null_stream_) {
        null_stream_ =
            streams_.emplace_back(std::make_shared<Stream>(shared_from_this(), Stream::Kind::null));
    }
    return null_stream_;
}

std::vector<std::shared_ptr<Stream>> Context::streams() {
    const std::lock_guard lock(mutex_);
    return streams_;
}

void Context::drop_unused_streams() noexcept {
    const std::lock_guard lock(mutex_);
    std::erase_if(streams_, [](const std::shared_ptr<Stream>& stream) {
        return stream.use_count() == 1 && stream->has_reached(stream->end());
    });
}

void Context::wait() {
    // Nothing is allocated here, so that freeing memory cannot fail for want of it.
    for (const Stream* previous = nullptr;;) {
        std::shared_ptr<Stream> next;
        {
            const std::lock_guard lock(mutex_);
            for (const std::shared_ptr<Stream>& stream : streams_) {
                if (std::less<>()(previous, stream.get()) && (!next || stream < next)) {
                    next = stream;
                }
            }
        }
        if (!next) {
            return;
        }
        next->wait(next->end());
        previous = next.get();
    }
}

void Context::shut_down() noexcept {
    wait();
    const std::lock_guard lock(mutex_);
    null_stream_.reset();
    streams_.clear();
}

} // namespace gx::cpu
