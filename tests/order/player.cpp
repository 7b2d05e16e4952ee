#include "player.hpp"

#include <numeric>

namespace gx::test {
namespace {

/// Few sizes, so that freed memory is soon wanted again. Each is rows of 8 words.
constexpr std::array<std::size_t, 3> buffer_sizes = {64, 120, 512};
constexpr std::size_t row_words = 8;

bool is_borrowed(unsigned lane) {
    return lane % Causality::lanes_per_context == Causality::lanes_per_context - 1;
}

} // namespace

Player::Player(const std::array<Rig, 2>& rigs, const OtherLibrary* library)
    : rigs_(rigs), library_(library) {
    for (unsigned lane = 0; lane < Step::lanes; ++lane) {
        const Context& gpu = rig(lane).gpu;
        lanes_.push_back(
            {Causality::is_default(lane) ? gpu.default_stream() : gpu.create_stream()});
    }
}

Player::~Player() {
    for (const Rig& each : rigs_) {
        gx_synchronize(each.gpu.handle());
    }
    lanes_.clear();
    for (void* native : foreign_streams_) {
        library_->destroy_stream(native);
    }
}

void Player::play(const Script& script) {
    for (const Step& step : script) {
        perform(step);
    }
    synchronize_context(0);
    synchronize_context(Step::lanes - 1);
    for (Slot& slot : slots_) {
        check_now(0, slot);
    }
    use_mirror({Action::pull_mirror});
    for (const Download& download : downloads_) {
        require_same(download.arrived, download.expected, "A queued download");
    }
}

void Player::perform(const Step& step) {
    Slot& slot = slots_[step.buffer];
    switch (step.action) {
    case Action::allocate: return allocate(step);
    case Action::free: slot = {}; return;
    case Action::check: return check_now(Causality::default_lane(step.lane), slot);
    case Action::download:
    case Action::upload:
    case Action::fill:
    case Action::fill_bytes:
    case Action::fill_region: return write(step, slot);
    case Action::copy:
    case Action::launch:
    case Action::launch_unchecked:
    case Action::foreign_copy_in_loan:
        return write_from_other(step, slot, slots_[step.other_buffer]);
    case Action::launch_through_table:
    case Action::launch_at_number: return write_unseen(step, slot);
    case Action::foreign_fill: return fill_by_other_library(step, slot);
    case Action::wait_for_stream: return wait(step.lane, step.other_lane);
    case Action::synchronize_stream:
        stream(step.lane).synchronize();
        return order_.note_host_wait(step.lane);
    case Action::synchronize_context: return synchronize_context(step.lane);
    case Action::replace_stream: return replace_stream(step.lane);
    case Action::record_graph: return record_graph(step);
    case Action::replay_graph: return replay_graph(step);
    case Action::release_graph: return graphs_[step.value % graphs_.size()].reset();
    case Action::push_mirror: return push_mirror(step);
    case Action::push_mirror_step:
    case Action::launch_mirror:
    case Action::launch_mirror_copy:
    case Action::pull_mirror: return use_mirror(step);
    }
}

/// One context allocates, and any stream of either writes first, with no wait between them.
void Player::allocate(const Step& step) {
    Slot& slot = slots_[step.buffer];
    const std::size_t size = buffer_sizes[step.value % buffer_sizes.size()];
    slot = {};
    slot = {rig(step.other_lane).gpu.allocate<std::uint32_t>(size),
            std::make_shared<Contents>(Contents{Words(size)})};
    if (library_ != nullptr && step.other_buffer == 0) {
        return fill_by_other_library(step, slot);
    }
    order_.begin_call(step.lane);
    access(step.lane, slot.contents->history, true);
    stream(step.lane).fill(slot.buffer, step.value);
    std::ranges::fill(slot.contents->words, step.value);
}

void Player::write(const Step& step, Slot& slot) {
    if (!slot.contents) {
        return;
    }
    Words& words = slot.contents->words;
    const std::size_t rows = words.size() / row_words;
    const std::size_t start = step.value % words.size();
    const std::size_t count = 1 + step.value / 1024 % (words.size() - start);
    const auto part = slot.buffer.slice(start, count);
    const auto modelled = std::span(words).subspan(start, count);
    const Stream& queue = stream(step.lane);
    order_.begin_call(step.lane);
    access(step.lane, slot.contents->history, step.action != Action::download);

    if (step.action == Action::download) {
        downloads_.push_back({Words(count), {modelled.begin(), modelled.end()}});
        queue.download(downloads_.back().arrived, part);
    } else if (step.action == Action::upload) {
        std::iota(modelled.begin(), modelled.end(), step.value);
        if (Causality::is_default(step.lane)) {
            rig(step.lane).gpu.borrow<std::uint32_t>(part.address(), count).upload(modelled);
        } else {
            queue.upload(part, uploads_.emplace_back(modelled.begin(), modelled.end()));
        }
    } else if (step.action == Action::fill) {
        queue.fill(part, step.value);
        std::ranges::fill(modelled, step.value);
    } else if (step.action == Action::fill_bytes) {
        const auto byte = static_cast<std::byte>(step.value);
        queue.fill(part.as<std::byte>().slice(1, 4 * count - 2), byte);
        std::ranges::fill(std::as_writable_bytes(modelled).subspan(1, 4 * count - 2), byte);
    } else {
        const std::size_t column = step.value % (row_words - 1);
        queue.fill(slot.buffer.reshape({row_words, rows}).region({2, rows - 1}, column, 1),
                   step.value);
        for (std::size_t row = 1; row < rows; ++row) {
            std::fill_n(&words[row * row_words + column], 2, step.value);
        }
    }
}

void Player::write_from_other(const Step& step, Slot& to, Slot& from) {
    const bool is_loan = step.action == Action::foreign_copy_in_loan;
    if (!to.contents || !from.contents || &to == &from || (is_loan && library_ == nullptr)) {
        return;
    }
    const std::size_t count = std::min(to.buffer.size(), from.buffer.size());
    const auto target = to.buffer.slice(0, count);
    const auto source = from.buffer.slice(0, count);
    order_.begin_call(step.lane);
    access(step.lane, from.contents->history, false);
    access(step.lane, to.contents->history, true);
    // The waits of the second access came after the note of the first.
    order_.note_access(step.lane, from.contents->history, false);

    if (step.action == Action::launch || step.action == Action::launch_unchecked) {
        const Grid where =
            step.action == Action::launch ? grid(step.lane) : grid(step.lane).unchecked();
        rig(step.lane).mix.launch(where, target, source, count, step.value, delay_of(step));
        return mix(to.contents->words, from.contents->words, count, step.value);
    }
    std::copy_n(from.contents->words.begin(), count, to.contents->words.begin());
    if (!is_loan) {
        return stream(step.lane).copy(target, source);
    }
    const bool overlaps = step.value % 2 == 0;
    stream(step.lane).lend([&](void* native) { library_->copy(native, target, source); },
                           overlaps ? PlainCalls::overlap : PlainCalls::wait);
    if (!overlaps) {
        order_.note_wait(Causality::default_lane(step.lane), step.lane);
    }
}

void Player::write_unseen(const Step& step, Slot& slot) {
    if (!slot.contents) {
        return;
    }
    const Rig& own = rig(step.lane);
    const std::size_t count = slot.buffer.size();
    order_.begin_call(step.lane);
    access(step.lane, slot.contents->history, true);
    if (step.action == Action::launch_at_number) {
        own.set_at_number.launch(grid(step.lane), slot.buffer.address(), count, step.value,
                                 delay_of(step));
    } else {
        const auto table = own.gpu.allocate<std::uint32_t*>(1);
        stream(step.lane).fill(table, slot.buffer.device_pointer());
        own.set_through_table.launch(grid(step.lane), table, count, step.value, delay_of(step));
    }
    std::ranges::fill(slot.contents->words, step.value);
}

void Player::fill_by_other_library(const Step& step, Slot& slot) {
    if (!slot.contents || library_ == nullptr) {
        return;
    }
    // A shared stream makes gx wait more, so most stay private.
    const unsigned lane =
        step.value % 64 == 0 ? step.lane : step.lane | (Causality::lanes_per_context - 1);
    if (lanes_[lane].native == nullptr) {
        lanes_[lane].native = stream(lane).native();
    }
    order_.begin_foreign_call(lane);
    access(lane, slot.contents->history, true);
    library_->fill(lanes_[lane].native, slot.buffer, step.value);
    std::ranges::fill(slot.contents->words, step.value);
}

void Player::check_now(unsigned lane, Slot& slot) {
    if (!slot.contents) {
        return;
    }
    order_.begin_call(lane);
    access(lane, slot.contents->history, false);
    const auto seen =
        rig(lane).gpu.borrow<std::uint32_t>(slot.buffer.address(), slot.buffer.size());
    require_same(seen.to_vector(), slot.contents->words, "A buffer");
    order_.note_host_wait(lane);
}

/// Releases a stream that may still have work, and goes on in a new one, or in another library's.
void Player::replace_stream(unsigned lane) {
    if (Causality::is_default(lane)) {
        return;
    }
    const Context& gpu = rig(lane).gpu;
    const Event last = gpu.create_event(false);
    stream(lane).record(last);
    if (is_borrowed(lane) && library_ != nullptr) {
        void* const native = foreign_streams_.emplace_back(library_->create_stream());
        lanes_[lane] = {gpu.borrow_stream(native), native};
    } else {
        lanes_[lane] = {gpu.create_stream()};
    }
    stream(lane).wait(last);
}

void Player::synchronize_context(unsigned lane) {
    rig(lane).gpu.synchronize();
    for (unsigned index = 0; index < Causality::lanes_per_context; ++index) {
        order_.note_host_wait(Causality::default_lane(lane) + index);
    }
}

void Player::access(unsigned lane, Causality::History& history, bool writes) {
    while (const auto hazard = order_.find_hazard(lane, history, writes)) {
        wait(lane, *hazard);
    }
    order_.note_access(lane, history, writes);
}

void Player::wait(unsigned lane, unsigned for_lane) {
    const Event event = rig(for_lane).gpu.create_event(false);
    stream(for_lane).record(event);
    stream(lane).wait(event);
    order_.note_wait(lane, for_lane);
}

Grid Player::grid(unsigned lane, unsigned threads) const {
    const Grid block(1, threads);
    return Causality::is_default(lane) ? block : block.on(stream(lane));
}

/// In microseconds. A slow kernel is what leaves a gap for later calls to fall into.
std::uint32_t Player::delay_of(const Step& step) {
    return step.value % 3 == 0 ? step.value % 400 : 0;
}

void Player::mix(Words& to, const Words& from, std::size_t count, std::uint32_t salt) {
    for (std::size_t index = 0; index < count; ++index) {
        to[index] = 3 * to[index] + from[index] + salt;
    }
}

void Player::require_same(const Words& actual, const Words& expected, const char* what) {
    const auto [wrong, right] = std::ranges::mismatch(actual, expected);
    if (wrong != actual.end()) {
        throw std::runtime_error(std::string(what) + " has " + std::to_string(*wrong) +
                                 " at word " + std::to_string(wrong - actual.begin()) +
                                 ", and the model " + std::to_string(*right) + '.');
    }
}

} // namespace gx::test
