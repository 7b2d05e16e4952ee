#include "support.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

// What a host does to its process while gx is at work: signals, exit, fork and callbacks.

namespace gx::test {
namespace {

void compile_afresh() {
    Program::build(kernel_file, {.use_cache = false});
}

std::atomic<int> signals_handled = 0;

TEST(HostSignals, ReachTheirHandlersThroughoutTheFirstCompile) {
    in_own_process([] {
        for (const int number : {SIGINT, SIGTERM}) {
            std::signal(number, [](int) { ++signals_handled; });
        }
        std::future<void> compiled = std::async(std::launch::async, compile_afresh);
        int sent = 0;
        while (compiled.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) {
            std::raise(++sent % 2 == 0 ? SIGINT : SIGTERM);
        }
        compiled.get();
        EXPECT_GT(sent, 0);
        EXPECT_EQ(signals_handled, sent);
    });
}

std::atomic<int> compiles_done = 0;

/// An error would end the process, as it would for a host that expects none.
void start_compiling_for_ever() {
    std::thread([] {
        for (;; ++compiles_done) {
            compile_afresh();
        }
    }).detach();
}

bool is_mapped(std::string_view library) {
    std::ostringstream maps;
    maps << std::ifstream("/proc/self/maps").rdbuf();
    return maps.str().find(library) != std::string::npos;
}

TEST(HostExit, IsCleanAtEachStageOfACompile) {
    const std::array<std::function<bool()>, 3> stages = {
        [] { return is_mapped("libnvrtc.so"); }, [] { return is_mapped("libnvrtc-builtins"); },
        [] { return compiles_done > 0; }};
    for (const auto& has_reached_stage : stages) {
        in_own_process([&] {
            // A slow exit, which gives a compile time to meet what has been freed.
            std::atexit([] { std::this_thread::sleep_for(std::chrono::milliseconds(150)); });
            start_compiling_for_ever();
            spin_until(has_reached_stage);
        });
    }
}

TEST(HostExit, MayJoinAThreadThatCompiles) {
    in_own_process([] {
        static std::future<std::string> refusal;
        std::atexit([] {
            if (refusal.get().find("process is exiting") == std::string::npos) {
                std::_Exit(1);
            }
        });
        refusal = std::async(std::launch::async, []() -> std::string {
            try {
                for (;; ++compiles_done) {
                    compile_afresh();
                }
            } catch (const Error& error) {
                return error.what();
            }
        });
        spin_until([] { return compiles_done > 0; });
    });
}

/// Expects `body` to meet its expectations in the child of a fork.
void in_forked_child(const std::function<void()>& body) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        body();
        std::_Exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

void expect_fork_refusal(gx_status status) {
    EXPECT_EQ(status, GX_ERROR_STATE);
    EXPECT_THAT(gx_last_error(), HasSubstr("fork()"));
}

TEST(HostFork, LeavesAChildThatIsRefusedButMayRelease) {
    std::optional<Context> gpu(std::in_place);
    std::optional<Module> kernels = gpu->load(kernel_image());
    std::optional<Buffer<int>> total = gpu->upload(std::array{40});
    (*kernels)["add"].launch(one_thread, *total, 2);
    in_forked_child([&] {
        expect_fork_refusal(gx_synchronize(gpu->handle()));
        gx_context another = gpu->handle();
        expect_fork_refusal(gx_context_create("cpu", &another));
        EXPECT_EQ(another, nullptr);
        total.reset();
        kernels.reset();
        gpu.reset();
    });
    EXPECT_EQ(total->to_vector().front(), 42);
}

TEST(HostFork, DoesNoHarmBeforeADeviceIsOpened) {
    in_own_process([] {
        const std::span<const std::byte> image = kernel_image();
        in_forked_child([&] {
            std::vector total = {40};
            Context("cpu").load(image)["add"].run(one_thread, total, 2);
            EXPECT_EQ(total.front(), 42);
        });
    });
}

TEST(HostFork, CostsTheChildADriverThatHasStarted) {
    with_stand_in([](StandIn& /*driver*/) {
        EXPECT_EQ(devices().size(), 4U);
        in_forked_child([] {
            gx_context context = nullptr;
            expect_fork_refusal(gx_context_create("any", &context));
            EXPECT_EQ(gx_context_create("cpu", &context), GX_OK);
        });
    });
}

TEST(HostLog, MayWaitForTheReleaseThreadWhileThatWarns) {
    struct Host {
        Context gpu;
        std::vector<std::string> warnings;
    };
    const auto on_warning = [](void* data, const char* message) {
        Host& host = *static_cast<Host*>(data);
        host.warnings.emplace_back(message);
        if (host.warnings.size() == 1) {
            check(gx_free_later(host.gpu.handle(), 0x1230));
            count_handles();
        }
    };
    Host host;
    const auto buffer = host.gpu.allocate<char>(77);
    check(gx_set_log_callback(on_warning, &host));
    check(gx_copy_htod(host.gpu.handle(), buffer.address(), "", 0));
    check(gx_set_log_callback(nullptr, nullptr));
    EXPECT_THAT(host.warnings, testing::ElementsAre(HasSubstr("77 bytes"), HasSubstr("0x1230")));
}

TEST(HostLog, MayRepeatTheCallThatWarned) {
    in_own_process([] {
        // gx reads this once, under a lock, at the first large copy.
        setenv("GX_COPY_THREADS", "many", 1);
        static const Context gpu;
        static const std::vector<char> large(32 << 20, 1);
        static char copied = 0;
        const auto copy_too = [](void*, const char*) {
            copied = gpu.upload(large).slice(0, 1).to_vector().front();
        };
        check(gx_set_log_callback(copy_too, nullptr));
        gpu.upload(large);
        EXPECT_EQ(copied, 1);
    });
}

TEST(HostNotifications, AreCountedAndCanBeCancelled) {
    struct Gates {
        std::promise<void> entered;
        std::promise<void> may_leave;
        int calls = 0;
    };
    const gx_done_callback hold = [](void* data, gx_status, const char*) {
        Gates& gates = *static_cast<Gates*>(data);
        if (++gates.calls == 1) {
            gates.entered.set_value();
            gates.may_leave.get_future().wait();
        }
    };
    const auto owed = [&] { return detail::ask<std::uint64_t>(gx_count_notifications, hold); };
    Gates gates;
    const Stream stream = Context().create_stream();
    for (int call = 0; call < 3; ++call) {
        check(gx_stream_notify(stream.handle(), hold, &gates));
    }
    std::future<void> other_listener = stream.when_done();
    gates.entered.get_future().wait();
    EXPECT_EQ(owed(), 3U);
    check(gx_cancel_notifications(hold));
    EXPECT_EQ(owed(), 1U);
    gates.may_leave.set_value();
    other_listener.get();
    EXPECT_EQ(owed(), 0U);
    EXPECT_EQ(gates.calls, 1);
}

} // namespace
} // namespace gx::test
