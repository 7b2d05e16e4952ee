#include "workload.hpp"

#include <random>
#include <shared_mutex>
#include <thread>

namespace gx::test {
namespace {

constexpr int slot_count = 3;

/// Other allocations are smaller, so that none can pass for a shared buffer that was freed.
constexpr std::size_t shared_length = 1024;
constexpr std::size_t staged_length = 800'000;

template <class T>
using Slots = std::array<std::atomic<T>, slot_count>;

/// What every element of the shared buffer in that slot holds.
int content_of(int slot) {
    return 1000 + slot;
}

/// Another thread may have taken away a handle or a buffer. Any other failure is one.
bool is_accepted(gx_status status) {
    if (status != GX_ERROR_HANDLE && status != GX_ERROR_ARGUMENT) {
        check(status);
    }
    return status == GX_OK;
}

template <class Handle>
void release_all(Slots<Handle>& slots) {
    for (std::atomic<Handle>& slot : slots) {
        check(gx_release_later(slot.exchange(nullptr)));
    }
}

} // namespace

struct Workload::Commons {
    explicit Commons(const char* device) : gpu(device) {}

    void clear() {
        for (std::atomic<gx_device_ptr>& buffer : buffers) {
            check(gx_free(gpu.handle(), buffer.exchange(0)));
        }
        release_all(streams);
        release_all(events);
        release_all(modules);
        release_all(kernels);
        release_all(graphs);
        release_all(mirrors);
    }

    Context gpu;
    Module module = gpu.load(kernel_image());
    Kernel inspect = module["inspect"];
    Kernel double_rows = module["double_rows"];
    Buffer<int> tally = gpu.upload(std::array{0, 0});

    Slots<gx_device_ptr> buffers{};
    Slots<gx_stream> streams{};
    Slots<gx_event> events{};
    Slots<gx_module> modules{};
    Slots<gx_kernel> kernels{};
    Slots<gx_graph> graphs{};
    Slots<gx_mirror> mirrors{};

    /// Keeps a new shared buffer from getting an address that a thread has just read from a slot.
    /// Freeing takes no lock.
    std::shared_mutex addresses;

    std::atomic<int> launches = 0;
    std::atomic<int> notices_due = 0;
};

class Workload::Worker {
public:
    Worker(Commons& commons, unsigned seed) : commons_(commons), gpu_(commons.gpu), random_(seed) {}

    void work(std::uint64_t operations) {
        // The rare ones take a GPU up to a millisecond.
        static const std::vector<std::pair<int, void (Worker::*)()>> weighted = {
            {100, &Worker::renew_buffer}, {40, &Worker::renew_stream},  {40, &Worker::renew_event},
            {40, &Worker::renew_kernel},  {20, &Worker::renew_graph},   {20, &Worker::renew_mirror},
            {1, &Worker::renew_module},   {300, &Worker::launch},       {60, &Worker::replay},
            {40, &Worker::use_mirror},    {80, &Worker::order_streams}, {60, &Worker::download},
            {20, &Worker::read_async},    {80, &Worker::round_trip},    {30, &Worker::run_rows},
            {20, &Worker::notify},        {10, &Worker::synchronize},   {10, &Worker::use_texture},
            {4, &Worker::open_contexts},  {2, &Worker::copy_staged},    {1, &Worker::pin_memory},
        };
        std::vector<void (Worker::*)()> lots;
        for (const auto& [weight, operation] : weighted) {
            lots.insert(lots.end(), weight, operation);
        }
        for (std::uint64_t done = 0; done < operations; ++done) {
            slot_ = below(slot_count);
            (this->*lots[below(lots.size())])();
        }
    }

private:
    int below(std::size_t bound) { return static_cast<int>(random_() % bound); }

    template <class Handle>
    Handle any(const Slots<Handle>& slots) {
        return slots[below(slot_count)];
    }

    template <class Handle>
    void replace(Slots<Handle>& slots, Handle made, gx_status (*release)(Handle)) {
        const Handle old = slots[slot_].exchange(made);
        check(below(4) == 0 ? gx_release_later(old) : release(old));
    }

