#include "cpu/table/entry.hpp"

#include <variant>

// A node can depend only on earlier ones, so running them in the order they were added honours
// every dependency.

namespace gx::cpu {
namespace {
namespace graphs {

using Node = std::variant<Launch, Copy, Fill>;

/// By handle, which grows with each node that is added.
using Nodes = std::map<u64, std::shared_ptr<const Node>>;

struct Graph {
    std::mutex mutex;
    Nodes nodes;
    std::map<u64, u32> indices; ///< From a handle to its place among the nodes.
    Dependencies dependencies;
};

struct GraphInstance {
    std::mutex mutex;
    Nodes nodes;
    std::shared_ptr<const Dependencies> dependencies;
    int device = 0;
    std::shared_ptr<Stream> latest_stream;
    Stream::Position latest_position = 0;
};

void create(CUgraph* out, unsigned flags) {
    require(flags == 0, "The flags must be 0.");
    publish(out, current_context()->device(), std::make_shared<Graph>());
}

void add_node(CUgraphNode* out, CUgraph handle, const CUgraphNode* dependencies, std::size_t count,
              Node node) {
    static std::atomic<u64> latest_handle = 0;
    CUgraphNode& added = given(out);
    const std::shared_ptr<Graph> graph = object_of<Graph>(handle);
    const std::lock_guard lock(graph->mutex);
    std::vector<u32> earlier;
    for (std::size_t index = 0; index < count; ++index) {
        const u64 dependency = number_of((&given(dependencies))[index]);
        require(graph->nodes.contains(dependency), "A dependency is not a node of this graph.");
        earlier.push_back(graph->indices.at(dependency));
    }
    const u64 number = ++latest_handle;
    graph->dependencies.resize(graph->nodes.size() + 1);
    graph->dependencies.back() = std::move(earlier);
    graph->indices.emplace(number, static_cast<u32>(graph->nodes.size()));
    graph->nodes.emplace(number, std::make_shared<const Node>(std::move(node)));
    added = reinterpret_cast<CUgraphNode>(number);
}

void add_launch(CUgraphNode* out, CUgraph graph, const CUgraphNode* dependencies, std::size_t count,
                const CUDA_KERNEL_NODE_PARAMS* request) {
    add_node(out, graph, dependencies, count,
             make_launch(given(request), healthy_context()->device()));
}

/// See check_clusters.
void set_launch_attribute(CUgraphNode /*node*/, CUkernelNodeAttrID attribute,
                          const CUkernelNodeAttrValue* /*value*/) {
    require(attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            "The CPU device lacks that launch attribute.");
}

void add_copy(CUgraphNode* out, CUgraph graph, const CUgraphNode* dependencies, std::size_t count,
              const CUDA_MEMCPY3D* request, CUcontext context) {
    context_of(context);
    add_node(out, graph, dependencies, count, make_copy(given(request)));
}

void add_fill(CUgraphNode* out, CUgraph graph, const CUgraphNode* dependencies, std::size_t count,
              const CUDA_MEMSET_NODE_PARAMS* request, CUcontext context) {
    context_of(context);
    const CUDA_MEMSET_NODE_PARAMS& fill = given(request);
    add_node(
        out, graph, dependencies, count,
        make_fill(fill.dst, fill.value, fill.elementSize, fill.width, fill.height, fill.pitch));
}

void instantiate(CUgraphExec* out, CUgraph handle, unsigned long long /*flags*/) {
    const auto executable = std::make_shared<GraphInstance>();
    executable->device = healthy_context()->device();
    const std::shared_ptr<Graph> graph = object_of<Graph>(handle);
    const std::lock_guard lock(graph->mutex);
    executable->nodes = graph->nodes;
    executable->dependencies = std::make_shared<const Dependencies>(graph->dependencies);
    publish(out, executable->device, executable);
}

void update_launch(CUgraphExec handle, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* request) {
    const std::shared_ptr<GraphInstance> executable = object_of<GraphInstance>(handle);
    const std::lock_guard lock(executable->mutex);
    const auto found = executable->nodes.find(number_of(node));
    require(found != executable->nodes.end() && std::holds_alternative<Launch>(*found->second),
            "The node is not a launch in this graph.");
    found->second = std::make_shared<const Node>(make_launch(given(request), executable->device));
}

void run_nodes(const Nodes& nodes, std::shared_ptr<const Dependencies> dependencies,
               Context& context, const Supervision& supervision) {
    Step step{.graph = std::move(dependencies)};
    if (const Step*& current = stream_order::current_step(); current != nullptr) {
        step.operation = current->operation;
        current = &step;
    }
    for (const auto& [handle, node] : nodes) {
        context.throw_if_faulted();
        if (const auto* const launch = std::get_if<Launch>(node.get())) {
            run_launch(*launch, context, supervision);
        } else if (const auto* const copy = std::get_if<Copy>(node.get())) {
            (*copy)();
        } else {
            std::get<Fill> (*node)();
        }
        ++step.node;
    }
}

void replay(CUgraphExec handle, CUstream queue) {
    const std::shared_ptr<GraphInstance> executable = object_of<GraphInstance>(handle);
    const std::shared_ptr<Stream> stream = stream_of(queue);
    Context& context = stream->context();
    require(context.device() == executable->device, "The stream is of another context.");
    const std::lock_guard lock(executable->mutex);
    // Replays of one graph never overlap.
    if (executable->latest_stream) {
        stream->submit_wait(executable->latest_stream, executable->latest_position);
    }
    executable->latest_position = stream->submit([&context, nodes = executable->nodes,
                                                  dependencies = executable->dependencies,
                                                  supervision = supervision_of(context)] {
        run_nodes(nodes, dependencies, context, supervision);
    });
    executable->latest_stream = stream;
}

} // namespace graphs
} // namespace

void add_graph_entries(driver::Api& api) {
    using namespace graphs;
    api.GraphCreate = entry<create>;
    api.GraphDestroy = entry<destroy<Graph, CUgraph>>;
    api.GraphAddKernelNode = entry<add_launch>;
    api.GraphKernelNodeSetAttribute = entry<set_launch_attribute>;
    api.GraphAddMemcpyNode = entry<add_copy>;
    api.GraphAddMemsetNode = entry<add_fill>;
    api.GraphInstantiateWithFlags = entry<instantiate>;
    api.GraphExecKernelNodeSetParams = entry<update_launch>;
    api.GraphExecDestroy = entry<destroy<GraphInstance, CUgraphExec>>;
    api.GraphLaunch = entry<replay>;
}

} // namespace gx::cpu
