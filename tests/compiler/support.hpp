#pragma once

#include "base/log.hpp"
#include "compiler/compile.hpp"
#include "compiler/nvrtc/toolkit.hpp"
#include "platform/environment.hpp"
#include "platform/files.hpp"
#include "reflect/refusal.hpp"

#include <cstdlib>
#include <fstream>
#include <random>

namespace gx::compiler {

using platform::Path;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr Target gpu{90, true};
constexpr Target ptx_device{75, false};

/// A folder with a space and a non-ASCII letter in its name, removed at the end.
class ScratchFolder {
public:
    ScratchFolder()
        : path_(std::filesystem::temp_directory_path() /
                platform::to_path(concat("gx tést ", std::random_device()()))) {
        std::filesystem::create_directory(path_);
    }

    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const Path& path() const { return path_; }

    Path write(const Path& name, std::string_view bytes) const {
        Path file = path_ / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << bytes;
        return file;
    }

    CacheSettings cache(std::uint64_t most_bytes = 1 << 24) const {
        return {path_ / "cache", most_bytes};
    }

    std::vector<Path> cache_files() const { return platform::list_folder(path_ / "cache/modules"); }

private:
    Path path_;
};

/// Sets an environment variable for a scope. An empty value counts as unset.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value)
        : name_(name), before_(platform::variable(name).value_or("")) {
        set(value);
    }

    ~ScopedVariable() { set(before_); }

    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
    void set(const std::string& value) const {
#ifdef _WIN32
        _wputenv_s(platform::to_path(name_).c_str(), platform::to_path(value).c_str());
#else
        setenv(name_, value.c_str(), 1);
#endif
    }

    const char* name_;
    std::string before_;
};

/// Collects gx's warnings for a scope.
struct Warnings {
    Warnings() {
        set_log_callback([](void* all, const char* one) { *static_cast<std::string*>(all) += one; },
                         &text);
    }

    ~Warnings() { set_log_callback(nullptr, nullptr); }

    std::string text;
};

class NeedsNvrtc : public testing::Test {
protected:
    void SetUp() override {
        const ToolkitSearch search({});
        if (search.found().empty()) {
            GTEST_SKIP() << "NVRTC is not installed.";
        }
        toolkit = search.found().front();
    }

    Toolkit toolkit;
    ScratchFolder folder;
};

inline CompiledCode compile_for(Target target, const Source& source, const Options& options = {},
                                const CacheSettings& cache = {}) {
    return compile(source, options, {&target, 1}, cache);
}

inline CompiledCode compile_text(std::string text, const Options& options = {},
                                 const CacheSettings& cache = {}) {
    return compile_for(ptx_device, {"test.cu", std::move(text)}, options, cache);
}

inline std::string read_bytes(const Path& file) {
    return read_source(file).bytes;
}

inline const std::string& code_of(const CompiledCode& program) {
    return program.images.at(0).bytes;
}

/// Shows the macro VALUE in its PTX, where Stores finds it.
inline const std::string value_kernel = "__global__ void put(int* out) { *out = VALUE; }\n";

MATCHER_P(Stores, value, "has code that holds the number " + testing::PrintToString(value)) {
    return code_of(arg).find(concat(", ", value, ";")) != std::string::npos;
}

/// A program that needs no compiler, and is known by its log.
inline CompiledCode stand_in_program(std::string log) {
    CompiledCode program =
        read_program(".version 8.0\n.target sm_75\n.entry k() { ret; }", "k.ptx");
    program.log = std::move(log);
    return program;
}

/// The stand-in whose log is `key` and 1000 dots, from the cache if it is there.
inline CompiledCode cached_stand_in(const CacheSettings& cache, std::string_view key) {
    return cached(cache, {&key, 1},
                  [&] { return stand_in_program(concat(key, std::string(1000, '.'))); });
}

} // namespace gx::compiler
