#pragma once

#include "support.hpp"

namespace gx::test {

class WholePrograms : public CompilingTest {
protected:
    static int run_once(const Kernel& kernel) {
        std::array<int, 1> out{};
        kernel.run(one_thread, out);
        return out[0];
    }

    /// What the kernel `answer` gives, in a source that also has a main.
    int answer_of(const std::string& source, const CompileOptions& options = {}) const {
        return run_once(gpu.compile(source + "\nint main() {}", options)["answer"]);
    }
};

} // namespace gx::test
