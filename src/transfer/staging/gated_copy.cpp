#include "transfer/staging/gated_copy.hpp"

namespace gx::transfer {

StreamRing::StreamRing(PinnedPool& pool, const Ring& ring)
    : block(pool.take(ring.bytes,
                      ring.bytes <= small_copy_bytes ? PinnedPool::Size::small
                                                     : PinnedPool::Size::large,
                      ring.place)),
      next_start(block.signals().stream) {}

GatedCopy::GatedCopy(const Gates& gates, const Bus& bus, std::shared_ptr<StreamRing> memory,
                     Ring ring, Direction direction, std::uint64_t bytes, HostWork work)
    : gates_(gates), bus_(bus), memory_(std::move(memory)), signals_(memory_->block.signals()),
      direction_(direction),
      staged_(direction, bytes, ring, memory_->block.data(), std::move(work)),
      start_(memory_->next_start) {
    memory_->next_start = signal_for(last_step());
}

std::uint32_t GatedCopy::signal_for(std::uint64_t count) const noexcept {
    return start_ + static_cast<std::uint32_t>(count);
}

void GatedCopy::start_at_once() {
    is_started_ = true;
    staged_.set_moved(0);
    while (staged_.work_on_a_part()) {
    }
    pieces_signalled_ = staged_.count_done();
    // No gate waits for this, but a signal that fell far behind would wrap round to seem ahead.
    signals_.host = signal_for(pieces_signalled_);
}

void GatedCopy::queue(CUstream stream, CUdeviceptr address) const {
    if (is_started_) {
        bus_.move_now(stream, direction_, address, staged_.piece(0).slot);
    } else {
        queue_pieces(stream, address);
    }
    const std::uint64_t pieces = staged_.piece_count();
    Gate last = gate_after(pieces, direction_ == Direction::download ? pieces : 0);
    last.passed = signal_for(last_step());
    gates_.queue(stream, signals_, last);
}

void GatedCopy::queue_pieces(CUstream stream, CUdeviceptr address) const {
    if (direction_ == Direction::upload) {
        // A gate stands in the queue that the stream used last. The first piece overwrites this.
        bus_.turn_to_engine(stream, address, staged_.piece(0).slot);
    }
    for (std::uint64_t index = 0; index < staged_.piece_count(); ++index) {
        if (index != 0 || direction_ == Direction::upload) {
            gates_.queue(stream, signals_, gate_after(index, staged_.needed_before(index)));
        }
        const auto [slot, offset] = staged_.piece(index);
        bus_.move_behind_gate(stream, direction_, address + offset, slot);
    }
}

Gate GatedCopy::gate_after(std::uint64_t moved, std::uint64_t needed) const noexcept {
    return {.reached = signal_for(moved + 1),
            .awaited = needed != 0 ? std::optional(signal_for(needed)) : std::nullopt};
}

bool GatedCopy::exchange_signals() noexcept {
    const std::int32_t ahead = distance_past(signals_.stream, start_);
    if (ahead <= 0) {
        return false;
    }
    const std::uint64_t steps = std::min<std::uint64_t>(ahead, last_step());
    const std::uint64_t done = staged_.count_done();
    if (steps == steps_seen_ && done == pieces_signalled_) {
        return false;
    }
    steps_seen_ = steps;
    staged_.set_moved(steps - 1);
    if (done != pieces_signalled_) {
        pieces_signalled_ = done;
        signals_.host = signal_for(done);
    }
    return true;
}

void GatedCopy::abandon() noexcept {
    signals_.host = signal_for(last_step());
    signals_.stream = signal_for(last_step());
}

} // namespace gx::transfer
