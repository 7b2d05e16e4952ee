#include "player.hpp"

namespace gx::test {
namespace {

constexpr std::size_t script_length = 250;

std::uint32_t number_from(const char* variable, std::uint32_t by_default) {
    const char* const text = std::getenv(variable);
    return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : by_default;
}

class Search {
public:
    explicit Search(const char* device) : device_(device), keeps_open_(device) {
        if (keeps_open_.info().is_gpu != 0) {
            library_.emplace();
        }
    }

    /// Plays scripts until one fails, and gives that one, shrunk. It is empty if none does.
    Script find_failure(std::uint32_t first_seed, std::size_t steps,
                        bool (*is_left_out)(const Step&) = nullptr) {
        for (std::uint32_t seed = first_seed; seed < first_seed + steps / script_length; ++seed) {
            Script script = generate_script(seed, script_length);
            if (is_left_out != nullptr) {
                std::erase_if(script, is_left_out);
            }
            if (fails(script)) {
                failed_seed_ = seed;
                // A race may need several tries.
                return shrink(script,
                              [&](const Script& part) { return fails(part) || fails(part); });
            }
        }
        return {};
    }

    std::string report(const Script& script) const {
        return "GX_MODEL_SEED=" + std::to_string(failed_seed_) + ": " + error_ + '\n' +
               to_text(script);
    }

private:
    bool fails(const Script& script) {
        // New contexts, since a default stream that has been given out stays so.
        const std::array<Rig, 2> rigs = {Rig(device_), Rig(device_)};
        const auto current = keeps_open_.make_current();
        try {
            Player(rigs, library_ ? &*library_ : nullptr).play(script);
            return false;
        } catch (const std::exception& error) {
            error_ = error.what();
            return true;
        }
    }

    const char* device_;
    Context keeps_open_;
    std::optional<OtherLibrary> library_;
    std::uint32_t failed_seed_ = 0;
    std::string error_;
};

void expect_agreement(const char* device, std::uint32_t steps) {
    Search search(device);
    const Script failure = search.find_failure(number_from("GX_MODEL_SEED", 1),
                                               number_from("GX_MODEL_OPERATIONS", steps));
    EXPECT_TRUE(failure.empty()) << search.report(failure);
}

TEST(Model, AgreesWithTheChosenDevice) {
    const Context gpu;
    expect_agreement(gpu.info().id, gpu.info().is_gpu != 0 ? 100'000 : 2'000);
}

TEST(Model, AgreesWithTheStandIn) {
    with_stand_in([](StandIn& driver) {
        driver.most_delay_microseconds = 500;
        expect_agreement("cuda:0", 8'000);
    });
}

TEST(Model, FindsMemoryThatIsReusedTooEarlyAndShrinksTheScript) {
    with_stand_in([](StandIn& driver) {
        driver.most_delay_microseconds = 500;
        driver.says_all_is_done = true;
        // With these, the lie would end the process: by a wild address in reused memory, or by a
        // copy of host memory that outlives the script.
        const auto is_fatal = [](const Step& step) {
            using enum Action;
            return step.action == launch_through_table || step.action == push_mirror ||
                   step.action == download || step.action == upload;
        };
        const Script failure = Search("cuda:0").find_failure(1, 20'000, is_fatal);
        EXPECT_FALSE(failure.empty());
        EXPECT_LT(failure.size(), script_length / 4) << to_text(failure);
    });
}

} // namespace
} // namespace gx::test
