#include "compiler/support.hpp"
#include "platform/toolkit_layout.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cfenv>
#include <csignal>
#include <thread>

namespace gx::compiler {
namespace {

using HostProcess = NeedsNvrtc;
using std::filesystem::perms;

/// Runs `work` in a child process, whose exit status is 0 if it returns true.
template <class Work>
pid_t start_child(Work work) {
    const pid_t child = fork();
    if (child == 0) {
        bool is_right = false;
        attempt([&] { is_right = work(); });
        _exit(is_right ? 0 : 1);
    }
    return child;
}

int status_of(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

bool is_right_stand_in(const CacheSettings& cache, const std::string& key) {
    return cached_stand_in(cache, key).log == key + std::string(1000, '.');
}

TEST(SharedCache, ServesEightProcessesWhileOthersAreKilled) {
    const ScratchFolder folder;
    // With room for half of the keys, entries are written and removed all the time.
    const CacheSettings cache = folder.cache(12000);
    const auto work = [&](unsigned seed, int rounds) {
        std::minstd_rand random(seed);
        bool is_right = true;
        for (int round = 0; round < rounds && is_right; ++round) {
            is_right = is_right_stand_in(cache, concat("key ", random() % 20));
        }
        return is_right;
    };
    std::vector<pid_t> workers;
    for (unsigned seed = 1; seed <= 8; ++seed) {
        workers.push_back(start_child([&] { return work(seed, 200); }));
    }
    for (unsigned seed = 100; seed < 130; ++seed) {
        const pid_t victim = start_child([&] { return work(seed, 1000000); });
        ASSERT_GT(victim, 0);
        std::this_thread::sleep_for(std::chrono::microseconds(seed * 37));
        kill(victim, SIGKILL);
        EXPECT_EQ(status_of(victim), SIGKILL);
    }
    for (const pid_t worker : workers) {
        EXPECT_EQ(status_of(worker), 0);
    }
    EXPECT_TRUE(is_right_stand_in(cache, "last"));
    std::uint64_t total = 0;
    for (const Path& file : folder.cache_files()) {
        total += file_size(file);
    }
    EXPECT_LE(total, cache.most_bytes);
}

TEST(SharedCache, LeavesNothingBehindWhenWritesFailPartWay) {
    const ScratchFolder folder;
    const pid_t child = start_child([&] {
        const rlimit room{500, 500};
        std::signal(SIGXFSZ, SIG_IGN);
        return setrlimit(RLIMIT_FSIZE, &room) == 0 && is_right_stand_in(folder.cache(), "one");
    });
    EXPECT_EQ(status_of(child), 0);
    EXPECT_THAT(folder.cache_files(), ElementsAre());
}

TEST(SharedCache, StillHitsWhenReadOnly) {
    const ScratchFolder folder;
    permissions(folder.path(), perms::all);
    const Path modules = folder.path() / "cache/modules";
    const pid_t child = start_child([&] {
        // Permissions do not bind root.
        constexpr uid_t nobody = 65534;
        if (geteuid() == 0 && setuid(nobody) != 0) {
            _exit(2);
        }
        cached_stand_in(folder.cache(), "old");
        permissions(modules, perms::owner_read | perms::owner_exec);
        const bool is_right = is_right_stand_in(folder.cache(), "new") &&
                              cached_stand_in(folder.cache(), "old").is_from_cache;
        permissions(modules, perms::owner_all);
        return is_right;
    });
    const int status = status_of(child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == 2) {
        GTEST_SKIP() << "Root cannot become another user here.";
    }
    EXPECT_EQ(status, 0);
    EXPECT_EQ(folder.cache_files().size(), 1U);
}

TEST(SharedCache, IsPrivateAndIsNotTrustedOtherwise) {
    const ScratchFolder folder;
    const Path modules = folder.path() / "cache/modules";
    cached_stand_in(folder.cache(), "one");
    EXPECT_EQ(status(modules).permissions(), perms::owner_all);

    const Warnings warnings;
    permissions(modules, perms::all);
    EXPECT_FALSE(cached_stand_in(folder.cache(), "one").is_from_cache);
    EXPECT_THAT(warnings.text, HasSubstr("only this user"));
}

// A library that cannot be loaded shows that a hit never tries to.
TEST_F(HostProcess, LoadsNoNvrtcForAHitAndMissesOnceNvrtcIsReplaced) {
    const int version = describe_compiler().version;
    const std::string builtins =
        platform::nvrtc_builtins_file_name(version / 1000, version % 1000 / 10);
    const Path copy = folder.path() / platform::nvrtc_file_name(version / 1000);
    copy_file(toolkit.library, copy);
    copy_file(toolkit.library.parent_path() / builtins, folder.path() / builtins);
    const ScopedVariable choose("GX_NVRTC", platform::to_utf8(folder.path()));
    // With no headers beside it, the usual includes must still work.
    const std::string text = "#include <cuda_runtime.h>\n#define VALUE 1234\n" + value_kernel;
    const auto build = [&] { return compile_text(text, {}, folder.cache()); };
    ASSERT_EQ(status_of(start_child([&] { return !build().is_from_cache; })), 0);

    const auto time = last_write_time(copy);
    std::fstream(copy, std::ios::in | std::ios::out | std::ios::binary) << "not a library";
    last_write_time(copy, time);
    EXPECT_THAT(build(), Stores(1234));
    last_write_time(copy, time + std::chrono::seconds(2));
    EXPECT_THAT(refusal(Status::unavailable, build), HasSubstr("did not load"));
}

std::string signal_and_stack_settings() {
    rlimit stack{};
    getrlimit(RLIMIT_STACK, &stack);
    std::string text = concat("stack ", stack.rlim_cur);
    for (int number = 1; number < 32; ++number) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        const int flags = action.sa_flags & (SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER);
        const bool blocks = action.sa_handler != SIG_DFL && sigismember(&action.sa_mask, SIGUSR2);
        text += concat('\n', number, ' ', Hex{reinterpret_cast<std::uintptr_t>(action.sa_handler)},
                       ' ', flags, blocks ? " blocks" : "");
    }
    return text;
}

TEST_F(HostProcess, KeepsItsSignalHandlersAndLimitsThroughOverlappingCompiles) {
    struct sigaction own{};
    own.sa_sigaction = [](int, siginfo_t*, void*) {};
    own.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaddset(&own.sa_mask, SIGUSR2);
    struct sigaction original{};
    sigaction(SIGTERM, &own, &original);
    const std::string before = signal_and_stack_settings();
    {
        const auto build = [] { compile_for(gpu, {"test.cu", "__global__ void k() {}"}); };
        const std::array threads{std::jthread(build), std::jthread(build), std::jthread(build)};
    }
    EXPECT_EQ(signal_and_stack_settings(), before);
    sigaction(SIGTERM, &original, nullptr);
}

TEST_F(HostProcess, MayCompileFromASmallStackWithFloatingPointTraps) {
    const auto build = [](void* kernel_count) -> void* {
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
        const std::string deep = std::string(1500, '(') + "sqrtf(-1.f)" + std::string(1500, ')');
        const Source source{"test.cu", "__global__ void k(float* x) { *x = " + deep + "; }"};
        *static_cast<std::size_t*>(kernel_count) =
            compile_for(gpu, source).signatures.kernels.size();
        EXPECT_EQ(fegetexcept(), FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, std::size_t{128} << 10);
    pthread_t thread{};
    std::size_t kernel_count = 0;
    ASSERT_EQ(pthread_create(&thread, &attributes, build, &kernel_count), 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    EXPECT_EQ(kernel_count, 1U);
}

} // namespace
} // namespace gx::compiler
