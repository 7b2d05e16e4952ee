#include "random_types.hpp"
#include "support.hpp"

#include <cstdlib>

// A value arrives right, or the user is told, by every route.

namespace gx::test::random_types {
namespace {

enum class Route { argument, buffer, run, mirror, variable, graph_update };
enum class Outcome { right, warned, refused };

constexpr std::array routes = {Route::argument, Route::buffer,   Route::run,
                               Route::mirror,   Route::variable, Route::graph_update};

class RandomValues : public CompilingTest {
protected:
    /// Returns what the kernel read.
    std::vector<double> send(Route route, const Module& module, const DeviceType& device,
                             HostValue& host) const {
        const auto out = gpu.allocate<double>(host.expected.size());
        gx_value value{
            .kind = GX_VALUE_PLAIN, .type = host.type, .data = host.bytes.data(), .count = 1};
        const auto with = [&](const gx_value& first) {
            return std::array{first, detail::Describer()(out)};
        };
        const auto launch = [&](const char* kernel, const gx_value& first) {
            check(gx_launch_values(module[device.name + kernel].handle(), &one_thread.raw(),
                                   with(first).data(), 2));
        };
        switch (route) {
        case Route::argument: launch("_value", value); break;
        case Route::buffer: {
            const auto bytes = gpu.upload(host.bytes);
            launch(
                "_pointer",
                {.kind = GX_VALUE_DEVICE, .type = host.type, .bits = bytes.address(), .count = 1});
            break;
        }
        case Route::run:
            value.kind = GX_VALUE_ARRAY;
            check(gx_run(module[device.name + "_pointer"].handle(), &one_thread.raw(),
                         with(value).data(), 2));
            break;
        case Route::mirror: {
            const Kernel kernel = module[device.name + "_pointer"];
            kernel.launch(
                one_thread,
                Mirror(detail::ask<gx_mirror>(gx_mirror_create, kernel.handle(), 0, &value)), out);
            break;
        }
        case Route::variable:
            check(
                gx_module_write_value(module.handle(), (device.name + "_stored").c_str(), &value));
            module[device.name + "_variable"].launch(one_thread, out);
            break;
        case Route::graph_update: {
            const Graph graph = record(module[device.name + "_value"], out);
            check(gx_graph_set_values(graph.handle(), 0, with(value).data(), 2));
            graph.launch();
            break;
        }
        }
        return out.to_vector();
    }

    Outcome try_route(Route route, const Module& module, const DeviceType& device,
                      HostValue host) const {
        const Warnings warnings;
        std::vector<double> seen;
        try {
            seen = send(route, module, device, host);
        } catch (const Error& error) {
            EXPECT_EQ(error.status(), GX_ERROR_MISMATCH) << error.what();
            EXPECT_TRUE(!host.is_faithful || route == Route::buffer) << error.what();
            const auto is_named = [&](const Member& member) {
                return std::string_view(error.what()).find(member.name) != std::string_view::npos;
            };
            EXPECT_TRUE(std::ranges::any_of(device.members, is_named)) << error.what();
            return Outcome::refused;
        }
        const std::string told =
            std::accumulate(warnings.messages.begin(), warnings.messages.end(), std::string());
        EXPECT_TRUE(told.empty() || !host.is_faithful || route == Route::buffer) << told;
        for (std::size_t leaf = 0; leaf < seen.size(); ++leaf) {
            const HostValue::Expected& expected = host.expected[leaf];
            if (expected.matters && expected.number != seen[leaf]) {
                EXPECT_THAT(told, HasSubstr(expected.member)) << "The kernel read " << seen[leaf];
            }
        }
        return told.empty() ? Outcome::right : Outcome::warned;
    }

private:
    /// A launch with zeros, for an update to replace.
    Graph record(const Kernel& kernel, const Buffer<double>& out) const {
        const Stream stream = gpu.create_stream();
        std::vector<std::byte> zeros(kernel.signature().parameters[0].layout->size);
        gx_device_ptr address = out.address();
        std::array<void*, 2> parameters{zeros.data(), &address};
        return stream.record_graph([&] {
            check(gx_launch(kernel.handle(), &one_thread.on(stream).raw(), parameters.data(), 2));
        });
    }
};

TEST_F(RandomValues, EachArrivesRightOrIsNamed) {
    constexpr int type_count = 30;
    constexpr int hosts_for_each = 8;
    const char* const seed = std::getenv("GX_TEST_SEED");
    Inventor inventor(seed != nullptr ? static_cast<unsigned>(std::stoul(seed)) : 1);
    std::vector<DeviceType> types;
    std::string source = "enum Level { lowest, highest = 3 };\n";
    for (int index = 0; index < type_count; ++index) {
        source += types.emplace_back(inventor.device_type("Device" + std::to_string(index))).source;
    }
    std::vector<HostValue> hosts;
    hosts.reserve(std::size_t{type_count} * hosts_for_each);
    for (int index = 0; index < type_count * hosts_for_each; ++index) {
        hosts.push_back(inventor.host_value(types[hosts.size() / hosts_for_each]));
    }

    for (const Route route : routes) {
        // A module warns once for each place, so each route has its own.
        const Module module = gpu.compile(source);
        std::map<Outcome, int> tally;
        for (std::size_t index = 0; index < hosts.size() && !HasFailure(); ++index) {
            const DeviceType& device = types[index / hosts_for_each];
            SCOPED_TRACE("Route " + std::to_string(static_cast<int>(route)) + ", Host" +
                         std::to_string(index + 1) + " for " +
                         device.source.substr(0, device.source.find('\n')));
            ++tally[try_route(route, module, device, hosts[index])];
        }
        EXPECT_EQ(tally.size(), 3U) << "Each outcome should be met by each route.";
    }
}

} // namespace
} // namespace gx::test::random_types