    void free_buffer(gx_device_ptr address) {
        check((below(4) == 0 ? gx_free_later : gx_free)(gpu_.handle(), address));
    }

    void renew_buffer() {
        free_buffer(commons_.buffers[slot_].exchange(0));
        std::unique_lock lock(commons_.addresses);
        const auto made =
            detail::ask<gx_device_ptr>(gx_alloc, gpu_.handle(), shared_length * sizeof(int));
        lock.unlock();
        gpu_.borrow<int>(made, shared_length).fill(content_of(slot_));
        free_buffer(commons_.buffers[slot_].exchange(made));
    }

    void renew_stream() {
        replace(commons_.streams, detail::ask<gx_stream>(gx_stream_create, gpu_.handle(), 0),
                gx_stream_release);
    }

    void renew_event() {
        replace(commons_.events, detail::ask<gx_event>(gx_event_create, gpu_.handle(), 0),
                gx_event_release);
    }

    void renew_module() {
        replace(commons_.modules,
                detail::ask<gx_module>(gx_module_load, gpu_.handle(), kernel_image().data(),
                                       kernel_image().size()),
                gx_module_release);
    }

    void renew_kernel() {
        const gx_module module = any(commons_.modules);
        gx_kernel made = nullptr;
        is_accepted(gx_module_get_kernel(module != nullptr ? module : commons_.module.handle(),
                                         "inspect", &made));
        replace(commons_.kernels, made, gx_kernel_release);
    }

    void renew_graph() {
        check(gx_graph_begin(stream_.handle()));
        if (inspect_buffer(stream_.handle())) {
            replace(commons_.graphs, detail::ask<gx_graph>(gx_graph_end, stream_.handle()),
                    gx_graph_release);
        }
        check(gx_graph_cancel(stream_.handle()));
    }

    void renew_mirror() {
        std::vector<int> data(1 + below(3), content_of(slot_));
        const gx_value value{.kind = GX_VALUE_ARRAY,
                             .type = GX_TYPE_INT32,
                             .data = data.data(),
                             .count = data.size()};
        replace(commons_.mirrors,
                detail::ask<gx_mirror>(gx_mirror_create, commons_.inspect.handle(), 0, &value),
                gx_mirror_release);
    }

    /// The kernel counts it if the data is not what its slot holds by the time it runs.
    gx_status inspect(gx_stream stream, const gx_value& data) {
        gx_launch_config config = one_thread.raw();
        config.stream = stream;
        const std::array<gx_value, 3> values = {
            data,
            {.kind = GX_VALUE_PLAIN, .type = GX_TYPE_INT32, .bits = unsigned(content_of(slot_))},
            {.kind = GX_VALUE_DEVICE, .bits = commons_.tally.address(), .count = 8}};
        return gx_launch_values(any(commons_.kernels), &config, values.data(), values.size());
    }

    /// A launch refuses an argument that has gone as a mismatch.
    static bool is_launched(gx_status status) {
        return status != GX_ERROR_MISMATCH && is_accepted(status);
    }

    bool inspect_buffer(gx_stream stream) {
        const std::shared_lock lock(commons_.addresses);
        const gx_value data{.kind = GX_VALUE_DEVICE,
                            .type = GX_TYPE_INT32,
                            .bits = commons_.buffers[slot_],
                            .count = shared_length};
        return data.bits != 0 && is_launched(inspect(stream, data));
    }

    void launch() { commons_.launches += inspect_buffer(any(commons_.streams)) ? 1 : 0; }

    void replay() {
        const gx_status status = gx_graph_launch(any(commons_.graphs), any(commons_.streams));
        commons_.launches += is_accepted(status) ? 1 : 0;
    }

    void use_mirror() {
        const auto mirror = reinterpret_cast<std::uintptr_t>(commons_.mirrors[slot_].load());
        const gx_value data{.kind = GX_VALUE_HANDLE, .bits = mirror};
        commons_.launches += is_launched(inspect(any(commons_.streams), data)) ? 1 : 0;
    }

    void order_streams() {
        is_accepted(gx_event_record(commons_.events[slot_], any(commons_.streams)));
        is_accepted(gx_stream_wait(any(commons_.streams), commons_.events[slot_]));
    }

