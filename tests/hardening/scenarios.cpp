#include "scenarios.hpp"

#include <cstring>
#include <numeric>

namespace gx::test {
namespace {

const std::vector<int> numbers = {1, 2, 3, 4, 5, 6};
const std::vector<Row> jagged = {{{5}}, {{}}, {{1, 2}}};
const std::vector<Row> doubled = {{{10}}, {{}}, {{2, 4}}};
const std::string smallest_ptx = ptx_preamble + ".visible .entry nothing() { ret; }";

/// Enough to be staged in both directions.
const std::vector<std::uint8_t>& large_data() {
    static const std::vector<std::uint8_t> data = [] {
        std::vector<std::uint8_t> bytes((3 << 20) + 1);
        for (std::size_t index = 0; index < bytes.size(); index += 1000) {
            bytes[index] = static_cast<std::uint8_t>(index % 251);
        }
        return bytes;
    }();
    return data;
}

std::span<std::uint8_t> room_for_large_data() {
    Stage::received.resize(large_data().size());
    std::memset(Stage::received.data(), 0xFF, Stage::received.size());
    return Stage::received;
}

std::string second_device(const Context& gpu) {
    return gpu.info().is_gpu != 0 && devices().size() > 3 ? "cuda:1" : "cpu:1";
}

bool open_context(Stage& stage) {
    const Context second(second_device(stage.gpu));
    second.synchronize();
    return second.memory().live_bytes == 0 && second.info().warp_size == 32;
}

bool allocate(Stage& stage) {
    const auto first = stage.gpu.allocate<int>(64);
    stage.gpu.allocate<int>(100);
    const auto pitched = stage.gpu.allocate_pitched<int>({3, 2});
    return stage.gpu.memory().live_bytes == 256 + 2 * pitched.pitch();
}

bool copy_small(Stage& stage) {
    const auto copy = stage.gpu.allocate<int>(numbers.size());
    copy.copy_from(stage.gpu.upload(numbers));
    return copy.to_vector() == numbers;
}

bool copy_staged(Stage& stage) {
    stage.gpu.upload(large_data()).download(room_for_large_data());
    return Stage::received == large_data();
}

bool copy_async(Stage& stage) {
    const Stream stream = stage.gpu.create_stream();
    const auto buffer = stage.gpu.allocate<std::uint8_t>(large_data().size());
    stream.upload(buffer, large_data());
    stream.download(room_for_large_data(), buffer);
    stream.synchronize();
    return Stage::received == large_data();
}

bool copy_between_devices(Stage& stage) {
    const auto copy = Context(second_device(stage.gpu)).allocate<int>(numbers.size());
    copy.copy_from(stage.gpu.upload(numbers));
    return copy.to_vector() == numbers;
}

bool convert(Stage& stage) {
    const std::vector<std::int16_t> samples = {-1, 2, 3};
    const auto widened = stage.gpu.upload_as<float>(samples, {.scale = 2});
    std::vector<double> on_host(samples.size());
    widened.download_converted(on_host);
    return on_host == std::vector<double>{-2, 4, 6};
}

bool copy_region(Stage& stage) {
    const auto image = stage.gpu.allocate_pitched<int>({3, 2});
    image.upload(numbers);
    return image.to_vector() == numbers;
}

bool fill(Stage& stage) {
    using Triple = std::array<std::uint8_t, 3>;
    const auto words = stage.gpu.allocate<int>(5);
    const auto triples = stage.gpu.allocate<Triple>(5);
    words.fill(258);
    triples.fill({1, 2, 3});
    return words.to_vector() == std::vector(5, 258) &&
           triples.to_vector() == std::vector(5, Triple{1, 2, 3});
}

bool load(Stage& stage) {
    return stage.gpu.load(smallest_ptx)["nothing"].signature().parameter_count == 0;
}

bool link(Stage& stage) {
    const Module linked =
        stage.gpu.link({LinkInput::image("nothing.ptx", smallest_ptx)}, {.use_cache = false});
    return linked.kernels().size() == 1;
}

bool launch(Stage& stage) {
    const auto total = stage.gpu.upload(std::array{1});
    (*stage.kernels)["add"].launch(Grid::covering(4).with_block(2), total, 10);
    stage.kernels->write("variable", 7);
    return total.to_vector().front() == 41 && stage.kernels->read<int>("variable") == 7;
}

bool run(Stage& stage) {
    std::vector<Row> rows = jagged;
    (*stage.kernels)["double_rows"].run(one_thread, rows, rows.size());
    return rows == doubled;
}

bool run_async(Stage& stage) {
    std::vector<Row> rows = jagged;
    (*stage.kernels)["double_rows"].run_async(one_thread, rows, rows.size()).get();
    return rows == doubled;
}

bool mirror(Stage& stage) {
    std::vector<Row> rows = jagged;
    const Kernel kernel = (*stage.kernels)["double_rows"];
    const Mirror on_device = kernel.mirror(0, std::vector<Row>(1));
    on_device.push(rows);
    kernel.launch(one_thread, on_device, rows.size());
    on_device.pull(rows);
    return rows == doubled;
}

bool replay_graph(Stage& stage) {
    const Stream stream = stage.gpu.create_stream();
    const auto cells = stage.gpu.allocate<int>(2);
    const Graph graph = stream.record_graph([&] {
        stream.fill(cells, 1);
        (*stage.kernels)["add"].launch(one_thread.on(stream), cells, 2);
        stream.copy(cells.slice(1, 1), cells.slice(0, 1));
    });
    graph.set_arguments(0, cells, 4);
    graph.launch();
    return cells.to_vector() == std::vector{5, 5};
}

bool sample_texture(Stage& stage) {
    const auto array = stage.gpu.create_array<int>(numbers.size());
    array.upload(numbers);
    const Surface surface = array.surface();
    const auto out = stage.gpu.allocate<int>(1);
    const Texture over_memory = stage.gpu.create_texture<int>(out);
    (*stage.kernels)["fetch"].launch(one_thread, array.texture(), out);
    return out.to_vector().front() == numbers[1];
}

bool use_host_memory(Stage& stage) {
    const auto pinned = stage.gpu.allocate_host<std::uint8_t>(4);
    const auto managed = stage.gpu.allocate_host<std::uint8_t>(4, HostKind::managed);
    Stage::received.assign(4, 0);
    const auto registered = stage.gpu.register_host(Stage::received);
    std::iota(pinned.begin(), pinned.end(), 1);
    stage.gpu.upload(pinned).download(managed);
    stage.gpu.upload(managed).download(registered);
    return Stage::received == std::vector<std::uint8_t>{1, 2, 3, 4};
}

bool notify(Stage& stage) {
    const Stream stream = stage.gpu.create_stream();
    const Event start = stage.gpu.create_event();
    const Event stop = stage.gpu.create_event();
    start.record();
    stream.wait(start);
    stream.record(stop);
    stop.when_done().get();
    stream.when_done().get();
    return stop.is_done() && stop.since(start).count() >= 0;
}

bool share_with_opengl(Stage& stage) {
    constexpr std::uint32_t gl_texture_2d = 0x0DE1;
    const GlResource buffer = stage.gpu.register_gl_buffer(1);
    const GlResource texture = stage.gpu.register_gl_texture(1, gl_texture_2d);
    const auto mapping = buffer.map_buffer<int>();
    const DeviceSpan<int> pixels = mapping.slice(0, 4);
    const auto texels = texture.map_texture<int>();
    pixels.fill(9);
    stage.gpu.copy(texels.place(), Place<int>::on_device(pixels), {2, 2});
    return texels.to_vector() == std::vector(4, 9);
}

} // namespace

Stage::Stage(const char* device, bool needs_kernels) : gpu(device) {
    if (needs_kernels) {
        kernels = gpu.load(kernel_image());
    }
}

const std::vector<Scenario>& scenarios() {
    static const std::vector<Scenario> all = {
        {"Context", open_context},
        {"Allocate", allocate},
        {"SmallCopy", copy_small},
        {"StagedCopy", copy_staged},
        {"AsyncCopy", copy_async},
        {"PeerCopy", copy_between_devices},
        {"Convert", convert},
        {"Region", copy_region},
        {"Fill", fill},
        {"Load", load},
        {"Link", link},
        {"HostMemory", use_host_memory},
        {"Notify", notify},
        {.name = "Launch", .play = launch, .needs_kernels = true},
        {.name = "Run", .play = run, .needs_kernels = true},
        {.name = "AsyncRun", .play = run_async, .needs_kernels = true},
        {.name = "Mirror", .play = mirror, .needs_kernels = true},
        {.name = "Graph", .play = replay_graph, .needs_kernels = true},
        {.name = "Texture", .play = sample_texture, .needs_kernels = true},
        {.name = "OpenGl", .play = share_with_opengl, .needs_opengl = true},
    };
    return all;
}

void play_scenarios(const char* device) {
    Stage stage(device, true);
    for (const Scenario& scenario : scenarios()) {
        EXPECT_TRUE(scenario.needs_opengl || scenario.play(stage)) << scenario;
    }
}

} // namespace gx::test
