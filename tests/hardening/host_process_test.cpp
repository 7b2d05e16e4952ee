#include "scenarios.hpp"

#include <xmmintrin.h>

#include <cfenv>
#include <csignal>

namespace gx::test {
namespace {

void copy_nothing(const Context& gpu, std::size_t allocation_bytes) {
    const auto buffer = gpu.allocate<char>(allocation_bytes);
    check(gx_copy_htod(gpu.handle(), buffer.address(), "", 0));
}

/// Each signal's handler, and whether this thread blocks it.
std::vector<std::pair<void (*)(int), int>> signal_settings() {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    std::vector<std::pair<void (*)(int), int>> settings;
    for (int number = 1; number < NSIG; ++number) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        settings.emplace_back(action.sa_handler, sigismember(&blocked, number));
    }
    return settings;
}

TEST(Host, KeepsItsSignalHandlersAndMask) {
    in_own_process([] {
        std::signal(SIGSEGV, [](int) { std::_Exit(3); });
        std::signal(SIGINT, SIG_IGN);
        const auto before = signal_settings();
        play_scenarios(nullptr);
        EXPECT_EQ(signal_settings(), before);
    });
}

TEST(Host, KeepsItsFloatingPointModeAndMeetsNoTrap) {
    in_own_process([] {
        constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
        constexpr unsigned flags = _MM_EXCEPT_MASK;
        std::fesetround(FE_UPWARD);
        _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
        feenableexcept(traps);
        const unsigned mode = _mm_getcsr() & ~flags;
        play_scenarios(nullptr);

        // Large, so that gx's own threads overflow too.
        const std::vector<double> huge(1 << 20, 1e300);
        EXPECT_TRUE(std::isinf(Context().upload_as<float>(huge).to_vector().back()));
        EXPECT_EQ(_mm_getcsr() & ~flags, mode);
        EXPECT_EQ(fegetexcept(), traps);
        EXPECT_EQ(std::fegetround(), FE_UPWARD);
    });
}

TEST(Host, HearsOnlyWarningsAndEachOfThemOnce) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    play_scenarios(nullptr);
    const Context gpu;
    copy_nothing(gpu, 77);
    copy_nothing(gpu, 77);
    const std::string errors = testing::internal::GetCapturedStderr();
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
    EXPECT_THAT(errors, testing::MatchesRegex("gx: warning: [^\n]*77 bytes[^\n]*\n"));
}

TEST(Host, MayCallGxFromItsLogCallback) {
    static int warnings = 0;
    const auto warn_again = [](void* gpu, const char* /*message*/) {
        if (++warnings == 1) {
            copy_nothing(*static_cast<const Context*>(gpu), 78);
        }
    };
    Context gpu;
    testing::internal::CaptureStderr();
    check(gx_set_log_callback(warn_again, &gpu));
    copy_nothing(gpu, 78);
    check(gx_set_log_callback(nullptr, nullptr));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(warnings, 2);
}

} // namespace
} // namespace gx::test