    template <class Copy, class Target>
    void read_buffer(Copy copy, Target target) {
        std::array<int, shared_length> data{};
        std::shared_lock lock(commons_.addresses);
        const gx_status status = copy(target, data.data(), commons_.buffers[slot_], sizeof data);
        lock.unlock();
        stream_.synchronize();
        if (is_accepted(status)) {
            EXPECT_EQ(data[below(shared_length)], content_of(slot_));
        }
    }

    void download() { read_buffer(gx_copy_dtoh, gpu_.handle()); }
    void read_async() { read_buffer(gx_copy_dtoh_async, stream_.handle()); }

    void round_trip() {
        const std::vector<int> data(std::size_t{1} << below(10), below(1000));
        EXPECT_TRUE(gpu_.upload(data).to_vector() == data);
    }

    void run_rows() {
        const int value = below(1000);
        std::vector<Row> rows = {{{1, value}}, {}};
        commons_.double_rows.run(one_thread.on(stream_), rows, rows.size());
        EXPECT_EQ(rows.front().values.back(), 2 * value);
    }

    void notify() {
        const auto count = [](void* due, gx_status status, const char* message) {
            EXPECT_EQ(status, GX_OK) << message;
            --*static_cast<std::atomic<int>*>(due);
        };
        std::atomic<int>& due = commons_.notices_due;
        ++due;
        const gx_status status = below(2) == 0
                                     ? gx_stream_notify(any(commons_.streams), count, &due)
                                     : gx_event_notify(any(commons_.events), count, &due);
        due -= is_accepted(status) ? 0 : 1;
    }

    void synchronize() {
        is_accepted(below(2) == 0 ? gx_synchronize(gpu_.handle())
                                  : gx_stream_synchronize(any(commons_.streams)));
    }

    void use_texture() { EXPECT_NE(gpu_.create_texture<int>(staged_).native(), 0U); }

    /// The second is a device that nothing keeps open, so threads open and close it at once.
    void open_contexts() {
        for (const char* device : {gpu_.info().id, "cpu:1"}) {
            EXPECT_EQ(Context(device).upload(std::array{slot_}).to_vector().front(), slot_);
        }
    }

    void copy_staged() {
        const int index = below(staged_length);
        host_[index] = index;
        staged_.upload(host_);
        host_[index] = -1;
        staged_.download(host_);
        EXPECT_EQ(host_[index], index);
    }

    void pin_memory() {
        const auto pinned = gpu_.allocate_host<int>(1);
        gpu_.upload(std::array{slot_}).download(pinned);
        EXPECT_EQ(pinned[0], slot_);
    }

    Commons& commons_;
    const Context& gpu_;
    std::mt19937 random_;
    int slot_ = 0;
    Stream stream_ = gpu_.create_stream();
    std::vector<int> host_ = std::vector<int>(staged_length);
    Buffer<int> staged_ = gpu_.allocate<int>(staged_length);
};

Workload::Workload(const char* device, unsigned threads)
    : commons_(std::make_unique<Commons>(device)) {
    for (unsigned seed = 1; seed <= threads; ++seed) {
        workers_.push_back(std::make_unique<Worker>(*commons_, seed));
    }
}

Workload::~Workload() = default;

const Context& Workload::context() const {
    return commons_->gpu;
}

void Workload::run(std::uint64_t operations) {
    const int launches_before = commons_->launches;
    std::vector<std::jthread> threads;
    threads.reserve(workers_.size());
    for (const auto& worker : workers_) {
        threads.emplace_back([&] { EXPECT_NO_THROW(worker->work(operations / workers_.size())); });
    }
    threads.clear();

    commons_->clear();
    count_handles();
    commons_->gpu.synchronize();
    while (commons_->notices_due != 0) {
        std::this_thread::yield();
    }
    const std::vector<int> tally = commons_->tally.to_vector();
    EXPECT_EQ(tally[0], commons_->launches) << "Not every accepted launch ran once.";
    EXPECT_EQ(tally[1], 0) << "Kernels read memory that had been reused.";
    EXPECT_GT(commons_->launches - launches_before, operations / 8) << "Too much was refused.";
}

} // namespace gx::test
