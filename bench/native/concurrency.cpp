// Copies of ordinary memory, while other work is running or waiting.

#include "harness.hpp"

#include <thread>

namespace bench {
namespace {

using Bytes = std::span<std::byte>;

constexpr std::size_t largest = 1024 * mebibyte;
constexpr std::size_t small = 4 * kibibyte;
constexpr std::size_t waiting_streams = 64;
constexpr unsigned kernel_nanoseconds = 20'000'000;

/// Streams and copies on them, by gx or by the bare driver.
class Copier {
public:
    Copier(Rig& rig, bool is_bare) : rig_(rig), is_bare_(is_bare) {
        const auto current = rig.gpu.make_current();
        check(rig.driver.EventCreate(&bare_event_, CU_EVENT_DISABLE_TIMING));
        for (std::size_t index = 0; index <= waiting_streams; ++index) {
            if (is_bare) {
                bare_streams_.push_back(rig.driver.create_stream());
            } else {
                streams_.push_back(rig.gpu.create_stream());
            }
        }
    }

    const char* who() const { return is_bare_ ? "driver" : "gx"; }
    bool is_bare() const { return is_bare_; }
    const gx::Stream& stream(std::size_t index) const { return streams_[index]; }

    /// Starts a long kernel on the first stream, which `follow_kernel` makes another wait for.
    void start_kernel() const {
        if (!is_bare_) {
            dawdle_.launch(gx::Grid(1, 1).on(streams_[0]), kernel_nanoseconds);
            return streams_[0].record(event_);
        }
        unsigned nanoseconds = kernel_nanoseconds;
        void* parameter = &nanoseconds;
        check(rig_.driver.LaunchKernel(bare_dawdle_, 1, 1, 1, 1, 1, 1, 0, bare_streams_[0],
                                       &parameter, nullptr));
        check(rig_.driver.EventRecord(bare_event_, bare_streams_[0]));
    }

    void follow_kernel(std::size_t index) const {
        is_bare_ ? check(rig_.driver.StreamWaitEvent(bare_streams_[index], bare_event_, 0))
                 : streams_[index].wait(event_);
    }

    void copy(std::size_t index, bool is_upload, Bytes host,
              gx::DeviceSpan<std::byte> device) const {
        if (!is_bare_) {
            return is_upload ? streams_[index].upload(device, host)
                             : streams_[index].download(host, device);
        }
        CUstream stream = bare_streams_[index];
        check(
            is_upload
                ? rig_.driver.MemcpyHtoDAsync(device.address(), host.data(), host.size(), stream)
                : rig_.driver.MemcpyDtoHAsync(host.data(), device.address(), host.size(), stream));
    }

    void wait_for(std::size_t index) const {
        is_bare_ ? check(rig_.driver.StreamSynchronize(bare_streams_[index]))
                 : streams_[index].synchronize();
    }

    void wait_for_all() const {
        is_bare_ ? check(rig_.driver.CtxSynchronize()) : rig_.gpu.synchronize();
    }

private:
    Rig& rig_;
    bool is_bare_;
    std::vector<gx::Stream> streams_;
    std::vector<CUstream> bare_streams_;
    gx::Event event_ = rig_.gpu.create_event();
    CUevent bare_event_ = nullptr;
    gx::Kernel dawdle_ = rig_.kernels["dawdle"];
    CUfunction bare_dawdle_ = rig_.bare_kernel("dawdle");
};

/// A range on each side, whose last bytes differ until one has been copied to the other.
struct Ends {
    Bytes host;
    gx::DeviceSpan<std::byte> device;

    Ends part(std::size_t start, std::size_t size) const {
        return {host.subspan(start, size), device.slice(start, size)};
    }

    void make_differ() const {
        host.back() = std::byte{1};
        last_on_device().fill(std::byte{2});
        gx::check(gx_synchronize(device.context()));
    }

    bool agree() const { return last_on_device().to_vector()[0] == host.back(); }

