#pragma once

#include "command.hpp"
#include "programs.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <random>
#include <sstream>

namespace gx::command::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline const std::string version1 = "tests/data/version1.gxm";

struct Outcome {
    int status;
    std::string out;
    std::string errors;
};

inline Outcome gx(const std::vector<std::string>& arguments) {
    std::ostringstream out;
    std::ostringstream errors;
    const int status = run(arguments, out, errors);
    return {status, out.str(), errors.str()};
}

inline std::string output_of(const std::vector<std::string>& arguments) {
    const Outcome outcome = gx(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return outcome.out;
}

inline std::string failure_of(int status, const std::vector<std::string>& arguments) {
    const Outcome outcome = gx(arguments);
    EXPECT_EQ(outcome.status, status) << outcome.errors;
    EXPECT_THAT(outcome.out, IsEmpty());
    return outcome.errors;
}

/// Has a new folder, whose name no single code page can spell.
class Files : public testing::Test {
protected:
    Files() { std::filesystem::create_directory(folder); }
    ~Files() override { std::filesystem::remove_all(folder); }

    std::string path(const std::string& name) const { return detail::utf8(folder / path_of(name)); }

    std::string write(const std::string& name, const std::string& text) const {
        std::ofstream(path_of(path(name)), std::ios::binary) << text;
        return path(name);
    }

    static std::string read(const std::string& file) {
        std::ostringstream text;
        text << std::ifstream(path_of(file), std::ios::binary).rdbuf();
        return text.str();
    }

    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() /
        path_of("gx é 核 " + std::to_string(std::random_device()()));
};

class Sources : public Files {
protected:
    void SetUp() override {
        if (installation().compiler_version == 0 && std::getenv("GX_TEST_MODULES") != nullptr) {
            GTEST_SKIP() << "This run uses precompiled modules, and has no NVRTC.";
        }
    }
};

} // namespace gx::command::test
