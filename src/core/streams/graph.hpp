#pragma once

#include "core/arguments/handle_argument.hpp"
#include "core/modules/geometry.hpp"
#include "core/streams/branch.hpp"

#include <deque>

namespace gx::core {

/// Launches and copies, built node by node as streams record them. Stream capture would tie a
/// recording to one thread, and one refused call would spoil it.
class Graph : public std::enable_shared_from_this<Graph> {
public:
    using AddNode = FunctionRef<CUresult(CUgraphNode* out, CUgraph graph, const CUgraphNode* after,
                                         std::size_t count)>;

    explicit Graph(std::shared_ptr<Context> context);

    Context& context() const noexcept { return *context_; }

    /// For one more stream to record on. It keeps the graph alive.
    std::shared_ptr<Branch> add_branch();

    /// These put a node after `last`, and leave it there as the only one.
    void add_node(GraphNodes& last, KeepAlive uses, AddNode add);
    void add_launch(GraphNodes& last, std::shared_ptr<Kernel> kernel, const Geometry& geometry,
                    void** parameters, KeepAlive uses);

    void count_at_each_replay(driver::Counter which, std::uint64_t amount);

    bool is_recording() const noexcept { return is_recording_; }
    void end_recording();
    void replay(const WorkTarget& target);

    std::uint32_t launch_count() const;
    void update(std::uint32_t launch, std::span<void*> parameters);
    void update(std::uint32_t launch, Values values);

private:
    struct RecordedLaunch {
        std::shared_ptr<Kernel> kernel;
        Geometry geometry;
        KeepAlive uses;
        CUgraphNode node = nullptr; ///< Null if it covers no threads.
    };

    // These need the lock.
    CUgraphNode append(GraphNodes& last, AddNode add);
    const KeepAlive& all_uses();
    bool can_ever_replay() const;

    RecordedLaunch& recorded_launch(std::uint32_t index);
    void set_parameters(RecordedLaunch& launch, void** parameters, ArgumentChecker& checker);

    std::shared_ptr<Context> context_;
    mutable std::mutex mutex_;
    std::atomic<bool> is_recording_ = true;
    std::deque<Branch> branches_;
    std::deque<RecordedLaunch> launches_;
    std::deque<KeepAlive> other_uses_;
    driver::Counts replay_counts_;
    std::optional<KeepAlive> all_uses_; ///< Each resource once, which is what a replay needs.
    driver::Owned<CUgraph, &driver::Api::GraphDestroy> native_;
    driver::Owned<CUgraphExec, &driver::Api::GraphExecDestroy> executable_;
};

} // namespace gx::core