    gx::DeviceSpan<std::byte> last_on_device() const { return device.slice(host.size() - 1, 1); }
};

const char* name_of(bool is_upload) {
    return is_upload ? "upload" : "download";
}

/// `prepare` runs untimed, after all earlier work has ended.
Case case_for(const Copier& copier, Ends checked, std::string name, std::function<void()> prepare,
              std::function<void()> work) {
    return {.name = std::move(name),
            .work = std::move(work),
            .before =
                [&copier, checked, prepare = std::move(prepare)] {
                    copier.wait_for_all();
                    checked.make_differ();
                    prepare();
                },
            .verify =
                [&copier, checked] {
                    copier.wait_for_all();
                    return checked.agree();
                },
            .is_bare = copier.is_bare(),
            .rounds = copier.is_bare() ? 3 : 9,
            .needs_warming = checked.host.size() == small};
}

void add_queuing_cases(Rig& rig, const Copier& copier, Ends all) {
    const auto start_kernel = [&copier] { copier.start_kernel(); };
    for (const auto& [size, title] : {std::pair(small, "4 KiB"), std::pair(largest, "1 GiB")}) {
        for (const bool is_upload : {true, false}) {
            const Ends ends = all.part(0, size);
            add_case(case_for(copier, ends,
                              std::string("queue ") + name_of(is_upload) + ' ' + title + '/' +
                                  copier.who(),
                              start_kernel,
                              [=, &copier] { copier.copy(0, is_upload, ends.host, ends.device); }),
                     &rig);
        }
    }
    if (copier.is_bare()) {
        return;
    }
    // The last 16,000 bytes of each row of 16,384.
    using Place = gx::Place<std::byte>;
    constexpr std::size_t side = 16 * kibibyte;
    constexpr gx::Extent extent = {16'000, side, 1};
    const Ends square = all.part(0, side * side);
    const auto upload_rows = [=, &copier] {
        copier.stream(0).copy(Place::on_device(square.device, side).at(side - extent.width, 0),
                              Place::on_host(square.host, side).at(side - extent.width, 0), extent);
    };
    add_case(case_for(copier, square, "queue rows/gx", start_kernel, upload_rows), &rig);
}

void add_idle_stream_cases(Rig& rig, const Copier& copier, Ends all) {
    // The driver's own download of ordinary memory would not return while its stream waits.
    const Bytes theirs =
        copier.is_bare() ? Bytes(keep(rig.gpu.allocate_host<std::byte>(waiting_streams * small)))
                         : all.host;
    const Ends own = all.part(waiting_streams * small, small);
    for (const bool is_upload : {true, false}) {
        const auto copy_and_wait = [=, &copier] {
            copier.copy(waiting_streams, is_upload, own.host, own.device);
            copier.wait_for(waiting_streams);
        };
        for (const std::size_t waiting : {std::size_t{0}, waiting_streams}) {
            const auto queue_the_others = [=, &copier] {
                copier.start_kernel();
                for (std::size_t index = 0; index < waiting; ++index) {
                    copier.follow_kernel(index);
                    copier.copy(index, is_upload, theirs.subspan(index * small, small),
                                all.device.slice(index * small, small));
                }
            };
            add_case(case_for(copier, own,
                              std::string("idle stream ") + name_of(is_upload) + '/' +
                                  copier.who() + (waiting == 0 ? ", none waiting" : ""),
                              queue_the_others, copy_and_wait),
                     &rig);
        }
    }
}

/// The longest that a small download takes, of those that another thread makes during `work`.
double longest_download_beside(const std::function<void()>& work,
                               const std::function<void()>& download) {
    using Clock = std::chrono::steady_clock;
    std::chrono::duration<double> longest{};
    std::jthread other([&](const std::stop_token& stop) {
        do {
            const auto start = Clock::now();
            download();
            longest = std::max<std::chrono::duration<double>>(longest, Clock::now() - start);
            std::this_thread::sleep_for(std::chrono::microseconds(200));
        } while (!stop.stop_requested());
    });
    work();
    other.request_stop();
    other.join();
    return longest.count();
}

void add_bystander_cases(Rig& rig, const Copier& copier, Ends all) {
    const gx::Buffer<std::byte>& source = keep(rig.gpu.allocate<std::byte>(small));
    auto& arrived = keep(std::vector<std::byte>(small));
    auto& longest = keep(0.0);
    const auto download = [&] {
        if (!copier.is_bare()) {
            return source.download(arrived);
        }
        rig.driver.enter();
        copier.copy(1, false, arrived, source);
        copier.wait_for(1);
    };
    for (const bool is_upload : {true, false}) {
        const auto add_beside = [&](const std::string& who, const std::function<void()>& large) {
            Case timed = case_for(
                copier, all, std::string("beside ") + name_of(is_upload) + '/' + who, [] {},
                [=, &longest] { longest = longest_download_beside(large, download); });
            timed.seconds = [&longest] { return longest; };
            add_case(timed, &rig);
        };
        const auto on_a_stream = [=, &copier] {
            copier.copy(0, is_upload, all.host, all.device);
            copier.wait_for(0);
        };
        if (copier.is_bare()) {
            add_beside("driver", on_a_stream);
            continue;
        }
        add_beside("gx, on a stream", on_a_stream);
        add_beside(
            "gx", [=] { is_upload ? all.device.upload(all.host) : all.device.download(all.host); });
    }
}

} // namespace

void add_concurrency_cases(Rig& rig) {
    const Ends all = {keep(std::vector<std::byte>(largest)),
                      keep(rig.gpu.allocate<std::byte>(largest))};
    for (const bool is_bare : {false, true}) {
        const Copier& copier = *new Copier(rig, is_bare);
        add_queuing_cases(rig, copier, all);
        add_idle_stream_cases(rig, copier, all);
        add_bystander_cases(rig, copier, all);
    }
}

} // namespace bench
