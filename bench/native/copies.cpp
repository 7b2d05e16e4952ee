#include "harness.hpp"

namespace bench {
namespace {

using Words = std::span<std::uint32_t>;
using Copy = std::function<void(Words host, gx::DeviceSpan<std::uint32_t> device)>;

constexpr std::size_t largest_copy = 1024 * mebibyte;

/// Marks a few words of the source anew each round, and looks for them at the destination.
class Probe {
public:
    Probe(Words host, gx::DeviceSpan<std::uint32_t> device) : host_(host), device_(device) {}

    void mark(bool on_host) {
        ++stamp_;
        for (const std::size_t at : places()) {
            host_[at] = on_host ? stamp_ : 0;
            device_.slice(at, 1).fill(on_host ? 0 : stamp_);
        }
        gx::check(gx_synchronize(device_.context()));
    }

    bool has_arrived() const {
        return std::ranges::all_of(places(), [&](std::size_t at) {
            return host_[at] == stamp_ && device_.slice(at, 1).to_vector()[0] == stamp_;
        });
    }

private:
    std::array<std::size_t, 3> places() const { return {0, host_.size() / 3, host_.size() - 1}; }

    Words host_;
    gx::DeviceSpan<std::uint32_t> device_;
    std::uint32_t stamp_ = 0;
};

struct CopyRoute {
    const char* who;
    Words memory;
    Copy upload;
    Copy download;
    bool is_bare;
};

void add_copy_pair(Rig& rig, const CopyRoute& route, gx::DeviceSpan<std::uint32_t> device) {
    const Words host = route.memory.first(device.size());
    const std::size_t bytes = device.size_bytes();
    for (const bool is_upload : {true, false}) {
        Probe& probe = keep(Probe(host, device));
        const Copy copy = is_upload ? route.upload : route.download;
        add_case({.name = (is_upload ? "upload " : "download ") + std::to_string(bytes) + "/" +
                          route.who,
                  .calls = static_cast<int>(std::clamp<std::size_t>(32 * mebibyte / bytes, 1, 300)),
                  .work = [=] { copy(host, device); },
                  .before = [=, &probe] { probe.mark(is_upload); },
                  .verify = [&probe] { return probe.has_arrived(); },
                  .is_bare = route.is_bare,
                  .rounds = bytes == largest_copy ? 5 : 15},
                 &rig);
    }
}

void add_widening_cases(Rig& rig, Words memory, gx::DeviceSpan<std::uint32_t> device) {
    constexpr std::size_t count = 128 * mebibyte;
    const auto floats = device.as<float>().slice(0, count);
    auto& samples = keep(std::vector<std::uint16_t>(count, 1234));
    const auto last = floats.slice(count - 1, 1);
    add_case({.name = "widen/gx",
              .work =
                  [&, floats] {
                      floats.upload_converted(samples);
                      rig.gpu.synchronize();
                  },
              .before = [=] { last.fill(0); },
              .verify = [=] { return last.to_vector()[0] == 1234; }},
             &rig);
    add_case(
        {.name = "widen/gx, as floats",
         .work = [=] { device.slice(0, count).upload(memory.first(count)); },
         .before = [=] { last.fill(-1); },
         .verify = [=] { return last.as<std::uint32_t>().to_vector()[0] == memory[count - 1]; }},
        &rig);
}

} // namespace

void add_copy_cases(Rig& rig) {
    constexpr std::size_t words = largest_copy / sizeof(std::uint32_t);
    const Words pageable = keep(std::vector<std::uint32_t>(words, 1));
    const Words pinned = keep(rig.gpu.allocate_host<std::uint32_t>(words));
    const gx::DeviceSpan device = keep(rig.gpu.allocate<std::uint32_t>(words));

    const Copy bare_upload = [&](Words host, auto to) {
        check(rig.driver.MemcpyHtoD(to.address(), host.data(), host.size_bytes()));
    };
    const Copy bare_download = [&](Words host, auto from) {
        check(rig.driver.MemcpyDtoH(host.data(), from.address(), host.size_bytes()));
    };
    const std::array<CopyRoute, 3> routes = {{
        {"gx", pageable, [](Words host, auto to) { to.upload(host); },
         [](Words host, auto from) { from.download(host); }, false},
        {"driver", pageable, bare_upload, bare_download, true},
        {"pinned", pinned, bare_upload, bare_download, true},
    }};
    for (std::size_t bytes = 4 * kibibyte; bytes <= largest_copy; bytes *= 4) {
        for (const CopyRoute& route : routes) {
            add_copy_pair(rig, route, device.slice(0, bytes / sizeof(std::uint32_t)));
        }
    }
    const gx::Stream& stream = keep(rig.gpu.create_stream());
    const Copy queued_upload = [&](Words host, auto to) {
        stream.upload(to, host);
        stream.synchronize();
    };
    const Copy queued_download = [&](Words host, auto from) {
        stream.download(host, from);
        stream.synchronize();
    };
    add_copy_pair(rig, {"gx, on a stream", pageable, queued_upload, queued_download, false},
                  device.slice(0, 256 * mebibyte / sizeof(std::uint32_t)));
    add_widening_cases(rig, pageable, device);
}

} // namespace bench
