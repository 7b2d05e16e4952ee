#pragma once

#include "causality.hpp"
#include "support.hpp"

#include <deque>

namespace gx::test {

/// Plays a script on gx and, step by step, on plain vectors. Throws where the two differ.
class Player {
public:
    /// The rigs are two contexts of one device. `library` is null on the CPU device.
    Player(const std::array<Rig, 2>& rigs, const OtherLibrary* library);
    ~Player();

    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    void play(const Script& script);

private:
    /// The model of some device memory. A graph may keep it after its buffer has been freed.
    struct Contents {
        Words words;
        Causality::History history;
    };

    struct Slot {
        Buffer<std::uint32_t> buffer;
        std::shared_ptr<Contents> contents;
    };

    struct Lane {
        Stream stream;
        void* native = nullptr; ///< Once it has been taken.
    };

    struct Download {
        Words arrived;
        Words expected;
    };

    struct Recorded {
        Graph graph;
        std::vector<std::shared_ptr<Contents>> used;
        std::function<void()> effect;
        std::optional<unsigned> mirror_moves; ///< As at the recording, if it uses the mirror.
    };

    struct Mirrored {
        Mirror mirror;
        State state;
        Causality::History history;
        unsigned moves = 0;
    };

    // player.cpp
    void perform(const Step& step);
    void allocate(const Step& step);
    void write(const Step& step, Slot& slot);
    void write_from_other(const Step& step, Slot& to, Slot& from);
    void write_unseen(const Step& step, Slot& slot);
    void fill_by_other_library(const Step& step, Slot& slot);
    void check_now(unsigned lane, Slot& slot);
    void replace_stream(unsigned lane);
    void synchronize_context(unsigned lane);

    /// Makes the call that has begun on `lane` wait for whatever it would otherwise race with.
    void access(unsigned lane, Causality::History& history, bool writes);
    void wait(unsigned lane, unsigned for_lane);

    const Rig& rig(unsigned lane) const { return rigs_[Causality::context_of(lane)]; }
    const Stream& stream(unsigned lane) const { return lanes_[lane].stream; }
    Grid grid(unsigned lane, unsigned threads = 32) const;

    static std::uint32_t delay_of(const Step& step);
    static void mix(Words& to, const Words& from, std::size_t count, std::uint32_t salt);
    static void require_same(const Words& actual, const Words& expected, const char* what);

    // player_graphs.cpp
    void record_graph(const Step& step);
    void replay_graph(const Step& step);
    void push_mirror(const Step& step);
    void use_mirror(const Step& step);
    static void advance(State& state);

    const std::array<Rig, 2>& rigs_;
    const OtherLibrary* library_;
    Causality order_;
    std::vector<void*> foreign_streams_;
    std::vector<Lane> lanes_;
    std::array<Slot, Step::buffers> slots_;
    std::array<std::optional<Recorded>, 2> graphs_;
    std::optional<Mirrored> mirrored_;

    // Host memory that queued copies use.
    std::deque<Words> uploads_;
    std::deque<Download> downloads_;
};

} // namespace gx::test
