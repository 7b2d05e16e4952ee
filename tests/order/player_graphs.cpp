#include "player.hpp"

namespace gx::test {

/// Two branches that each change a buffer, and then a launch that reads one into the other.
void Player::record_graph(const Step& step) {
    const Slot& left = slots_[step.buffer];
    const Slot& right = slots_[step.other_buffer];
    if (!left.contents || !right.contents || &left == &right) {
        return;
    }
    const Rig& own = rig(step.lane);
    const Stream trunk = own.gpu.create_stream();
    const Stream branch = rig(step.other_lane).gpu.create_stream();
    const Event event = own.gpu.create_event(false);
    const std::size_t count = std::min(left.buffer.size(), right.buffer.size());
    const std::uint32_t salt = step.value;
    const bool has_mirror = mirrored_ && step.other_lane % 2 == 0;
    Graph graph = trunk.record_graph([&] {
        trunk.fill(right.buffer.slice(0, 1), salt);
        trunk.record(event);
        branch.wait(event);
        own.mix.launch(Grid(1, 32).on(branch), right.buffer, right.buffer, count, salt,
                       delay_of(step));
        if (has_mirror) {
            own.advance.launch(one_thread.on(branch), mirrored_->mirror);
        }
        branch.record(event);
        trunk.fill(left.buffer.slice(1, 2), salt);
        trunk.wait(event);
        own.mix.launch(Grid(1, 32).on(trunk), left.buffer, right.buffer, count, salt, 0U);
    });
    const auto effect = [=, &to = left.contents->words, &from = right.contents->words] {
        from[0] = to[1] = to[2] = salt;
        mix(from, from, count, salt);
        mix(to, from, count, salt);
    };
    graphs_[step.value % graphs_.size()] = {std::move(graph),
                                            {left.contents, right.contents},
                                            effect,
                                            has_mirror ? std::optional(mirrored_->moves)
                                                       : std::nullopt};
}

void Player::replay_graph(const Step& step) {
    const std::optional<Recorded>& recorded = graphs_[step.value % graphs_.size()];
    if (!recorded) {
        return;
    }
    const auto replay = [&] { stream(step.lane).launch(recorded->graph); };
    if (recorded->mirror_moves && *recorded->mirror_moves != mirrored_->moves) {
        if (refusal(GX_ERROR_STATE, replay).find("other lengths") == std::string::npos) {
            throw std::runtime_error("A graph was replayed after its mirror had moved.");
        }
        return;
    }
    std::vector<Causality::History*> histories;
    for (const auto& contents : recorded->used) {
        histories.push_back(&contents->history);
    }
    if (recorded->mirror_moves) {
        histories.push_back(&mirrored_->history);
        advance(mirrored_->state);
    }
    order_.begin_call(step.lane);
    for (Causality::History* history : histories) {
        access(step.lane, *history, true);
    }
    for (Causality::History* history : histories) {
        order_.note_access(step.lane, *history, true);
    }
    replay();
    recorded->effect();
}

/// A push waits for the mirror's launches on any stream, so the script does not.
void Player::push_mirror(const Step& step) {
    const State state{.values = Words(step.value % 8 == 0 ? 5 : 4, step.value),
                      .step = step.buffer};
    if (!mirrored_) {
        mirrored_ = {rig(step.lane).advance.mirror(0, state), state};
        return;
    }
    mirrored_->mirror.push(state);
    mirrored_->moves += state.count != mirrored_->state.count ? 1 : 0;
    mirrored_->state = state;
    mirrored_->history = {};
}

void Player::use_mirror(const Step& step) {
    if (!mirrored_) {
        return;
    }
    auto& [mirror, state, history, moves] = *mirrored_;
    State scrap{.values = Words(state.count), .step = step.value};
    if (step.action == Action::push_mirror_step) {
        mirror.push_field("step", scrap);
        state.step = step.value;
        history = {};
    } else if (step.action == Action::pull_mirror) {
        mirror.pull(scrap);
        require_same(scrap.values, state.values, "A mirror's array");
        require_same({scrap.step, scrap.turns}, {state.step, state.turns}, "A mirror");
        history = {};
    } else {
        order_.begin_call(step.lane);
        access(step.lane, history, true);
        if (step.action == Action::launch_mirror) {
            rig(step.lane).advance.launch(grid(step.lane, 1), mirror);
            return advance(state);
        }
        rig(step.lane).advance_copy.launch(grid(step.lane, 1), mirror);
        for (std::uint32_t& value : state.values) {
            value += state.step + state.turns;
        }
    }
}

void Player::advance(State& state) {
    for (std::uint32_t& value : state.values) {
        value += state.step;
    }
    ++state.turns;
}

} // namespace gx::test
