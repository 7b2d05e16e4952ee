#pragma once

#include "support.hpp"

#include <utility>

namespace gx::test {

/// Gives a test values.cu, and fails it if it leaves a warning unread.
class ValueTest : public CompilingTest {
protected:
    void SetUp() override {
        CompilingTest::SetUp();
        if (!IsSkipped()) {
            module_.emplace(gpu.compile_file("tests/api/values.cu"));
        }
    }

    void TearDown() override {
        EXPECT_THAT(warnings_.messages, testing::IsEmpty());
        module_.reset();
        CompilingTest::TearDown();
    }

    const Module& module() const { return module_.value(); }

    /// Runs the kernel with one more argument, which is where it puts its result.
    template <class Result, class... Arguments>
    Result result_of(const char* kernel, Arguments&&... arguments) const {
        Result result{};
        module()[kernel].run(one_thread, std::forward<Arguments>(arguments)..., result);
        return result;
    }

    /// The one warning since the last call.
    std::string warning() {
        const std::vector<std::string> all = std::exchange(warnings_.messages, {});
        return all.size() == 1 ? all.front() : std::to_string(all.size()) + " warnings";
    }

private:
    Warnings warnings_;
    std::optional<Module> module_;
};

} // namespace gx::test
